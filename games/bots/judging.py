"""How good a move was, given only what its seat knew."""

import random
from collections.abc import Sequence
from math import exp, sqrt
from statistics import fmean
from typing import Final, NamedTuple

import numpy as np

from games.rules import Move, View

from .analysis import candidates, opinion_of, outcomes
from .learned import shapes
from .learned.packing import Array

MISTAKE_POINTS: Final = 0.3
MISTAKE_ERRORS: Final = 3
"""A mistake costs at least so many points, and so many standard errors of that cost."""

_RIVALS: Final = 3
_SCREENING: Final = (40, 4000)
_CONFIRMING: Final = (160, 10_000)
"""Sampled deals, and effort."""
_WORTH_CONFIRMING: Final = 0.08
_ACCURACY_POINTS: Final = 0.1


class Verdict(NamedTuple):
    expected: float
    """Points for the seat's side from this hand, after the move that was made."""
    loss: float
    """How many more the better move would have brought."""
    error: float
    """The standard error of the loss."""
    better: Move | None

    @property
    def is_mistake(self) -> bool:
        return self.loss >= max(MISTAKE_POINTS, MISTAKE_ERRORS * self.error)


def is_decision(view: View) -> bool:
    """The seat has a choice, beyond that of suits."""
    return len(candidates(view)) > 1


def judge(view: View, made: Move, seed: str) -> Verdict:
    rng = random.Random(seed)
    moves = candidates(view)
    others = np.flatnonzero(shapes.of_moves(moves, view.rules) != shapes.of_move(made, view.rules))
    rivals = [moves[i] for i in others[np.argsort(-opinion_of(view, moves)[others])[:_RIVALS]]]
    points, worth = outcomes(view, [made, *rivals], rng, *_SCREENING)
    best = int(_losses(points, worth).argmax())
    pair = [0, best]
    points, worth = points[pair], worth[pair]
    if _losses(points, worth)[1] >= _WORTH_CONFIRMING:
        # The best of several noisy estimates is flattered, so it is measured again on new deals.
        points, worth = outcomes(view, [made, rivals[best - 1]], rng, *_CONFIRMING)
    own, rival = points
    loss = max(0.0, float(_losses(points, worth)[1]))
    error = float((rival - own).std(ddof=1)) / sqrt(len(own))
    return Verdict(float(own.mean()), loss, error, rivals[best - 1] if loss else None)


def _losses(points: Array, worth: Array) -> Array:
    """The first move's, against each. Points that are given up to win the game are no loss."""
    return np.asarray(np.minimum(*((of - of[0]).mean(axis=1) for of in (points, worth))))


def accuracy(losses: Sequence[float]) -> float:
    """From 0 to 100. A decision scores 100 if it loses nothing, and 37 if it loses 0.1 points."""
    return 100 * fmean(exp(-loss / _ACCURACY_POINTS) for loss in losses)
