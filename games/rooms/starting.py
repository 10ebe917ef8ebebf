"""Starting a room's game, and the next one."""

from datetime import datetime, timedelta
from typing import Final

from games.play.attendance import set_attendance
from games.play.lifecycle import start_game
from games.play.models import Attendance, GameKind
from games.rooms.avoiding import unwelcome
from games.rooms.barring import refuse_if_barred
from games.rooms.editing import editing, people, seat_of
from games.rooms.matching import bot_level_for
from games.rooms.models import Room, RoomSeat
from games.rooms.problems import Problem, RoomError
from games.rooms.seeding import take_proof
from games.rules import Rules

REMATCH_WAIT: Final = timedelta(seconds=20)
# Longer than a reload, so that only someone who has really gone loses a quick-play seat.
_GONE_AFTER: Final = timedelta(seconds=3)


def begin(room: Room, now: datetime) -> None:
    """Start a game in a room that is being edited. Bots fill the empty seats."""
    if room.kind == GameKind.QUICK:
        # A block may be newer than the seats: it is made at the table, as a rule.
        seated = [seat.player_id for seat in people(room) if seat.player_id]
        room.seats.filter(player__in=unwelcome(seated)).delete()
    seats = {seat.number: seat for seat in room.seats.select_related("player")}
    rules, level = Rules(**room.rules), room.bot_level
    if room.kind == GameKind.QUICK:
        level = bot_level_for((s.player for s in seats.values() if s.player), teams=rules.teams)
    occupants = [
        (seat.player or seat.bot_level) if (seat := seats.get(number)) else level
        for number in range(4)
    ]
    game = start_game(
        GameKind(room.kind), rules, occupants, room.turn_seconds, now, proof=take_proof(room)
    )
    room.seats.update(wants_rematch=False)
    room.game_id = game.id
    room.starts_at = None
    room.active_at = now


def start(code: str, player_id: int, now: datetime) -> None:
    """The host's Start, or anyone's "start now" in quick play."""
    with editing(code) as room:
        seat_of(room, player_id)
        if room.kind != GameKind.QUICK and room.host_id != player_id:
            raise RoomError(Problem.NOT_HOST)
        if room.is_waiting:
            refuse_if_barred(room.kind, player_id, now)
            begin(room, now)


def start_if_due(code: str, now: datetime) -> None:
    """The quick-play wait, or the wait for a rematch, has run out."""
    with editing(code) as room:
        if room.starts_at is None or room.starts_at > now:
            return
        room.starts_at = None
        if room.is_waiting:
            room.seats.filter(online=False, seen_at__lt=now - _GONE_AFTER).delete()
            if people(room):
                begin(room, now)
            else:
                room.closed_at = now
        elif any(seat.wants_rematch for seat in people(room)):
            _rematch(room, now)


def ask_rematch(code: str, player_id: int, now: datetime) -> None:
    """A rematch starts once everyone has asked or left, or after a short wait.

    Someone who is offline is waited for too: they may be looking at the replay.
    """
    with editing(code) as room:
        seat_of(room, player_id)
        if room.game_id is None or room.kind == GameKind.TRIAL:
            return
        if room.is_playing:
            # Their press crossed with the start of the rematch.
            set_attendance(room.game_id, player_id, Attendance.PRESENT, now)
            return
        refuse_if_barred(room.kind, player_id, now)
        room.seats.filter(player=player_id).update(wants_rematch=True)
        room.starts_at = room.starts_at or now + REMATCH_WAIT
        room.active_at = now
        rematch_if_agreed(room, now)


def rematch_if_agreed(room: Room, now: datetime) -> None:
    seats = people(room)
    if any(seat.wants_rematch for seat in seats):
        if all(seat.wants_rematch for seat in seats):
            _rematch(room, now)
    elif not room.is_waiting:
        room.starts_at = None


def _rematch(room: Room, now: datetime) -> None:
    """Friends who have not asked keep their seats, with a stand-in; strangers lose them."""
    silent: list[RoomSeat] = [seat for seat in people(room) if not seat.wants_rematch]
    if room.kind == GameKind.QUICK:
        room.seats.filter(wants_rematch=False).delete()
    begin(room, now)
    assert room.game_id is not None
    for seat in silent:
        assert seat.player_id is not None
        set_attendance(room.game_id, seat.player_id, Attendance.AWAY, now)


def reopen(code: str, player_id: int, now: datetime) -> None:
    """After a game, the host takes everyone back to the waiting room, to change seats or rules."""
    with editing(code) as room:
        if room.host_id != player_id or room.kind != GameKind.PRIVATE:
            raise RoomError(Problem.NOT_HOST)
        if room.is_playing:
            raise RoomError(Problem.STILL_PLAYING)
        room.seats.update(wants_rematch=False)
        room.game = None
        room.starts_at = None
        room.active_at = now
