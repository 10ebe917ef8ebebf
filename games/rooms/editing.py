"""The one way in which a room changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction

from games.rooms.models import Room, RoomSeat
from games.rooms.problems import Problem, RoomError
from games.table.broadcast import announce


@contextmanager
def editing(code: str) -> Iterator[Room]:
    """Lock an open room; then save it as its next revision, and announce that after the commit."""
    with transaction.atomic():
        room = Room.objects.select_for_update().get(code=code)
        if room.closed_at:
            raise RoomError(Problem.CLOSED)
        yield room
        room.revision += 1
        room.save()
        announce(code)


@contextmanager
def hosting(code: str, player_id: int, now: datetime) -> Iterator[Room]:
    """Edit a waiting room as its host."""
    with editing(code) as room:
        if room.host_id != player_id:
            raise RoomError(Problem.NOT_HOST)
        if not room.is_waiting:
            raise RoomError(Problem.NOT_WAITING)
        room.active_at = now
        yield room


def seat_of(room: Room, player_id: int) -> RoomSeat:
    seat = room.seats.filter(player=player_id).first()
    if seat is None:
        raise RoomError(Problem.NOT_SEATED)
    return seat


def people(room: Room) -> list[RoomSeat]:
    return list(room.seats.filter(player__isnull=False))
