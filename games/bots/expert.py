"""The strongest player: a learned policy picks a few moves, and a search chooses among them."""

import random
from typing import Final

import numpy as np

from games.rules import Move, Phase, View

from .analysis import candidates, outcomes
from .manners import is_courteous
from .opinion import opinion_of

MOST_CANDIDATES: Final = 4
ROLL_OUTS: Final = 192
EFFORT: Final = 4000
"""Choices weighed in one search. Counted, never timed, so that a seed reproduces its move."""

_HOPELESS: Final = -7
"""A move that the policy thinks this much less of, in logits, is not searched."""
_POINTS_PER_LOGIT: Final = 0.02
"""The policy's opinion, against the noise of a short search."""
_GROAN: Final = 2.0
"""In logits: a move that would annoy the table needs this much of a reason."""


def expert_move(view: View, rng: random.Random) -> Move:
    moves = candidates(view)
    if len(moves) == 1:
        return moves[0]
    going_out = (move for move in moves if len(move.cards) == len(view.cards))
    if view.phase is Phase.PLAY and (last := next(going_out, None)):
        return last
    opinion = opinion_of(view, moves) - _GROAN * ~np.array(is_courteous(view, moves))
    opinion -= opinion.max()
    picked = [int(i) for i in np.argsort(-opinion)[:MOST_CANDIDATES] if opinion[i] > _HOPELESS]
    if len(picked) == 1:
        return moves[picked[0]]
    points = outcomes(view, [moves[i] for i in picked], rng, ROLL_OUTS // len(picked), EFFORT)
    scores = points.mean(axis=1) + _POINTS_PER_LOGIT * opinion[picked]
    return moves[picked[int(scores.argmax())]]
