"""What becomes of seats and rooms that people have walked away from."""

import logging
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet

from games.play.attendance import set_attendance
from games.play.lifecycle import close_damaged_game
from games.play.models import SOLITARY_KINDS, Attendance, Ending, Seat
from games.play.snapshots import DamagedLogError
from games.rooms import seating, visitors
from games.rooms.editing import editing, people
from games.rooms.models import Room, RoomSeat
from games.rooms.problems import RoomError

logger = logging.getLogger(__name__)

OFFLINE_AFTER: Final = timedelta(seconds=45)
"""Without a renewal: the process that held their socket has died."""
STAND_IN_AFTER: Final = timedelta(minutes=3)
"""Offline for this long; it keeps a table without a clock from waiting for ever."""
NEW_HOST_AFTER: Final = timedelta(minutes=5)
DESERTED_AFTER: Final = timedelta(minutes=5)
IDLE_AFTER: Final = timedelta(hours=1)
PRACTICE_IDLE_AFTER: Final = timedelta(days=1)


def sweep(now: datetime) -> None:
    """Find the rooms that need attention, then judge each again under its lock."""
    visitors.forget_unseen(now - OFFLINE_AFTER)
    rooms = _suspects(now).select_related("game")
    present = Seat.objects.filter(attendance=Attendance.PRESENT)
    for room in rooms.prefetch_related(
        Prefetch("seats", RoomSeat.objects.filter(player__isnull=False), "people"),
        Prefetch("game__seats", present, "present"),
    ):
        seats: list[RoomSeat] = room.people
        playing = {seat.player_id for seat in getattr(room.game, "present", ())}
        if (
            _ending(room, seats, now)
            or _lost_host(room, seats, now)
            or any(_silent(seat, now) for seat in seats)
            or any(_absent(room, seat, now) and seat.player_id in playing for seat in seats)
        ):
            try:
                _tidy(room.code, now)
            except DamagedLogError:
                logger.exception("Room %s cannot go on, and is closed", room.code)
                _close_damaged(room.code, now)


def _suspects(now: datetime) -> QuerySet[Room]:
    """All the rooms that the checks below could pick, and none where everyone is playing."""
    alone = Q(kind__in=SOLITARY_KINDS)
    seats = RoomSeat.objects.filter(room=OuterRef("pk"), player__isnull=False)
    silent = Exists(seats.filter(online=True, seen_at__lte=now - OFFLINE_AFTER))
    absent = Exists(seats.filter(seen_at__lte=now - STAND_IN_AFTER))
    deserted = Q(game__deserted_at__lte=now - DESERTED_AFTER)

    def idle(time: timedelta) -> Q:
        no_move = Q(game=None) | Q(game__turn_began_at__lte=now - time)
        return Q(active_at__lte=now - time) & no_move

    waits_a_day = alone & Q(game__isnull=False, game__ended_at=None) & Exists(seats)
    stale = (idle(DESERTED_AFTER) & ~waits_a_day) | idle(PRACTICE_IDLE_AFTER)
    return Room.objects.filter(silent | (absent & ~alone) | deserted | stale, closed_at=None)


def _close_damaged(code: str, now: datetime) -> None:
    """Left open, the room would hold its people's one seat for ever."""
    with suppress(RoomError), editing(code) as room:
        if room.game_id is not None:
            close_damaged_game(room.game_id, now)
        room.game = None
        seating.close(room, Ending.DAMAGED, now)


def _tidy(code: str, now: datetime) -> None:
    with suppress(RoomError), editing(code) as room:
        seats = people(room)
        if ending := _ending(room, seats, now):
            seating.close(room, ending, now)
            return
        for seat in seats:
            if _silent(seat, now):
                room.seats.filter(pk=seat.pk).update(online=False)
            if _absent(room, seat, now) and room.game_id and seat.player_id:
                set_attendance(room.game_id, seat.player_id, Attendance.AWAY, now)
        if room.host_id and _lost_host(room, seats, now):
            seating.pass_on_host(room, room.host_id)


def _ending(room: Room, seats: list[RoomSeat], now: datetime) -> Ending | None:
    game = room.game
    deserted_at = game.deserted_at if game and room.is_playing else None
    if deserted_at and now - deserted_at >= DESERTED_AFTER and not room.is_playing_rated:
        return Ending.DESERTED
    idle = now - max(room.active_at, game.turn_began_at if game else room.active_at)
    if not seats and idle >= DESERTED_AFTER:
        return Ending.DESERTED
    waits_a_day = room.kind in SOLITARY_KINDS and room.is_playing
    return Ending.IDLE if idle >= (PRACTICE_IDLE_AFTER if waits_a_day else IDLE_AFTER) else None


def _silent(seat: RoomSeat, now: datetime) -> bool:
    return seat.online and now - seat.seen_at >= OFFLINE_AFTER


def _absent(room: Room, seat: RoomSeat, now: datetime) -> bool:
    stands_in = room.is_playing and room.kind not in SOLITARY_KINDS
    return stands_in and now - seat.seen_at >= STAND_IN_AFTER


def _lost_host(room: Room, seats: list[RoomSeat], now: datetime) -> bool:
    gone = any(s.player_id == room.host_id and now - s.seen_at >= NEW_HOST_AFTER for s in seats)
    return gone and any(seat.online and not _silent(seat, now) for seat in seats)
