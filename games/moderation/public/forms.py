"""A report, an appeal, and a name after a reset."""

from typing import Final

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts import names
from accounts.fields import LineField
from accounts.forms import GuestNameForm
from games.moderation.models import Complaint
from games.rooms.models import LONGEST_TEXT

LONGEST_APPEAL: Final = 1000


class ReportForm(forms.Form):
    complaint = forms.ChoiceField(
        label=_("What is wrong?"),
        choices=[("", _("Choose a reason")), *Complaint.choices],
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"), _("Choose one from the list.")
        ),
    )
    details = LineField(
        label=_("Details (optional)"),
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 2}),
    )
    block = forms.BooleanField(required=False)


class AppealForm(forms.Form):
    text = LineField(
        label=_("Why should it be lifted?"),
        help_text=_("You can appeal once, in up to 1,000 characters."),
        max_length=LONGEST_APPEAL,
        widget=forms.Textarea({"rows": 4}),
    )


class NameForm(GuestNameForm):
    def clean_name(self) -> str:
        name = super().clean_name()
        names.validate_account_name(name)
        return name
