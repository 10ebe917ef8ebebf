"""The strongest player: a learned policy picks a few moves, and a search chooses among them."""

import random
from typing import Final

import numpy as np

from games.rules import Move, Phase, View

from .analysis import candidates, opinion_of, outcomes
from .learned.packing import Array
from .manners import is_courteous

MOST_CANDIDATES: Final = 4
SCREENING: Final = (24, 2400)
DECIDING: Final = (96, 5000)
"""Sampled deals, and choices weighed. Counted, never timed, so that a seed reproduces its move."""

_HOPELESS: Final = -20
"""A move that the policy thinks this much less of, in logits, is not searched."""
_POINTS_PER_LOGIT: Final = 0.02
"""The policy's opinion, against the noise of a short search."""
_MOST_DOUBT: Final = -5
"""The policy is too sure of itself, so its opinion counts down to this many logits only."""
_GROAN: Final = 2.0
"""In logits: a move that would annoy the table needs this much of a reason."""
_CLEAR: Final = 0.1
"""Points by which the policy's choice must lead the screening for the search to end there."""


def expert_move(view: View, rng: random.Random) -> Move:
    moves = candidates(view)
    if len(moves) == 1:
        return moves[0]
    going_out = (move for move in moves if len(move.cards) == len(view.cards))
    if view.phase is Phase.PLAY and (last := next(going_out, None)):
        return last
    groans = _GROAN * ~np.array(is_courteous(view, moves))
    opinion = opinion_of(view, moves)
    ranked = np.argsort(groans - opinion)[:MOST_CANDIDATES]
    picked = ranked[opinion[ranked] - opinion[ranked[0]] > _HOPELESS]
    leanings = _POINTS_PER_LOGIT * (np.maximum(opinion, _MOST_DOUBT) - groans)
    return _search(view, [moves[i] for i in picked], leanings[picked], rng)


def _search(view: View, moves: list[Move], leanings: Array, rng: random.Random) -> Move:
    """A short look at every move, then a longer one at the policy's, the first, and its rival."""
    if len(moves) == 1:
        return moves[0]
    screened = outcomes(view, moves, rng, *SCREENING)
    scores = screened.mean(axis=1) + leanings
    if scores[0] - scores[1:].max() >= _CLEAR:
        return moves[0]
    finalists = [0, 1 + int(scores[1:].argmax())]
    decided = outcomes(view, [moves[i] for i in finalists], rng, *DECIDING)
    scores = np.hstack([screened[finalists], decided]).mean(axis=1) + leanings[finalists]
    return moves[finalists[int(scores.argmax())]]
