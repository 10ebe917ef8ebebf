"""Signing up, logging in, a forgotten password and choosing a guest's name."""

from typing import Any, Final

from allauth.account import forms as allauth_forms
from allauth.core import context
from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from accounts import mail, names
from accounts.fields import LONGEST_ADDRESS, AddressField, NameField, PasswordField, TextField
from accounts.models import User
from accounts.passwords import NotOwnNameValidator
from accounts.players import guest_of
from accounts.standing import account_once_called, refuse_if_frozen, was_reset

NAME_TAKEN: Final = _("That name, or one that looks just like it, is taken.")


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def _refuse_if_taken(name: str) -> None:
    if User.objects.filter(name_key=names.name_key(name)).exists() or was_reset(name):
        raise ValidationError(NAME_TAKEN)


class GuestNameForm(forms.Form):
    name = NameField(label=_("Your name"))

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not names.is_friendly(name):  # The site gives these out unchecked.
            names.validate_guest_name(name)
            _refuse_if_taken(name)
        return name


class SignupForm(allauth_forms.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"] = NameField(
            label=_("Name"),
            help_text=_("What others see at the table. No spaces."),
            widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
        )
        self.fields["password1"] = PasswordField(_("Password"), new=True)
        self.fields["email"] = AddressField(
            label=_("Email (optional)"),
            help_text=_("Only for logging in and for a forgotten password. Nobody else sees it."),
            required=False,
        )
        if mail.delivery() is mail.Delivery.NONE:
            del self.fields["email"]
        self.claimed_email = ""

    def clean_email(self) -> str:
        """Kept from allauth, which would give the account the address before it is confirmed."""
        self.claimed_email = self.cleaned_data["email"]
        return ""

    def clean_username(self) -> str:
        name: str = self.cleaned_data["username"]
        refuse_if_frozen(guest_of(context.request.session), name)
        names.validate_account_name(name)
        _refuse_if_taken(name)
        return name

    def clean(self) -> Any:
        cleaned = super().clean()
        if password := cleaned.get("password1"):
            try:  # allauth has checked it against the name, but was not told the address.
                NotOwnNameValidator().validate(password, User(email=self.claimed_email))
            except ValidationError as error:
                self.add_error("password1", error)
        return cleaned


class LoginForm(allauth_forms.LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"] = TextField(
            label=_("Name or email"),
            max_length=LONGEST_ADDRESS,
            widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
        )
        self.fields["password"] = PasswordField(_("Password"))
        self.typed_email = ""

    def clean_login(self) -> str:
        """The account's name as it is stored, however it was typed."""
        typed = names.tidy(self.cleaned_data["login"])
        if "@" in typed:
            self.typed_email = typed.lower()
            user = User.objects.filter(email=self.typed_email).first()
        else:
            user = User.objects.filter(name_key=names.name_key(typed)).first()
            user = user or account_once_called(typed)
        return user.username if user else typed

    def user_credentials(self) -> dict[str, str]:
        credentials: dict[str, str] = super().user_credentials()
        if self.typed_email:
            # Wrong passwords then count against the address. Were they counted against the name,
            # its lock would show whose address it is.
            credentials["email"] = self.typed_email
        return credentials


class ForgottenPasswordForm(forms.Form):
    email = AddressField(label=_("Email"))


def number_in(query: QueryDict, key: str) -> int:
    text = query.get(key, "")
    return int(text) if len(text) < 18 and text.isascii() and text.isdigit() else 0
