"""Changing a password, and replacing a forgotten one."""

from hashlib import sha256

from django.contrib.auth.tokens import default_token_generator as tokens
from django.db import transaction
from django.http import HttpRequest
from django.urls import reverse

from accounts import mail
from accounts.models import User
from accounts.players import end_sessions


def change_password(user: User, password: str) -> None:
    """Every session of the account ends, and every link that it was sent stops working."""
    user.set_password(password)  # Slow, so not under the database's lock.
    with transaction.atomic():
        user.save(update_fields=["password"])
        end_sessions(user)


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
