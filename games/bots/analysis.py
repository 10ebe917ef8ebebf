"""What each of a seat's moves is worth, from what that seat knows."""

import random
from collections.abc import Sequence
from typing import Final, NamedTuple

import numpy as np

from games.rules import Card, Kind, Move, View, legal_plays

from .learned import endgames, networks, sampling, shapes, stakes
from .learned.packing import Array
from .learned.rollouts import roll_out

_EFFORT_PER_ROLL_OUT: Final = 30


class Estimate(NamedTuple):
    move: Move
    points: float
    """Expected from this hand by the seat, or in 2 vs 2 by its team."""
    error: float
    """The standard error of `points` over the sampled deals."""
    gap_error: float
    """The standard error of its gap to the best move. All moves meet the same deals, so this is
    smaller than their errors suggest."""


class Outcomes(NamedTuple):
    """For the seat's side, by move and sampled deal."""

    points: Array
    worth: Array
    """Like points, except that near the end of a game it follows the chance of winning."""


def analyse(view: View, rng: random.Random, *, deals: int = 96) -> list[Estimate]:
    """The seat's moves, best first. Of moves that differ only in their suits, one is listed.

    >>> from games.rules import STANDARD, GameState, deal_cards
    >>> game = GameState(STANDARD).deal(deal_cards(b"example", hand_number=1))
    >>> best = analyse(game.view(game.turn), random.Random(1), deals=8)[0]
    >>> 0 <= best.points <= 3 and best.move in game.view(game.turn).legal_moves()
    True
    """
    if not view.my_turn:
        raise ValueError("this seat is not to move")
    if deals < 2:
        raise ValueError("an estimate needs at least two deals")
    moves = candidates(view)
    points = outcomes(view, moves, rng, deals, _EFFORT_PER_ROLL_OUT * deals * len(moves)).points
    means = points.mean(axis=1)
    errors, gap_errors = (
        np.std(values, axis=1, ddof=1) / np.sqrt(deals)
        for values in (points, points - points[means.argmax()])
    )
    estimates = map(Estimate, moves, means.tolist(), errors.tolist(), gap_errors.tolist())
    return sorted(estimates, key=lambda estimate: -estimate.points)


def candidates(view: View) -> list[Move]:
    """One move of each shape: the one that takes least from the seat's flushes."""
    from_flush = {card for play in _flushes(view) for card in play}
    by_shape: dict[int, Move] = {}
    for move in sorted(view.legal_moves(), key=lambda m: len(from_flush.intersection(m.cards))):
        by_shape.setdefault(shapes.of_move(move, view.rules), move)
    return list(by_shape.values())


def _flushes(view: View) -> list[tuple[Card, ...]]:
    return [p.cards for p in legal_plays(view.cards, None, view.rules) if p.kind is Kind.FLUSH]


@networks.on_one_thread()
def outcomes(
    view: View, moves: Sequence[Move], rng: random.Random, deals: int, effort: int
) -> Outcomes:
    numbers = shapes.of_moves(moves, view.rules)
    if (wins := endgames.solve(view, numbers)) is not None:
        points = np.array([[_last_points(view, wins=each)] * deals for each in wins])
        return Outcomes(points, points)
    tables = sampling.sample(view, deals, np.random.default_rng(rng.getrandbits(64)))
    chances = roll_out(networks.trained(), tables, numbers, effort)
    both = stakes.for_points(view.rules), stakes.of(view)
    return Outcomes(*(np.tensordot(chances, each[view.seat]) for each in both))


def _last_points(view: View, *, wins: bool) -> float:
    """The side's, when the seat is one of the last two."""
    assert view.seat is not None
    partner = view.rules.partner(view.seat)
    if partner in view.places:
        return float(wins + view.rules.points[view.places.index(partner)])
    return float(wins or partner is not None)


def opinion_of(view: View, moves: Sequence[Move]) -> Array:
    """What the learned policy thinks at a glance: logits, of which the best is 0."""
    return opinions_of([(view, moves)])[0]


@networks.on_one_thread()
def opinions_of(asked: Sequence[tuple[View, Sequence[Move]]]) -> list[Array]:
    """Ten positions take little longer than one.

    Processors, and batches, add in different orders. In doubles, and rounded, they still agree.
    """
    sizes = [len(moves) for _, moves in asked]
    numbers = np.concatenate([shapes.of_moves(moves, view.rules) for view, moves in asked])
    tables = sampling.any_tables([view for view, _ in asked])
    logits = networks.trained(np.float64).logits(
        tables, np.repeat(range(len(asked)), sizes), numbers
    )
    return [
        (own - own.max()).round(5) for own in np.split(logits, np.cumsum(sizes[:-1], dtype=int))
    ]
