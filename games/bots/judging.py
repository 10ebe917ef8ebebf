"""How good a move was, given only what its seat knew."""

import random
from collections.abc import Sequence
from math import exp, sqrt
from statistics import fmean
from typing import Final, NamedTuple

import numpy as np

from games.rules import Kind, Move, View, legal_plays

from .analysis import candidates, opinion_of, outcomes
from .greedy import greedy_move
from .learned import shapes
from .learned.packing import Array

MISTAKE_POINTS: Final = 0.3
MISTAKE_ERRORS: Final = 3
"""A mistake costs at least so many points, and so many standard errors of that cost."""
GOOD_POINTS: Final = 0.2
"""A good play gains at least so many points on the next best, and as many standard errors.
Going out is none."""
TOLERANCE: Final = MISTAKE_POINTS / 2
"""A move that loses no more than this is about as good as the best."""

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
    gain: float = 0
    """For a good play alone: how many points it gains on the next best."""
    next_best: Move | None = None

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
    if best == 0:
        expected, gains = float(points[0].mean()), _losses(-points, -worth)[1:]
        if gains.min() >= GOOD_POINTS and len(made.cards) < len(view.cards):
            closest = rivals[int(gains.argmin())]
            if gain := _confirmed_gain(view, made, closest, rng):
                return Verdict(expected, 0, 0, None, gain, closest)
        return Verdict(expected, 0, 0, None)
    pair = [0, best]
    points, worth = points[pair], worth[pair]
    if _losses(points, worth)[1] >= _WORTH_CONFIRMING:
        # The best of several noisy estimates is flattered, so it is measured again on new deals.
        points, worth = outcomes(view, [made, rivals[best - 1]], rng, *_CONFIRMING)
    loss = max(0.0, float(_losses(points, worth)[1]))
    better = rivals[best - 1] if loss else None
    return Verdict(float(points[0].mean()), loss, _error(points), better)


def is_obvious(view: View, made: Move) -> bool:
    """It is the lowest that may be played, which anyone would try first."""
    own, lowest = shapes.of_moves((made, greedy_move(view)), view.rules)
    return bool(own == lowest)


def _confirmed_gain(view: View, made: Move, rival: Move, rng: random.Random) -> float:
    points, worth = outcomes(view, [rival, made], rng, *_CONFIRMING)
    gain = float(_losses(points, worth)[1])
    return gain if gain >= max(GOOD_POINTS, MISTAKE_ERRORS * _error(points)) else 0


def other_tries(view: View, made: Move, better: Move) -> list[Move]:
    """What else the seat could have done at a mistake, suits aside."""
    known = shapes.of_moves((made, better), view.rules)
    return [move for move in candidates(view) if shapes.of_move(move, view.rules) not in known]


def is_about_as_good(view: View, tried: Move, better: Move, seed: str) -> bool:
    points, worth = outcomes(view, [tried, better], random.Random(seed), *_CONFIRMING)
    return float(_losses(points, worth)[1]) <= TOLERANCE


def is_among(view: View, tried: Move, moves: Sequence[Move]) -> bool:
    """It is one of them but for suits, which matter only where they cost a flush.

    Roll-outs cannot weigh that, since they choose the suits themselves.
    """

    def keeps_flush(move: Move) -> bool:
        rest = set(view.cards).difference(move.cards)
        return any(play.kind is Kind.FLUSH for play in legal_plays(rest, None, view.rules))

    shape = shapes.of_move(tried, view.rules)
    alike = (move for move in moves if shapes.of_move(move, view.rules) == shape)
    return any(keeps_flush(tried) >= keeps_flush(move) for move in alike)


def _error(points: Array) -> float:
    """Of the gap between two moves."""
    return float((points[1] - points[0]).std(ddof=1)) / sqrt(points.shape[1])


def _losses(points: Array, worth: Array) -> Array:
    """The first move's, against each. Points that are given up to win the game are no loss."""
    return np.asarray(np.minimum(*((of - of[0]).mean(axis=1) for of in (points, worth))))


def accuracy(losses: Sequence[float]) -> float:
    """From 0 to 100. A decision scores 100 if it loses nothing, and 37 if it loses 0.1 points."""
    return 100 * fmean(exp(-loss / _ACCURACY_POINTS) for loss in losses)
