"""Points, the rising target and who wins."""

from typing import Final, NamedTuple

from .ruleset import SEATS, Rules

POINTS_BY_PLACE: Final = (3, 2, 1, 0)
TARGET_STEP: Final = 10
MOST_RAISES: Final = 3


class HandResult(NamedTuple):
    """A line of the score sheet."""

    places: tuple[int, ...]
    """Seats, first place first."""
    points: tuple[int, ...]
    """Won in this hand, by seat."""
    scores: tuple[int, ...]
    """Totals after this hand, by seat."""
    target: int
    """The target after this hand."""
    raised: bool
    """This hand raised the target."""
    winners: tuple[int, ...]
    """The seats that won the game with this hand, if any did."""


def side_scores(scores: tuple[int, ...], rules: Rules) -> tuple[int, ...]:
    """Scores by seat added up by side, in the order of `rules.sides`."""
    return tuple(sum(scores[seat] for seat in side) for side in rules.sides)


def score_hand(
    places: tuple[int, ...], scores: tuple[int, ...], target: int, rules: Rules
) -> HandResult:
    """Settle a hand, given the scores and the target from before it."""
    points = tuple(POINTS_BY_PLACE[places.index(seat)] for seat in SEATS)
    scores = tuple(scores[seat] + points[seat] for seat in SEATS)
    totals = side_scores(scores, rules)
    reached = sum(total >= target for total in totals)
    if reached > 1 and target < rules.target + MOST_RAISES * TARGET_STEP:
        return HandResult(places, points, scores, target + TARGET_STEP, raised=True, winners=())
    best = max(totals)
    decided = reached > 0 and totals.count(best) == 1
    winners = rules.sides[totals.index(best)] if decided else ()
    return HandResult(places, points, scores, target, raised=False, winners=winners)
