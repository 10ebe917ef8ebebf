"""The one path that every move takes, whether a person, a bot or the clock makes it."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final

from django.db import transaction

from games import rules
from games.play.models import Attendance, Ending, Game, Move, Mover
from games.play.saving import hold_from_here, save, write_seat
from games.play.snapshots import GameSnapshot, lock_game
from games.play.statements import insert_move

TIMEOUTS_BEFORE_STAND_IN: Final = 2


@dataclass(frozen=True, slots=True)
class Outcome:
    game: GameSnapshot
    """After the move; or, if it was not made, as it stands."""
    stale: bool = False
    """The move was meant for another position, or crossed with a pause."""
    refusal: rules.Refusal | None = None

    @property
    def made(self) -> bool:
        return not self.stale and self.refusal is None


def record_move(
    game_id: int,
    seq: int,
    move: rules.Move,
    *,
    by: Mover,
    now: datetime,
    player_id: int | None = None,
) -> Outcome:
    """Make a move on the position after `seq` moves. Of several such moves exactly one is made.

    A person who moves must still hold the seat, and nobody may have taken it while a bot thought.
    """
    with transaction.atomic(savepoint=False):
        game = lock_game(game_id)
        lost = player_id and game.seat_of(player_id) != move.seat
        if game.seq != seq or game.paused or lost or (by is Mover.BOT and game.waits_for_person):
            return Outcome(game, stale=True)
        if game.ending:
            return Outcome(game, refusal=rules.Refusal(reason=rules.Reason.GAME_OVER))
        moved = append_move(game, move, by, now)
        if isinstance(moved, rules.Refusal):
            return Outcome(game, refusal=moved)
        noted = _note_attendance(moved, move.seat, by, now)
        return Outcome(save(noted, now, step=move if noted is moved and not moved.ending else None))


def was_made(game_id: int, seq: int, move: rules.Move) -> bool:
    """A person made this very move on the position after `seq` moves."""
    own = Move.objects.filter(game=game_id, seq=seq + 1, seat=move.seat, by=Mover.PLAYER)
    return own.filter(cards=" ".join(card.code for card in sorted(move.cards))).exists()


def append_move(
    game: GameSnapshot, move: rules.Move, by: Mover, now: datetime
) -> GameSnapshot | rules.Refusal:
    """Add a move to a locked game's log, if the rules allow it. The caller saves the game."""
    state = game.state.apply(move)
    if isinstance(state, rules.Refusal):
        return state
    insert_move(game.id, game.seq + 1, state.hand_number, move, by, now)
    if state.turn is None and not state.winners and state.may_end_soon != game.state.may_end_soon:
        Game.objects.filter(pk=game.id).update(closing=state.may_end_soon)
    tried = game.branch is not None and state.turn is None
    ending = Ending.WON if state.winners else Ending.TRIED if tried else ""
    return replace(game, state=state, seq=game.seq + 1, turn_began_at=now, ending=ending)


def _note_attendance(game: GameSnapshot, number: int, by: Mover, now: datetime) -> GameSnapshot:
    seat = game.seats[number]
    if by is Mover.PLAYER and seat.has_owner:
        return write_seat(game, number, Attendance.PRESENT, now)
    if seat.attendance is Attendance.WAITING:
        return hold_from_here(game, number)
    if by is Mover.CLOCK:
        timeouts = seat.timeouts + 1
        attendance = Attendance.AWAY if timeouts >= TIMEOUTS_BEFORE_STAND_IN else seat.attendance
        return write_seat(game, number, attendance, now, timeouts=timeouts)
    return game
