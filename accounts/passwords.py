"""Guessing and changing a password, and replacing a forgotten one."""

from hashlib import sha256
from typing import Final

from django.contrib.auth.tokens import default_token_generator as tokens
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from accounts import mail, names
from accounts.limits import Limit, LimitReachedError
from accounts.models import User
from accounts.players import end_sessions

LONGEST: Final = 1000
WRONG_PASSWORDS: Final = Limit("wrong-passwords", most=10, seconds=300)


class NotOwnNameValidator:
    """Django's own also refuses whatever has mostly the same letters, in any order."""

    def validate(self, password: str, user: User | None = None) -> None:
        own = (user.username, user.email, user.pending_email) if user else ()
        if names.name_key(password) in {names.name_key(word) for word in own if word}:
            raise ValidationError(self.get_help_text())

    def get_help_text(self) -> str:
        return _("Your password cannot be your name or your email.")


def spend_guess(at: str | int) -> None:
    """`at` is the name or email of a log-in, or the id of an account in its own settings."""
    try:
        WRONG_PASSWORDS.spend(_guessed(at))
    except LimitReachedError as limit:
        raise ValidationError(f"{_('Too many wrong passwords.')} {limit.advice}") from None


def refund_guess(at: str | int) -> None:
    WRONG_PASSWORDS.refund(_guessed(at))


def _guessed(at: str | int) -> str:
    return str(at) if isinstance(at, int) else sha256(at.lower().encode()).hexdigest()


def change_password(user: User, password: str) -> None:
    """Every session of the account ends, and every link that it was sent stops working."""
    user.set_password(password)  # Slow, so not under the database's lock.
    with transaction.atomic():
        user.save(update_fields=["password"])
        end_sessions(user)
    # Those were guesses at the old password.
    for at in (user.pk, user.username, user.email):
        WRONG_PASSWORDS.clear(_guessed(at))


def send_reset_link(request: HttpRequest, address: str) -> None:
    """An unknown address gets a mail too, so neither the wait nor a failure tells them apart."""
    purpose = f"reset:{sha256(address.encode()).hexdigest()}"
    user = User.objects.filter(email=address, is_active=True).first()
    if user is None:
        mail.send(request, address, "no_account", purpose=purpose)
        return
    link = mail.link_to(request, reset_path(user))
    mail.send(request, address, "reset", purpose=purpose, user=user, link=link)


def reset_path(user: User) -> str:
    """It works for a day, or until the account logs in or changes its password."""
    return reverse("account_choose_password", args=[user.pk, tokens.make_token(user)])
