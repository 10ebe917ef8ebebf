"""What becomes of seats and rooms that people have walked away from."""

from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import Final

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from games.play import chores
from games.play.attendance import set_attendance
from games.play.log import require_sound
from games.play.models import Attendance, Ending, Game, Seat
from games.play.policies import PRIVATE, kinds
from games.rooms import lifecycle
from games.rooms.lifecycle import FRIENDS_WAIT, editing, pass_on_host
from games.rooms.models import OFFLINE_AFTER, Happening, Room, RoomSeat, Watcher
from games.rooms.seats import vacate
from games.table.problems import RoomError

STAND_IN_AFTER: Final = timedelta(minutes=3)
"""Offline for this long; it keeps a table without a clock from waiting for ever."""
DESERTED_AFTER: Final = timedelta(minutes=5)
IDLE_AFTER: Final = timedelta(hours=1)
LONGEST_PAUSE: Final = timedelta(hours=3)
WAITING_GAME_IDLE_AFTER: Final = timedelta(days=1)


@chores.every(seconds=15)
def sweep(now: datetime) -> None:
    """Find the rooms that need attention, then judge each again under its lock."""
    unseen = Watcher.objects.filter(seen_at__lte=now - OFFLINE_AFTER)
    codes = set(unseen.values_list("room__code", flat=True))
    present = Seat.objects.filter(attendance=Attendance.PRESENT)
    for room in _suspects(now).prefetch_related(
        Prefetch("seats", RoomSeat.objects.filter(player__isnull=False), "taken"),
        Prefetch("game__seats", present, "present"),
    ):
        with suppress(TypeError):  # A time that does not parse. The room is then set aside.
            if not _needs_attention(room, room.taken, now):
                continue
        codes.add(room.code)
    for code in sorted(codes):
        chores.attempt(f"Sweeping room {code}", partial(_tidy, code, now))


@chores.after_game("neighbours", PRIVATE)
def show_next_door(game: Game) -> None:
    """The other tables under its link have the same tally."""
    for room in Room.objects.filter(games__game=game, is_split=True):
        room.tell_tables()


def _needs_attention(room: Room, seats: list[RoomSeat], now: datetime) -> bool:
    playing = {seat.player_id for seat in getattr(room.game, "present", ())}
    return bool(
        _ending(room, seats, now)
        or _lost_host(room, seats, now)
        or any(_silent(seat, now) for seat in seats)
        or any(_absent(room, seat, now) and seat.player_id in playing for seat in seats)
    )


def _suspects(now: datetime) -> QuerySet[Room]:
    """All the rooms that the checks below could pick, and none where everyone is playing."""
    alone = Q(kind__in=kinds(lambda policy: not policy.stand_ins))
    seats = RoomSeat.objects.filter(room=OuterRef("pk"), player__isnull=False)
    silent = Exists(seats.filter(online=True, seen_at__lte=now - OFFLINE_AFTER))
    absent = Exists(seats.filter(seen_at__lte=now - STAND_IN_AFTER))
    hostless = Exists(seats.filter(player=OuterRef("host"), seen_at__lte=now - FRIENDS_WAIT))
    deserted = Q(game__deserted_at__lte=now - DESERTED_AFTER)

    def idle(time: timedelta) -> Q:
        no_move = Q(game=None) | Q(game__turn_began_at__lte=now - time)
        return Q(active_at__lte=now - time) & no_move

    waits_a_day = alone & Q(game__isnull=False, game__ended_at=None) & Exists(seats)
    overdue = idle(WAITING_GAME_IDLE_AFTER) & ~Q(reveal_at__gt=now - WAITING_GAME_IDLE_AFTER)
    stale = (idle(DESERTED_AFTER) & ~waits_a_day) | overdue
    troubled = silent | ((absent | hostless) & ~alone) | deserted | stale
    rooms = Room.objects.filter(troubled, closed_at=None)
    return rooms.select_related("game")


def _tidy(code: str, now: datetime) -> None:
    with suppress(RoomError), editing(code) as room:
        room.watchers.filter(seen_at__lte=now - OFFLINE_AFTER).delete()
        seats = room.people()
        require_sound(*seats, *filter(None, [room.game]))
        if ending := _ending(room, seats, now):
            lifecycle.close(room, ending, now)
            return
        for seat in seats:
            if seat.player_id and _silent(seat, now) and _never_came(room, seat):
                vacate(room, seat.player_id, Happening.ABSENT, now)
                continue
            if _silent(seat, now):
                room.seats.filter(pk=seat.pk).update(online=False)
            if _absent(room, seat, now) and room.game_id and seat.player_id:
                set_attendance(room.game_id, seat.player_id, Attendance.AWAY, now)
        if room.host_id and _lost_host(room, seats, now):
            pass_on_host(room, room.host_id, now)


def _ending(room: Room, seats: list[RoomSeat], now: datetime) -> Ending | None:
    game = room.game
    deserted_at = game.deserted_at if game and room.is_playing and not game.paused else None
    plays_on = room.is_playing_rated or room.policy.summons
    if deserted_at and now - deserted_at >= DESERTED_AFTER and not plays_on:
        return Ending.DESERTED
    idle = now - max(room.active_at, game.turn_began_at if game else room.active_at)
    if not seats and idle >= DESERTED_AFTER:
        return Ending.DESERTED
    waits_a_day = not room.policy.stand_ins and room.is_playing
    if waits_a_day and room.reveal_at:  # The day runs from the end of the time for its cards.
        idle = min(idle, now - room.reveal_at)
    paused = room.is_playing and game is not None and game.paused
    longest = WAITING_GAME_IDLE_AFTER if waits_a_day else LONGEST_PAUSE if paused else IDLE_AFTER
    return Ending.IDLE if idle >= longest else None


def _silent(seat: RoomSeat, now: datetime) -> bool:
    return seat.online and now - seat.seen_at >= OFFLINE_AFTER


def _never_came(room: Room, seat: RoomSeat) -> bool:
    """A latecomer whose page has not loaded would keep a seat from others for a whole game."""
    dealt_in = Seat.objects.filter(game__room=room, player=seat.player_id, joined_at=None)
    return not seat.connected and room.is_playing and not dealt_in.exists()


def _absent(room: Room, seat: RoomSeat, now: datetime) -> bool:
    stands_in = room.is_playing and room.policy.stand_ins
    return stands_in and _absence(room, seat, now) >= STAND_IN_AFTER


def _absence(room: Room, seat: RoomSeat, now: datetime) -> timedelta:
    """A phone may sleep through a pause."""
    game = room.game if room.is_playing else None
    if game and game.paused:
        return timedelta(0)
    return min(
        seat.absence(now), now - game.resumed_at if game and game.resumed_at else timedelta.max
    )


def _lost_host(room: Room, seats: list[RoomSeat], now: datetime) -> bool:
    """A host who is away sending the link keeps the role until someone has had to wait."""
    if not any(
        s.player_id == room.host_id and _absence(room, s, now) >= FRIENDS_WAIT for s in seats
    ):
        return False
    there = [seat.player_id for seat in seats if not seat.absence(now)]
    return room.visits.filter(player__in=there, at__lte=now - FRIENDS_WAIT).exists()
