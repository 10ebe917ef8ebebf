"""What is known about one person."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Final, NamedTuple

from django.db.models import Case, Count, Q, QuerySet, When
from django.utils.dateparse import parse_datetime

from accounts.models import Player, Sanction, SanctionKind
from accounts.standing import in_force
from games.chat.phrases import SAYINGS
from games.moderation.models import AuditEntry, Report
from games.ratings.models import Outcome

MOST_SHOWN: Final = 50
LATELY: Final = timedelta(days=30)


class Quote(NamedTuple):
    """A line of the chat that a report carries."""

    player_id: int | None
    name: str
    words: str
    sent_at: datetime | None


class Evidence(NamedTuple):
    report: Report
    chat: list[Quote]


class Penalty(NamedTuple):
    sanction: Sanction
    given_by: str
    in_force: bool


def words_of(phrase: str, text: str) -> str:
    return text or str(SAYINGS.get(phrase, phrase))


def evidence_of(reports: Iterable[Report]) -> list[Evidence]:
    return [Evidence(report, [_quote(line) for line in report.chat]) for report in reports]


def sanctions_of(player: Player, now: datetime) -> QuerySet[Sanction]:
    """Those that restrain the player now come first, then the newest."""
    restraints = (SanctionKind.BAN, SanctionKind.MUTE, SanctionKind.COOL_DOWN)
    running = in_force(now).filter(player=player, kind__in=restraints)
    first = Case(When(pk__in=running, then=0), default=1)
    given = player.sanctions.select_related("appeal")
    return given.order_by(first, "-given_at", "-pk")[:MOST_SHOWN]


def penalties_of(sanctions: Iterable[Sanction], now: datetime) -> list[Penalty]:
    sanctions = list(sanctions)
    entries = AuditEntry.objects.filter(
        sanction_id__in=[sanction.pk for sanction in sanctions], act__in=SanctionKind.values
    )
    givers = dict(entries.values_list("sanction_id", "moderator_name"))
    return [
        Penalty(s, givers.get(s.pk, ""), s.lifted_at is None and (s.until is None or s.until > now))
        for s in sanctions
    ]


def games_of(player: Player, now: datetime) -> dict[str, Any]:
    abandoned = Q(outcome=Outcome.ABANDONED)
    counts = player.results.aggregate(
        played=Count("pk"),
        abandoned=Count("pk", filter=abandoned),
        lately=Count("pk", filter=abandoned & Q(ended_at__gt=now - LATELY)),
    )
    latest = player.results.filter(abandoned).select_related("settlement__game")
    return {**counts, "latest": latest.order_by("-settlement")[:10]}


def _quote(line: dict[str, Any]) -> Quote:
    words = words_of(line["phrase"], line["text"])
    return Quote(line["player"], line["name"], words, parse_datetime(line["sent_at"]))
