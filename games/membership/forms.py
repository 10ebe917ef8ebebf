"""The forms of the settings."""

import unicodedata
from typing import Any, Final

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext_lazy as _

from accounts.avatars import AVATARS
from accounts.countries import countries
from accounts.fields import AddressField, NewPasswordForm, PasswordGuardedForm, TextField
from accounts.text import is_hidden
from games.table.problems import Problem

_NOT_OFFERED: Final = {"invalid_choice": _("Choose one from the list.")}


class BioField(TextField):
    def to_python(self, value: str | None) -> str:
        """One line, tidied before its length is counted."""
        text = " ".join(unicodedata.normalize("NFC", value or "").split())
        if any(map(is_hidden, text)):
            raise ValidationError(_("This text has hidden characters. Type it in afresh."))
        return text


class ProfileForm(forms.Form):
    avatar = forms.ChoiceField(
        required=False,
        choices=[("", _("No picture")), *AVATARS.items()],
        error_messages=_NOT_OFFERED,
    )
    country = forms.ChoiceField(
        label=_("Country"),
        required=False,
        choices=lambda: [("", _("Do not show")), *countries().items()],
        error_messages=_NOT_OFFERED,
    )
    bio = BioField(
        label=_("About you"),
        help_text=_("Up to 200 characters. Anyone can read it."),
        required=False,
        max_length=200,
        widget=forms.Textarea({"rows": 3}),
    )
    language = forms.ChoiceField(
        label=_("Language"),
        required=False,
        choices=[("", _("As in the browser")), *settings.LANGUAGES],
        error_messages=_NOT_OFFERED,
    )

    def __init__(self, *args: Any, muted: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.muted = muted

    def clean_bio(self) -> str:
        bio: str = self.cleaned_data["bio"]
        if self.muted and bio not in ("", self.initial["bio"]):
            raise ValidationError(Problem.NAME_FROZEN.value)
        return bio


class PasswordForm(PasswordGuardedForm, NewPasswordForm):
    field_order = ["password", "new_password"]


class EmailForm(PasswordGuardedForm):
    email = AddressField(label=_("New email"))
    field_order = ["email", "password"]
