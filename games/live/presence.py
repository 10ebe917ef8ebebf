"""Who has a room open. It is stored, so that it outlives sockets and restarts."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

from django.db import transaction

from games.play.attendance import set_attendance, start_clock_afresh
from games.play.models import Attendance
from games.rooms.api import editing
from games.rooms.models import RoomSeat
from games.table.broadcast import announce
from games.table.problems import RoomError


def arrive(code: str, player_id: int, now: datetime) -> None:
    """A seat's owner has the room open again. A stand-in stays: a socket reconnects by itself."""
    with editing(code) as room:
        room.hear_from(player_id, now)


def take_over(code: str, player_id: int, now: datetime) -> None:
    """From their stand-in, by their own act."""
    with editing(code) as room:
        room.hear_from(player_id, now)
        if room.game_id is not None:
            set_attendance(room.game_id, player_id, Attendance.PRESENT, now)


def connect(code: str, player_id: int, now: datetime) -> None:
    """The page of someone who has just sat down has loaded. That took none of their move's time."""
    own = RoomSeat.objects.filter(room__code=code, player=player_id)
    if own.filter(connected=False).update(connected=True, seen_at=now):
        game_id = own.filter(room__game__ended_at=None).values_list("room__game", flat=True).first()
        if game_id and start_clock_afresh(game_id, player_id, now):
            announce(code)


def depart(code: str, player_id: int, now: datetime) -> None:
    """Their last socket has closed. The seat stays theirs."""
    with suppress(RoomError), editing(code) as room:
        room.seat_of(player_id)
        room.seats.filter(player=player_id).update(online=False, connected=True, seen_at=now)


def confirm(connected: Iterable[tuple[str, int]], now: datetime) -> None:
    """Renew the presence of these room codes and players, whose sockets are open."""
    here = set(connected)
    rows = RoomSeat.objects.filter(player__in={player_id for _, player_id in here})
    seats = [
        (pk, code, online)
        for pk, code, player_id, online in rows.values_list("pk", "room__code", "player", "online")
        if (code, player_id) in here
    ]
    with transaction.atomic():
        # To wait for a seat while holding others could deadlock. The next renewal comes in time.
        free = RoomSeat.objects.select_for_update(skip_locked=True)
        free = free.filter(pk__in=[pk for pk, _, _ in seats])
        held = RoomSeat.objects.filter(pk__in=list(free.values_list("pk", flat=True)))
        held.update(connected=True, seen_at=now)
    for pk, code, online in seats:
        if not online:
            with suppress(RoomError), editing(code) as room:
                room.seats.filter(pk=pk).update(online=True)
