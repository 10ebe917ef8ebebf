"""Points, the rising target and who wins."""

from typing import Final, NamedTuple

from .ruleset import Rules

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
    """The seats that won the game with this hand, if any did: in a draw, every level side's."""


def side_scores(scores: tuple[int, ...], rules: Rules) -> tuple[int, ...]:
    """Scores by seat added up by side, in the order of `rules.sides`."""
    return tuple(sum(scores[seat] for seat in side) for side in rules.sides)


def score_hand(
    places: tuple[int, ...], scores: tuple[int, ...], target: int, rules: Rules, hand_number: int
) -> HandResult:
    """Settle a hand, given the scores and the target from before it."""
    points = tuple(rules.points[places.index(seat)] for seat in range(rules.seats))
    scores = tuple(score + won for score, won in zip(scores, points, strict=True))
    totals = side_scores(scores, rules)
    best = max(totals)
    leaders = [side for side, total in zip(rules.sides, totals, strict=True) if total == best]
    if rules.hands:
        level = tuple(sorted(seat for side in leaders for seat in side))
        winners = level if hand_number == rules.hands else ()
        return HandResult(places, points, scores, target, raised=False, winners=winners)
    reached = sum(total >= target for total in totals)
    if reached > 1 and target < rules.target + MOST_RAISES * TARGET_STEP:
        return HandResult(places, points, scores, target + TARGET_STEP, raised=True, winners=())
    winners = leaders[0] if reached and len(leaders) == 1 else ()
    return HandResult(places, points, scores, target, raised=False, winners=winners)
