"""A club's name and note."""

from contextlib import suppress
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from accounts.fields import LineField
from games.clubs.models import LONGEST_NAME, LONGEST_NOTE, USUAL_ZONE


class NameForm(forms.Form):
    name = LineField(
        label=_("The club’s name"),
        max_length=LONGEST_NAME,
        error_messages={"required": _("Type a name first.")},
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class NoteForm(forms.Form):
    note = LineField(
        label=_("Pinned note"),
        required=False,
        max_length=LONGEST_NOTE,
        widget=forms.Textarea({"rows": 2, "placeholder": _("Fridays at nine")}),
    )


def zone_of(request: HttpRequest) -> str:
    """The browser's, as js/zone.js has put it in the form."""
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(request.POST.get("zone", "")[:64]).key
    return USUAL_ZONE
