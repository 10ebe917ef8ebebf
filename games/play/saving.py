"""Writing a changed game. Everything here runs inside a transaction that has locked it."""

from dataclasses import replace
from datetime import datetime

from games.play.models import Attendance, AttendanceChange, Game, Seat
from games.play.pacing import next_deadline
from games.play.snapshots import GameSnapshot, remember
from games.play.statements import advance_row
from games.rules import Move


class ConflictError(Exception):
    """The game changed although it was locked; the transaction must not commit."""


def save(game: GameSnapshot, now: datetime, *, step: Move | None = None) -> GameSnapshot:
    """Store a snapshot as the next revision, with the deadline that follows from it."""
    deserted = not any(seat.person_plays for seat in game.seats)
    deserted_at = (game.deserted_at or now) if deserted else None
    deadline = next_deadline(game)
    if not advance_row(game.id, game.revision, game.seq, game.turn_began_at, deadline, deserted_at):
        raise ConflictError(game.public_id)
    if game.ending:
        Game.objects.filter(pk=game.id).update(ending=game.ending, ended_at=now)
    return remember(
        replace(
            game,
            revision=game.revision + 1,
            deadline=deadline,
            deserted_at=deserted_at,
            step=step if deserted_at == game.deserted_at else None,
        )
    )


def write_seat(
    game: GameSnapshot, number: int, attendance: Attendance, now: datetime, *, timeouts: int = 0
) -> GameSnapshot:
    """Write one seat's attendance, logging a change. The caller saves the game."""
    seat = game.seats[number]
    if (seat.attendance, seat.timeouts) == (attendance, timeouts):
        return game
    Seat.objects.filter(game=game.id, number=number).update(
        attendance=attendance, timeouts=timeouts
    )
    if attendance is not seat.attendance:
        AttendanceChange.objects.create(
            game_id=game.id, seat=number, attendance=attendance, after_seq=game.seq, at=now
        )
    changed = replace(seat, attendance=attendance, timeouts=timeouts)
    return replace(game, seats=(*game.seats[:number], changed, *game.seats[number + 1 :]))
