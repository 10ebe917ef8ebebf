"""What moderators browse. Each list costs the same few queries however large the site is."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import datetime
from typing import Any, Final, NamedTuple

from django.db.models import (
    Case,
    Count,
    Exists,
    F,
    Min,
    OuterRef,
    Prefetch,
    Q,
    QuerySet,
    Subquery,
    When,
)

from accounts.models import Player, Sanction, SanctionKind, User
from games.clubs.models import Club
from games.moderation.conflicts import reports_for
from games.moderation.models import Appeal, AuditEntry, Complaint
from games.moderation.report_acts import open_reports
from games.moderation.searching import containing, equal_to, once_called, tournament_code
from games.rooms.codes import read_code
from games.rooms.models import Room, RoomSeat
from games.tournaments.models import Tournament

MOST_FOUND: Final = 30

_PLAYING: Final = Q(game__isnull=False, game__ended_at=None)
STATES: Final = {"playing": _PLAYING, "waiting": ~_PLAYING}
"""A room between two games is waiting."""


class Suspect(NamedTuple):
    """All the open reports about one person."""

    player: Player
    reporters: int
    since: datetime
    complaints: list[tuple[str, int]]


class LogLine(NamedTuple):
    """An entry, with the sanction that it lifts or appeals."""

    entry: AuditEntry
    kind: str
    sanction: Sanction | None


def census() -> dict[str, int]:
    rooms = Room.objects.filter(closed_at=None).aggregate(
        **{state: Count("pk", filter=condition) for state, condition in STATES.items()}
    )
    return {**rooms, "people": RoomSeat.objects.filter(online=True).exclude(player=None).count()}


def open_rooms(moderator: User, state: str) -> QuerySet[Room]:
    """Reported rooms come first, then the newest."""
    rooms = Room.objects.filter(STATES.get(state, Q()), closed_at=None)
    return listed(rooms, moderator).order_by("-reported", "-pk")


def find_rooms(moderator: User, text: str) -> QuerySet[Room]:
    return listed(Room.objects.filter(code=read_code(text) or ""), moderator)


def find_clubs(text: str) -> QuerySet[Club]:
    found = Club.objects.filter(containing("name", text) | Q(public_id=text))
    return found.order_by("closed_at", "-pk")[:MOST_FOUND]


def find_tournaments(text: str) -> QuerySet[Tournament]:
    return tournaments(containing("name", text) | Q(code=tournament_code(text)))


def tournaments(wanted: Q) -> QuerySet[Tournament]:
    """Those that have not ended come first, then the latest."""
    found = Tournament.objects.filter(wanted)
    return found.order_by(F("ended_at").desc(nulls_first=True), "-pk")[:MOST_FOUND]


def find_people(moderator: User, text: str) -> QuerySet[Player]:
    """Whole names first, and of those whoever is at a table. Reports' copies are searched too."""
    copied = reports_for(moderator).filter(containing("name", text) | containing("bio", text))
    named = containing("name", text) | Q(pk__in=once_called(text))
    whole = Case(When(equal_to("name", text), then=0), default=1)
    found = Player.objects.filter(named | Q(pk__in=copied.values("player"))).annotate(
        reported_as=Subquery(copied.filter(player=OuterRef("pk")).values("name")[:1])
    )
    found = found.alias(seated=Exists(RoomSeat.objects.filter(player=OuterRef("pk"))))
    return found.prefetch_related("roomseat_set__room").order_by(whole, "-seated", "-pk")[
        :MOST_FOUND
    ]


def report_queue(moderator: User) -> QuerySet[Any, Any]:
    """One row a person: most reporters first, so that one angry opponent cannot lead it."""
    merged = open_reports(moderator).values("player")
    counted = merged.annotate(reporters=Count("reporter", distinct=True), since=Min("created_at"))
    return counted.order_by("-reporters", "since", "player")


def suspects(moderator: User, page: Iterable[dict[str, Any]]) -> list[Suspect]:
    rows = list(page)
    players = Player.objects.in_bulk([row["player"] for row in rows])
    complaints: dict[int, Counter[str]] = defaultdict(Counter)
    reports = open_reports(moderator).filter(player__in=players)
    for player_id, complaint in reports.values_list("player", "complaint"):
        complaints[player_id][str(Complaint(complaint).label)] += 1
    return [
        Suspect(player, row["reporters"], row["since"], complaints[player.pk].most_common())
        for row in rows
        if (player := players.get(row["player"]))
    ]


def appeal_queue() -> QuerySet[Appeal]:
    waiting = Appeal.objects.filter(decided_at=None)
    return waiting.select_related("sanction__player").order_by("created_at", "pk")


def log_lines(entries: Iterable[AuditEntry]) -> list[LogLine]:
    entries, kinds = list(entries), dict(SanctionKind.choices)
    sanctions = Sanction.objects.select_related("appeal").in_bulk(
        [entry.sanction_id for entry in entries if entry.sanction_id]
    )
    lines = []
    for entry in entries:
        about = entry.sanction_id if entry.act not in kinds else None
        sanction = sanctions.get(about)
        kind = sanction.kind if sanction else entry.detail if about else ""
        lines.append(LogLine(entry, str(kinds.get(kind, "")), sanction))
    return lines


def listed(rooms: QuerySet[Room], moderator: User) -> QuerySet[Room]:
    people = RoomSeat.objects.exclude(player=None).select_related("player")
    return (
        rooms.annotate(reported=Exists(open_reports(moderator).filter(room=OuterRef("pk"))))
        .select_related("game")
        .prefetch_related(Prefetch("seats", people, to_attr="taken"))
    )
