"""A new tournament, and the organiser's notice."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, Final

from django import forms
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from accounts.fields import LineField
from accounts.models import Player
from games.clubs.models import memberships
from games.play.lengths import QUICK_HANDS
from games.rules.ruleset import RULE_SETS
from games.table.wording import RULE_SET_NAMES
from games.tournaments.api import Plan
from games.tournaments.models import LONGEST_NAME, LONGEST_NOTICE, MOST_ROUNDS

USUAL_ROUNDS: Final = 3
MOST_HANDS: Final = 6
FURTHEST_START: Final = timedelta(days=90)


class _Choice(forms.TypedChoiceField):
    """One that is not sent has its usual value."""

    def __init__(self, label: Any, choices: Any, usual: Any) -> None:
        super().__init__(
            label=label,
            choices=choices,
            coerce=int if isinstance(usual, int) else str,
            initial=usual,
            empty_value=usual,
            required=False,
            error_messages={"invalid_choice": _("Choose one from the list.")},
        )


def _numbers(most: int) -> list[tuple[int, int]]:
    return [(number, number) for number in range(1, most + 1)]


class PlanForm(forms.Form):
    name = LineField(
        label=_("The tournament’s name"),
        max_length=LONGEST_NAME,
        error_messages={"required": _("Type a name first.")},
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    pairs = forms.BooleanField(
        label=_("Fixed pairs"),
        help_text=_("Two enter together, and stay partners."),
        required=False,
    )
    duplicate = forms.BooleanField(
        label=_("Duplicate scoring"),
        help_text=_("Every table gets the same cards, so good cards win nothing."),
        required=False,
    )
    rounds = _Choice(_("Rounds"), _numbers(MOST_ROUNDS), USUAL_ROUNDS)
    hands = _Choice(_("Hands a round"), _numbers(MOST_HANDS), QUICK_HANDS)
    rules = _Choice(_("Rules"), [(name, RULE_SET_NAMES[name]) for name in RULE_SETS], "standard")
    starts_at = forms.DateTimeField(
        label=_("Start time"),
        help_text=_("Without one, it starts when you say."),
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}),
        error_messages=dict.fromkeys(
            ("invalid", "ambiguous_timezone"), _("Choose another day or time.")
        ),
    )
    club = _Choice(_("Who may enter"), [], "")

    def __init__(self, organiser: Player | None, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        own = memberships().filter(player=organiser.pk).select_related("club") if organiser else ()
        self.clubs = {place.club.public_id: place.club for place in own}
        only = _("Only the club %(name)s")
        self.fields["club"].choices = [  # type: ignore[attr-defined]
            ("", _("Anyone with the link")),
            *((key, only % {"name": club.name}) for key, club in self.clubs.items()),
        ]

    def clean_starts_at(self) -> datetime | None:
        when: datetime | None = self.cleaned_data["starts_at"]
        now = timezone.now()
        if when and when <= now:
            raise ValidationError(_("That time has passed."))
        if when and when > now + FURTHEST_START:
            raise ValidationError(_("Choose a time within 90 days."))
        return when

    @property
    def has_choices(self) -> bool:
        """Something beyond the name is chosen, so it must not be folded away."""
        fields = (field for field in self if field.name != "name")
        return any(
            str(field.value() or "") not in ("", str(field.field.initial)) for field in fields
        )

    def plan(self) -> Plan:
        chosen = self.cleaned_data
        return Plan(
            name=chosen["name"],
            rules=replace(RULE_SETS[chosen["rules"]], teams=chosen["pairs"], hands=chosen["hands"]),
            round_count=chosen["rounds"],
            duplicate=chosen["duplicate"],
            starts_at=chosen["starts_at"],
            club=self.clubs.get(chosen["club"]),
        )


class NoticeForm(forms.Form):
    notice = LineField(
        label=_("A notice to everyone"),
        required=False,
        max_length=LONGEST_NOTICE,
        widget=forms.TextInput({"autocomplete": "off", "enterkeyhint": "send"}),
    )
