"""Writing a changed game. Everything here runs inside a transaction that has locked it."""

from dataclasses import replace
from datetime import datetime

from games.play.models import Attendance, AttendanceChange, Game, Seat
from games.play.pacing import next_deadline
from games.play.snapshots import GameSnapshot, remember


class ConflictError(Exception):
    """The game changed although it was locked; the transaction must not commit."""


def save(game: GameSnapshot, now: datetime) -> GameSnapshot:
    """Store a snapshot as the next revision, with the deadline that follows from it."""
    deserted = not any(seat.person_plays for seat in game.seats)
    saved = replace(
        game,
        revision=game.revision + 1,
        deadline=next_deadline(game),
        deserted_at=(game.deserted_at or now) if deserted else None,
    )
    written = Game.objects.filter(pk=game.id, revision=game.revision).update(
        revision=saved.revision,
        seq=saved.seq,
        turn_began_at=saved.turn_began_at,
        deadline=saved.deadline,
        deserted_at=saved.deserted_at,
        **({"ending": saved.ending, "ended_at": now} if saved.ending else {}),
    )
    if not written:
        raise ConflictError(game.public_id)
    return remember(saved)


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
