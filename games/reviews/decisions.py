"""The decisions of an ended game, each as its seat saw it."""

from typing import NamedTuple

from games.bots.judging import is_decision
from games.play import log
from games.play.models import Game, Mover
from games.rules import Fault, Move, View, positions


class Decision(NamedTuple):
    hand: int
    move: int
    view: View
    made: Move


def decisions_of(game: Game) -> list[Decision]:
    """Forced moves are no decisions, and neither are those of the clock or of a stand-in."""
    holders = log.holders_of(game)
    record = log.read_log(game, holders.latest)
    movers = iter(game.moves.values_list("seq", "by"))
    found = []
    before = None
    for state in positions(record):
        if isinstance(state, Fault):
            break
        assert state.hand is not None
        if before and state.hand.moves:
            made = state.hand.moves[-1]
            view = before.view(made.seat)
            seq, by = next(movers)
            itself = Mover.BOT if holders.at(made.seat, seq).bot_level else Mover.PLAYER
            own = by in (itself, "")  # An imported record need not say.
            if own and is_decision(view):
                found.append(Decision(state.hand_number, len(state.hand.moves), view, made))
        before = state
    return found
