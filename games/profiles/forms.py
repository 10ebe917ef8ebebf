"""The form for who sees what. Its template says what each choice hides, and what it cannot."""

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import Audience


class PrivacyForm(forms.Form):
    history_for = forms.ChoiceField(
        choices=Audience.choices,
        error_messages=dict.fromkeys(
            ("required", "invalid_choice"), _("Choose one from the list.")
        ),
    )
    shows_online = forms.BooleanField(required=False)
    on_leaderboard = forms.BooleanField(required=False)
