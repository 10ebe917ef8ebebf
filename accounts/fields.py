"""Fields that several forms share."""

from typing import Any, Final

from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from accounts import names, passwords
from accounts.models import User
from accounts.text import plain_line

LONGEST_ADDRESS: Final = 254
SLACK: Final = 4
"""How many times its length a text may have before it is tidied: spaces and accents count there."""


class TextField(forms.CharField):
    """Every typed field is one. Its length comes first, since normalising takes quadratic time."""

    max_length: int
    default_error_messages = {"max_length": _("Use at most %(limit_value)d characters.")}

    def __init__(self, *, max_length: int, **options: Any) -> None:
        super().__init__(max_length=max_length, **options)

    def clean(self, value: Any) -> Any:
        if len(value or "") > SLACK * self.max_length:
            limit = {"limit_value": self.max_length}
            raise ValidationError(self.error_messages["max_length"], "max_length", limit)
        return super().clean(value)


class LineField(TextField):
    default_error_messages = {"required": _("Type something first.")}

    def to_python(self, value: str | None) -> str:
        return plain_line(value or "")


class NameField(TextField):
    default_error_messages = {
        "required": _("Type a name first."),
        "max_length": lazy(names.length_rule, str)(),
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=names.LONGEST, **options)

    def to_python(self, value: str | None) -> str:
        return names.tidy(value or "")


class AddressField(TextField, forms.EmailField):
    default_error_messages = {"invalid": _("That does not look like an email address.")}

    def __init__(self, **options: Any) -> None:
        widget = forms.EmailInput({"autocomplete": "email"})
        super().__init__(max_length=LONGEST_ADDRESS, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").lower()


class PasswordField(TextField):
    def __init__(self, label: Any, *, new: bool = False) -> None:
        super().__init__(
            label=label,
            help_text=_("At least 8 characters.") if new else "",
            max_length=passwords.LONGEST,
            strip=False,
            widget=forms.PasswordInput({"autocomplete": f"{'new' if new else 'current'}-password"}),
        )


class AccountForm(forms.Form):
    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user


class NewPasswordForm(AccountForm):
    new_password = PasswordField(_("New password"), new=True)

    def clean_new_password(self) -> str:
        password: str = self.cleaned_data["new_password"]
        validate_password(password, self.user)
        return password


class PasswordGuardedForm(AccountForm):
    """For what a borrowed phone must not be enough to do."""

    password = PasswordField(_("Your current password"))

    def clean_password(self) -> None:
        passwords.spend_guess(self.user.pk)
        if not self.user.check_password(self.cleaned_data["password"]):
            raise ValidationError(_("That is not your password."))
        passwords.refund_guess(self.user.pk)
