"""The strongest player: a learned policy, exact endgames, and manners."""

import random
from typing import Final

import numpy as np

from games.rules import Action, Move, Phase, View

from .analysis import candidates, opinion_of, outcomes
from .learned import endgames, shapes
from .manners import is_courteous, partner_has_won

_GROAN: Final = 2.0
"""In logits: a move that would annoy the table needs this much of a reason."""
_PROOF: Final = (96, 5000)
"""Sampled deals, and choices weighed. Counted, never timed, so that a seed reproduces its move."""
CLEAR_POINTS: Final = 0.15
_CLEAR_ERRORS: Final = 3


def expert_move(view: View, rng: random.Random) -> Move:
    moves = candidates(view)
    if len(moves) == 1:
        return moves[0]
    going_out = (move for move in moves if len(move.cards) == len(view.cards))
    if view.phase is Phase.PLAY and (last := next(going_out, None)):
        return last
    wins = endgames.solve(view, shapes.of_moves(moves, view.rules))
    # Where every move loses to the best defence, the policy knows which one tempts a slip.
    if wins and any(wins):
        moves = [move for move, sure in zip(moves, wins, strict=True) if sure]
    liking = opinion_of(view, moves) - _GROAN * ~np.array(is_courteous(view, moves))
    best = moves[int(liking.argmax())]
    if best.action is Action.PLAY and partner_has_won(view):
        passing = Move(best.seat, Action.PASS)
        return best if _clearly_better(view, best, passing, rng) else passing
    return best


def _clearly_better(view: View, move: Move, other: Move, rng: random.Random) -> bool:
    gains = np.subtract(*outcomes(view, [move, other], rng, *_PROOF).worth)
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    return bool(gains.mean() >= max(CLEAR_POINTS, _CLEAR_ERRORS * error))
