"""Writing a changed game, and ending it."""

from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet

from games.play import chores
from games.play.models import Attendance, AttendanceChange, Ending, Game, Seat
from games.play.pacing import next_deadline
from games.play.snapshots import (
    MOST_ABSENCES,
    TIMED_OUT,
    Absence,
    GameSnapshot,
    SeatSnapshot,
    remember,
)
from games.play.statements import advance_row
from games.rules import Move


class ConflictError(Exception):
    """The game changed although it was locked; the transaction must not commit."""


def save(game: GameSnapshot, now: datetime, *, step: Move | None = None) -> GameSnapshot:
    """Store a locked game's snapshot as its next revision, with the deadline that follows."""
    deserted = not any(seat.person_plays for seat in game.seats)
    deserted_at = (game.deserted_at or now) if deserted else None
    deadline = next_deadline(game)
    if not advance_row(game.id, game.revision, game.seq, game.turn_began_at, deadline, deserted_at):
        raise ConflictError(game.public_id)
    revision = end_game(game.id, Ending(game.ending), now) if game.ending else game.revision + 1
    return remember(
        replace(
            game,
            revision=revision,
            deadline=deadline,
            deserted_at=deserted_at,
            step=step if deserted_at == game.deserted_at else None,
        )
    )


@transaction.atomic(savepoint=False)
def end_game(game_id: int, ending: Ending, now: datetime) -> int:
    """Every ending comes through here, and only a game's first counts. Returns its revision.

    It reads no log, so it can end a game whose log is damaged.
    """
    game = Game.objects.select_for_update().get(pk=game_id)
    if game.ended_at is None:
        game.ending, game.ended_at, game.deadline = ending, now, None
        game.revision += 1
        game.save(update_fields=["ending", "ended_at", "deadline", "revision"])
        chores.follow_ending(game, now)
    return game.revision


def write_seat(
    game: GameSnapshot, number: int, attendance: Attendance, now: datetime, *, timeouts: int = 0
) -> GameSnapshot:
    """Write one seat's attendance in a locked game, logging a change. The caller saves the game."""
    seat = game.seats[number]
    if (seat.attendance, seat.timeouts) == (attendance, timeouts):
        return game
    _row(game, number).update(attendance=attendance, timeouts=timeouts)
    news = [TIMED_OUT] if timeouts > seat.timeouts else []
    if attendance is not seat.attendance:
        AttendanceChange.objects.create(
            game_id=game.id, seat=number, attendance=attendance, after_seq=game.seq, at=now
        )
        news.append(attendance.value)
    absences = (*game.absences, *(Absence(now, number, kind) for kind in news))[-MOST_ABSENCES:]
    changed = replace(seat, attendance=attendance, timeouts=timeouts)
    return _with_seat(replace(game, absences=absences), number, changed)


def hold_from_here(game: GameSnapshot, number: int) -> GameSnapshot:
    """No move so far is that of the seat's latecomer. The caller saves the game."""
    seat = game.seats[number]
    assert seat.joined is not None
    _row(game, number).update(after_seq=game.seq)
    return _with_seat(game, number, replace(seat, joined=seat.joined._replace(after_seq=game.seq)))


def _row(game: GameSnapshot, number: int) -> QuerySet[Seat]:
    return Seat.objects.filter(game=game.id, number=number, replaced=False)


def _with_seat(game: GameSnapshot, number: int, seat: SeatSnapshot) -> GameSnapshot:
    return replace(game, seats=(*game.seats[:number], seat, *game.seats[number + 1 :]))
