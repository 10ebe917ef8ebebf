"""Which seats of a room can be had, and the rooms among strangers that have some."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import starmap
from typing import Final

from django.db.models import Count, Exists, F, OuterRef, Prefetch, Q, QuerySet, Subquery

from accounts.models import Player
from games.play.log import DamagedError, read_rules, require_sound
from games.play.models import Attendance, Seat
from games.play.policies import kinds
from games.rooms import lifecycle
from games.rooms.models import OFFLINE_AFTER, Room, RoomSeat
from games.rules import Rules
from games.rules.ruleset import MOST_SEATS


@dataclass(frozen=True)
class Vacancy:
    """A room's seats, as its rows tell them. No game is locked or replayed for this."""

    room: Room
    taken: list[RoomSeat]
    holders: list[Seat]
    """Of the game that is running, past and present."""

    @property
    def rules(self) -> Rules:
        return read_rules((self.room.game or self.room).rules)

    @property
    def people(self) -> list[Player]:
        return [seat.player for seat in self.taken if seat.player]

    @property
    def empty(self) -> list[int]:
        """The seats that nobody has for the next game. Among friends, a bot's is one."""
        friends = self.room.policy.friends
        taken = {seat.number for seat in self.taken if seat.player_id or not friends}
        return [number for number in range(self.room.size) if number not in taken]

    @property
    def bench(self) -> list[RoomSeat]:
        return [seat for seat in self.taken if seat.number is None]

    @property
    def at_once(self) -> list[int]:
        """The seats that can be had without sitting out a game."""
        game = self.room.game
        if game is None or game.ended_at:
            return self.empty
        policy = self.room.policy
        if game.rated or (game.closing and not policy.friends) or not policy.latecomers:
            return []
        # Whoever has only dropped out still has their seat in the room.
        return sorted({seat.number for seat in self.holders}.intersection(self.empty))

    @property
    def free(self) -> int:
        return len(self.at_once)

    def present(self, now: datetime) -> list[RoomSeat]:
        """The people who would be company: they have the room open, and no stand-in."""
        absent = (Attendance.AWAY, Attendance.LEFT)
        away = {seat.player_id for seat in self.holders if seat.attendance in absent}
        return [
            seat
            for seat in self.taken
            if seat.player_id and seat.player_id not in away and not lifecycle.has_gone(seat, now)
        ]


BETWEEN_GAMES: Final = Q(game__ended_at__isnull=False)
RUNNING: Final = Q(game__isnull=False, game__ended_at=None, game__deserted_at=None)
JOINABLE: Final = RUNNING & Q(game__rated=False, game__closing=False)
ABOUT_TO_DEAL: Final = Q(game=None) | Q(starts_at__isnull=False)


def with_company(now: datetime, *, room_for: int = 1) -> QuerySet[Room]:
    """Rooms among strangers that may have people and seats: the fullest, then the youngest."""
    taken = RoomSeat.objects.filter(room=OuterRef("pk"))
    people = taken.filter(player__isnull=False)
    rooms = Room.objects.filter(
        Exists(people.filter(online=True, seen_at__gt=now - OFFLINE_AFTER)),
        kind__in=kinds(lambda policy: policy.strangers),
        closed_at=None,
        locked=False,
    )
    counted = rooms.alias(seated=_count(people), taken=_count(taken))
    return counted.filter(taken__lte=MOST_SEATS - room_for).order_by(
        "-seated", F("game__started_at").desc(nulls_first=True), "pk"
    )


def _count(seats: QuerySet[RoomSeat]) -> Subquery:
    return Subquery(seats.values("room").annotate(count=Count("pk")).values("count"))


def with_seats(rooms: QuerySet[Room]) -> Iterator[tuple[Room, list[RoomSeat], list[Seat]]]:
    """The fields of each room's `Vacancy`, in four queries at most."""
    for room in rooms.prefetch_related(
        Prefetch("seats", RoomSeat.objects.select_related("player"), "taken"),
        Prefetch("game__seats", Seat.objects.filter(game__ended_at=None), "holders"),
    ):
        yield room, room.taken, getattr(room.game, "holders", [])


def peopled(rooms: QuerySet[Room], now: datetime) -> list[Vacancy]:
    """Those where someone is there. Whoever reads a damaged one next sets it aside."""
    sound = []
    for one in starmap(Vacancy, with_seats(rooms.select_related("game"))):
        with suppress(DamagedError):
            require_sound(one.room, *one.taken, *filter(None, [one.room.game]))
            if one.rules and one.present(now):
                sound.append(one)
    return sound


def vacancies(now: datetime, most: int) -> list[Vacancy]:
    """Where a stranger could sit down at once, and find a person. Hosts' tables come first."""
    hosted = Q(kind__in=kinds(lambda policy: policy.hosted))
    rooms = with_company(now).filter(ABOUT_TO_DEAL | JOINABLE | (hosted & BETWEEN_GAMES))
    first = rooms.alias(hosted=hosted).order_by("-hosted", *rooms.query.order_by)
    # Some turn out to have nobody, or no seat.
    return [one for one in peopled(first[: 2 * most], now) if one.free][:most]
