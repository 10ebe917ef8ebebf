"""Email addresses. One counts for nothing until the link that was sent to it is followed.

allauth's own flows are not used: where an address is optional, they tell a stranger that it is
taken, and let an unconfirmed one reset a password.
"""

from typing import Final

from django.contrib import messages
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import mail
from accounts.models import User


class _ConfirmationTokens(PasswordResetTokenGenerator):
    key_salt = "accounts.addresses"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        assert isinstance(user, User)
        changed = user.email_changed_at or ""
        return f"{user.pk} {user.pending_email} {user.password} {timestamp}{changed}"


tokens: Final = _ConfirmationTokens()


def claim(request: HttpRequest, user: User, address: str) -> None:
    """Send the link and tell the visitor, alike whether or not the address has an account."""
    user.pending_email = address
    user.save(update_fields=["pending_email"])
    path = reverse("account_confirm_email", args=[user.pk, tokens.make_token(user)])
    link = mail.link_to(request, path)
    try:
        mail.send(request, address, "confirm", purpose=f"claim:{user.pk}", user=user, link=link)
    except mail.NotSentError as error:
        messages.error(request, str(error))
    else:
        if mail.delivery() is mail.Delivery.PRINTED:
            messages.info(
                request, _("No email was sent. It is printed in the terminal that runs this site.")
            )
        else:
            messages.success(request, _("We sent you a link. Open it to confirm your email."))


def confirm(user: User) -> bool:
    """Make the claimed address the account's, unless another account has it."""
    unchanged = User.objects.filter(pk=user.pk, pending_email=user.pending_email)
    try:
        with transaction.atomic():
            unchanged.update(
                email=user.pending_email, pending_email="", email_changed_at=timezone.now()
            )
    except IntegrityError:
        return False
    return True


def remove(user: User) -> None:
    User.objects.filter(pk=user.pk).update(
        email="", pending_email="", email_changed_at=timezone.now()
    )
