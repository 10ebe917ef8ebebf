"""Tables that share one link: splitting one in two, joining them again, and acts on them all."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts.models import Player
from games.play.models import Ending, Game
from games.play.policies import Policy
from games.rooms import arrivals, bench, lifecycle, seats
from games.rooms.lifecycle import editing
from games.rooms.models import Happening, Room, RoomSeat, new_code
from games.rooms.tally import games_tonight
from games.table.problems import Problem, RoomError


def split(code: str, host_id: int, now: datetime) -> None:
    """Half the people move to a table of their own. During a game, they come from the bench."""
    with arrivals.seating():
        tables = _lock_tables(code)
        with editing(code) as room:
            lifecycle.require_friends_host(room, host_id)
            if room.locked:
                raise RoomError(Problem.LOCKED)
            if not room.is_playing:
                bench.rotate(room)
            people = room.people()
            waiting = [seat for seat in people if seat.number is None]
            seated = people[: len(people) - len(waiting)]
            movers = bench.split_off(seated, waiting, host_id, playing=room.is_playing)
            if not movers:
                raise RoomError(Problem.TOO_FEW)
            other = Room.objects.create(
                code=new_code(),
                kind=room.kind,
                main_id=room.link_id,
                inviter_id=room.inviter_id,
                rules=room.rules,
                turn_seconds=room.turn_seconds,
                bot_level=room.bot_level,
                active_at=now,
            )
            tables.filter(main=None).update(is_split=True)
            room.is_split = room.main_id is None
            _move(room, movers, other.code, now)
            if not room.is_playing:
                lifecycle.to_waiting_room(room, now)
            room.note(Happening.SPLIT, host_id, now)
            if any(seat.player_id == host_id for seat in movers):
                lifecycle.pass_on_host(room, host_id, now)


def unite(code: str, host_id: int, other_code: str, now: datetime) -> None:
    """The later table's people go to the earlier; or the reverse, if they are playing."""
    with arrivals.seating():
        tables = _lock_tables(code).filter(code__in=(code, other_code), closed_at=None)
        pair = list(tables)
        if len(pair) < 2:
            raise RoomError(Problem.MOVED_ON)
        lifecycle.require_friends_host(next(one for one in pair if one.code == code), host_id)
        if any(one.locked for one in pair):
            raise RoomError(Problem.LOCKED)
        target, source = reversed(pair) if pair[1].is_playing else pair
        if source.is_playing:
            raise RoomError(Problem.STILL_PLAYING)
        with editing(source.code) as room:
            _move(room, room.people(), target.code, now)
            lifecycle.close(room, Ending.DESERTED, now)


def _move(room: Room, movers: Sequence[RoomSeat], code: str, now: datetime) -> None:
    for seat in movers:
        assert seat.player is not None
        room.unseat(seat.player_id, Happening.MOVED, now)
        approach = seats.approach(seat.player, code)
        approach.sit(None, "", now)
        approach.room.seats.filter(player=seat.player).update(online=seat.online)
        approach.room.revise()


def _lock_tables(code: str) -> QuerySet[Room]:
    room = Room.objects.get(code=code)
    list(room.tables_in_use().select_for_update().values_list("pk"))
    return room.tables()


class Evening(NamedTuple):
    room: Room
    """Whose link it is."""
    people: list[Player]
    """Those who are there or have played, in the order in which they came."""
    games: list[Game]


def convert(code: str, player_id: int, policy: Policy, now: datetime) -> Evening:
    """Give every table under a link to a keeper. Hold the seating, and tell the keeper of it."""
    tables = _lock_tables(code)
    with editing(code) as room:
        room.seat_of(player_id)
        if not (room.policy.friends and room.policy.watchable):
            raise RoomError(Problem.MOVED_ON)
        if tables.filter(Q(locked=True) | Q(closed_for=Ending.MODERATED)).exists():
            raise RoomError(Problem.LOCKED)
        tables.update(kind=policy.kind)
        room.kind = policy.kind
        for table in tables.filter(closed_at=None):
            table.note(Happening.KEPT, player_id, now)
    games = games_tonight(room, now)
    played = (seat.player for game in games for seat in game.seats.all())
    there = RoomSeat.objects.filter(room__in=tables).select_related("player").order_by("pk")
    shut_out = set(tables.values_list("removals__player", flat=True))
    people = dict.fromkeys([*played, *(seat.player for seat in there)])
    welcome = [one for one in people if one and not one.is_deleted and one.pk not in shut_out]
    return Evening(tables[0], welcome, games)


@transaction.atomic
def refresh_tables(room: Room) -> None:
    """What their keeper says of these tables has changed."""
    _lock_tables(room.code)
    for table in room.tables_in_use():
        table.revise("active_at")


def rouse(room: Room, now: datetime) -> None:
    """A keeper's room outlasts a moderator's closing or lock, which end only that evening."""
    with arrivals.seating():
        main = _lock_tables(room.code)[0]
        if main.closed_at and not main.damaged and (main.locked or not main.is_asleep(now)):
            main.locked, main.closed_for = False, Ending.IDLE
            main.revise()


def show_out(room: Room, player_id: int, now: datetime) -> None:
    """Take away their place under this link, and all that lets them read on.

    Hold the seating, and call `refresh_tables` afterwards.
    """
    for table in _lock_tables(room.code).filter(closed_at=None):
        arrivals.unseat(table.code, player_id, now)
        for rows in (table.visits, table.watchers):
            rows.filter(player=player_id).delete()


def close_tables(room: Room, ending: Ending, now: datetime) -> None:
    """Hold the seating."""
    for table in _lock_tables(room.code).filter(closed_at=None):
        with suppress(RoomError), editing(table.code) as locked:
            lifecycle.close(locked, ending, now)
    refresh_tables(room)
