"""What is known about one person."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any, Final, NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Sum, When
from django.utils.dateparse import parse_datetime

from accounts.models import LASTING, Player, Sanction, SanctionKind, SharedBrowser
from accounts.standing import Standing, in_force, standing_of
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


class Sharer(NamedTuple):
    player: Player
    at: datetime
    standing: Standing


def words_of(phrase: str, text: str) -> str:
    return text or str(SAYINGS.get(phrase, phrase))


def evidence_of(reports: Iterable[Report]) -> list[Evidence]:
    return [Evidence(report, [_quote(line) for line in report.chat]) for report in reports]


def sanctions_of(player: Player, now: datetime) -> QuerySet[Sanction]:
    """Those that restrain the player now come first, then the newest."""
    running = in_force(now).filter(player=player, kind__in=LASTING)
    first = Case(When(pk__in=running, then=0), default=1)
    given = player.sanctions.select_related("appeal")
    return given.order_by(first, "-given_at", "-pk")[:MOST_SHOWN]


def penalties_of(sanctions: Iterable[Sanction], now: datetime) -> list[Penalty]:
    sanctions = list(sanctions)
    entries = AuditEntry.objects.filter(
        sanction_id__in=[sanction.pk for sanction in sanctions], act__in=SanctionKind.values
    )
    givers = dict(entries.values_list("sanction_id", "moderator_name"))
    return [Penalty(s, givers.get(s.pk, ""), s.is_in_force(now)) for s in sanctions]


def links_of(player: Player) -> QuerySet[SharedBrowser]:
    return SharedBrowser.objects.filter(Q(guest=player) | Q(account=player))


def sharers_of(player: Player, reports: QuerySet[Report], now: datetime) -> list[Sharer]:
    """Who used the same browser, where a sanction or one of these `reports` concerns the guest."""
    guests = {"player": OuterRef("guest")}
    known = Exists(Sanction.objects.filter(**guests)) | Exists(reports.filter(**guests))
    links = links_of(player).filter(known).select_related("guest", "account").order_by("-at")
    others = [(one.account if one.guest == player else one.guest, one.at) for one in links[:10]]
    return [Sharer(other, at, standing_of(other.pk, now)) for other, at in others]


def games_of(player: Player, now: datetime) -> dict[str, Any]:
    abandoned = player.results.filter(outcome=Outcome.ABANDONED)
    return {
        **player.tallies.aggregate(played=Sum(F("games") + F("joined"), default=0)),
        **abandoned.aggregate(
            abandoned=Count("pk"), lately=Count("pk", filter=Q(ended_at__gt=now - LATELY))
        ),
        "latest": abandoned.select_related("settlement__game").order_by("-settlement")[:10],
    }


def _quote(line: dict[str, Any]) -> Quote:
    words = words_of(line["phrase"], line["text"])
    return Quote(line["player"], line["name"], words, parse_datetime(line["sent_at"]))
