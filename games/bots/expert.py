"""The strongest player: a learned policy with manners, and a search where that has been shown to
pay. Searches are counted, never timed, so that a seed reproduces its move."""

import random
from typing import Final

import numpy as np

from games.rules import Action, Move, Phase, View

from .analysis import candidates, opinion_of, outcomes
from .learned import endgames, shapes
from .learned.packing import Array
from .manners import is_courteous, partner_has_won

_GROAN: Final = 4.0
"""In logits: a move that would annoy the table needs this much of a reason."""

_SMALL_ENDGAME: Final = 23
"""Cards at the table. With more, or between two seats, sampling deals gains nothing measurable."""
_MOST_RIVALS: Final = 2
_HOPELESS: Final = -15
"""A move that the policy thinks this much less of, in logits, is not searched."""
_POINTS_PER_LOGIT: Final = 0.005
"""The policy's opinion, against the noise of a short search."""
_SEARCH: Final = (64, 5000)
"""Sampled deals, and choices weighed."""

_CLEAR_POINTS: Final = 0.15
_CLEAR_ERRORS: Final = 3
"""What a search must show before it takes a round from the partner."""


def quick_move(view: View) -> Move:
    """Expert's move without sampling any deals. It is the bot `strong`, and needs no chance."""
    moves, _ = _ranked(view)
    return Move(moves[0].seat, Action.PASS) if _is_rude(view, moves[0]) else moves[0]


def expert_move(view: View, rng: random.Random) -> Move:
    moves, liking = _ranked(view)
    best = moves[0]
    if _is_rude(view, best):
        passing = Move(best.seat, Action.PASS)
        gain, error = _gains(view, [passing, best], rng)
        return best if gain[1] >= max(_CLEAR_POINTS, _CLEAR_ERRORS * error[1]) else passing
    rivals = min(_MOST_RIVALS, int((liking[1:] > _HOPELESS).sum()))
    playing = sum(count > 0 for count in view.counts)
    if not rivals or sum(view.counts) > _SMALL_ENDGAME or playing < 3 or partner_has_won(view):
        return best
    gain, error = _gains(view, moves[: rivals + 1], rng)
    return moves[int((gain - error + _POINTS_PER_LOGIT * liking[: rivals + 1]).argmax())]


def _ranked(view: View) -> tuple[list[Move], Array]:
    """The moves worth a thought, best first, and how much less it likes each than the best."""
    moves = candidates(view)
    if view.phase is Phase.PLAY:
        moves = [move for move in moves if len(move.cards) == len(view.cards)] or moves
    # Where every move loses to the best defence, the policy knows which one tempts a slip.
    if len(moves) > 1 and (wins := endgames.solve(view, shapes.of_moves(moves, view.rules))):
        moves = [move for move, sure in zip(moves, wins, strict=True) if sure] or moves
    if len(moves) == 1:
        return moves, np.zeros(1)
    liking = opinion_of(view, moves) - _GROAN * ~np.array(is_courteous(view, moves))
    order = np.argsort(-liking, kind="stable")
    return [moves[i] for i in order], liking[order] - liking.max()


def _is_rude(view: View, move: Move) -> bool:
    stays_in = len(move.cards) < len(view.cards)
    return move.action is Action.PLAY and stays_in and partner_has_won(view)


def _gains(view: View, moves: list[Move], rng: random.Random) -> tuple[Array, Array]:
    """What each move gains over the first, and the standard error of that."""
    worth = outcomes(view, moves, rng, *_SEARCH).worth
    gains = worth - worth[0]
    return gains.mean(axis=1), gains.std(axis=1, ddof=1) / np.sqrt(gains.shape[1])
