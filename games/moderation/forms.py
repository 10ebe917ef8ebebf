"""What a moderator fills in."""

from datetime import timedelta
from typing import Any, Final

from django import forms
from django.db.models import Count, Max, Q, QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from accounts.fields import LineField
from games.clubs.forms import NameForm
from games.moderation.models import CLUB_ACTS, Act, Appeal, AuditEntry, Complaint, Report
from games.moderation.searching import containing, once_called, tournament_code
from games.rooms.codes import read_code
from games.rooms.models import LONGEST_TEXT

TERMS: Final = {
    "hour": (_("1 hour"), timedelta(hours=1)),
    "day": (_("1 day"), timedelta(days=1)),
    "week": (_("7 days"), timedelta(days=7)),
    "month": (_("30 days"), timedelta(days=30)),
    "ever": (_("No end"), None),
}
_NOT_OFFERED: Final = dict.fromkeys(("required", "invalid_choice"), _("Choose one from the list."))
LARGEST_ID: Final = 2**63 - 1


class ReasonForm(forms.Form):
    reason = LineField(
        label=_("Reason"),
        help_text=_("It goes into the audit log."),
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 2}),
        error_messages=dict.fromkeys(
            ("required", "max_length"), _("Give a reason of at most 300 characters.")
        ),
    )


class NoticeForm(ReasonForm):
    text = LineField(
        label=_("What the room will read"),
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 3}),
        error_messages={
            "required": _("Type something first."),
            "max_length": _("A message has at most 300 characters."),
        },
    )
    field_order = ["text", "reason"]


class ClubNameForm(NameForm, ReasonForm):
    field_order = ["name", "reason"]


class SharedReasonForm(ReasonForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["reason"].help_text = _("The player will read it. It goes into the log too.")


class ReportsForm(ReasonForm):
    """Offers to close a person's open reports along with the act."""

    def offer(self, reports: QuerySet[Report], *, upheld: bool, ticked: bool) -> None:
        kinds = reports.values("complaint").annotate(count=Count("pk"), latest=Max("pk"))
        found = list(kinds.order_by("-count", "complaint"))
        if not found:
            return
        count = sum(kind["count"] for kind in found)
        if upheld:
            label = ngettext(
                "Also uphold %(count)d open report: %(complaints)s",
                "Also uphold %(count)d open reports: %(complaints)s",
                count,
            )
        else:
            label = ngettext(
                "Also dismiss %(count)d open report: %(complaints)s",
                "Also dismiss %(count)d open reports: %(complaints)s",
                count,
            )
        complaints = ", ".join(
            str(Complaint(kind["complaint"]).label)
            + (f" ({kind['count']})" if kind["count"] > 1 else "")
            for kind in found
        )
        self.fields["reports"] = forms.BooleanField(
            label=label % {"count": count, "complaints": complaints}, required=False, initial=ticked
        )
        self.fields["through"] = forms.IntegerField(
            required=False,
            initial=max(kind["latest"] for kind in found),
            min_value=0,
            max_value=LARGEST_ID,
            widget=forms.HiddenInput,
        )

    @property
    def through(self) -> int:
        """The latest report to close; 0 for none."""
        return (self.cleaned_data.get("reports") and self.cleaned_data["through"]) or 0


class SanctionForm(SharedReasonForm, ReportsForm):
    @property
    def lasts(self) -> timedelta | None:
        return TERMS[self.cleaned_data.get("term", "ever")][1]


class TimedSanctionForm(SanctionForm):
    term = forms.ChoiceField(
        label=_("For how long"),
        choices=[(key, label) for key, (label, _length) in TERMS.items()],
        initial="day",
        widget=forms.RadioSelect,
        error_messages=_NOT_OFFERED,
    )
    field_order = ["term", "reason"]


class SearchForm(forms.Form):
    q = LineField(required=False, max_length=200)


class LogFilterForm(forms.Form):
    q = LineField(label=_("Name, room code or words"), required=False, max_length=200)
    act = forms.ChoiceField(
        label=_("Act"),
        required=False,
        choices=[("", _("All acts")), *Act.choices],
        error_messages=_NOT_OFFERED,
    )
    player = forms.IntegerField(
        required=False, min_value=1, max_value=LARGEST_ID, widget=forms.HiddenInput
    )

    def entries(self) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return AuditEntry.objects.none()
        chosen, entries = self.cleaned_data, AuditEntry.objects.all()
        if chosen["act"]:
            entries = entries.filter(act=chosen["act"])
        if chosen["player"]:
            entries = entries.filter(player_id=chosen["player"])
        if words := chosen["q"]:
            appealed = Appeal.objects.filter(containing("text", words))
            tournament = containing("detail", tournament_code(words) or words)
            entries = entries.filter(
                containing("moderator_name", words)
                | containing("player_name", words)
                | Q(player_id__in=once_called(words))
                | containing("reason", words)
                | (Q(act__in=CLUB_ACTS) & containing("detail", words))
                | (Q(act=Act.CLOSE_TOURNAMENT) & tournament)
                | Q(act=Act.APPEAL, sanction_id__in=appealed.values("sanction"))
                | Q(room_code=read_code(words) or words)
            )
        return entries
