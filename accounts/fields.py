"""Fields that several forms share."""

from typing import Any, Final

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from accounts.limits import Limit, LimitReachedError
from accounts.models import User

WRONG_PASSWORDS: Final = Limit("wrong-passwords", most=10, seconds=300)
LONGEST_ADDRESS: Final = 254


class AddressField(forms.EmailField):
    default_error_messages = {"invalid": _("That does not look like an email address.")}

    def __init__(self, **options: Any) -> None:
        widget = forms.EmailInput({"autocomplete": "email"})
        super().__init__(max_length=LONGEST_ADDRESS, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


class NewPasswordField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label=_("New password"),
            help_text=_("At least 8 characters."),
            strip=False,
            validators=[validate_password],
            widget=forms.PasswordInput({"autocomplete": "new-password"}),
        )


class PasswordGuardedForm(forms.Form):
    """For what a borrowed phone must not be enough to do."""

    password = forms.CharField(
        label=_("Your current password"),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        try:
            WRONG_PASSWORDS.check(str(self.user.pk))
        except LimitReachedError:
            raise ValidationError(
                _("Too many wrong passwords. Try again in five minutes.")
            ) from None
        if not self.user.check_password(self.cleaned_data["password"]):
            WRONG_PASSWORDS.spend(str(self.user.pk))
            raise ValidationError(_("That is not your password."))
