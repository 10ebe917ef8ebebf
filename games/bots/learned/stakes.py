"""What each seat plays a hand for: points, and near the end of a game the places that win it.

A seat's stakes say, by seat and by the points that it takes, what that is worth to this one.
"""

from functools import lru_cache
from itertools import permutations
from math import exp, sqrt
from typing import Final

import numpy as np

from games.rules import HandResult, Rules, View
from games.rules.ruleset import MOST_SEATS
from games.rules.scoring import score_hand, side_scores

from .packing import Array

_NEAR_THE_END: Final = 2.5
"""The score counts once the game is likely to be over within so many hands, this one included."""
_WIN: Final = 30
"""In points. They still count a little, so that a seat that cannot win, or lose, plays on."""
_SPREAD: Final = 0.3
"""For each seat and one more hand: the lead, in points, that makes a win e times as likely."""


def for_points(rules: Rules) -> Array:
    """Every seat's stakes when only its side's points count."""
    seats = range(MOST_SEATS)
    together = [[other in (seat, rules.partner(seat)) for other in seats] for seat in seats]
    return np.multiply.outer(together, seats, dtype=np.float32)


def of(view: View) -> Array:
    """Every seat's stakes at this score, with the places that are left."""
    return _stakes(view.rules, view.scores, view.target, view.hand_number, view.places)


@lru_cache(maxsize=1024)
def _stakes(
    rules: Rules, scores: tuple[int, ...], target: int, number: int, places: tuple[int, ...]
) -> Array:
    stakes = for_points(rules)
    playing = [seat for seat in range(rules.seats) if seat not in places]
    # Between two, nothing is better than going out first.
    if len(playing) <= 2 or _hands_left(rules, scores, target, number - 1) > _NEAR_THE_END:
        return stakes
    orders = permutations(playing)
    results = [score_hand((*places, *order), scores, target, rules, number) for order in orders]
    taken = np.zeros((len(results), MOST_SEATS, MOST_SEATS))
    taken[:, : rules.seats] = np.eye(MOST_SEATS)[[result.points for result in results]]
    chances = np.array([_chances(result, rules, number) for result in results])
    for seat in playing:
        points = (taken * stakes[seat]).sum(axis=(1, 2))
        worth = points + _WIN * chances[:, seat % len(rules.sides)]
        # As much hangs on the hand as in points, so that the two can be compared.
        worth = (worth - worth.mean()) * points.std() / worth.std()
        # The sum over seats that comes nearest to the worth of every finishing order.
        stakes[seat] = np.tensordot(worth, taken, 1) * (len(playing) - 1) / len(results)
    return stakes


def _hands_left(rules: Rules, scores: tuple[int, ...], target: int, played: int) -> float:
    if rules.hands:
        return rules.hands - played
    # A leader scores a little more than the average side.
    pace = 1.2 * sum(rules.points) / len(rules.sides)
    return max(1, (target - max(side_scores(scores, rules))) / pace)


def _chances(result: HandResult, rules: Rules, played: int) -> list[float]:
    """Each side's, of winning the game after this result. A draw is a share of a win."""
    odds = [float(side[0] in result.winners) for side in rules.sides]
    if not result.winners:
        totals = side_scores(result.scores, rules)
        left = _hands_left(rules, result.scores, result.target, played)
        odds = [
            exp((total - max(totals)) / (_SPREAD * rules.seats * sqrt(left))) for total in totals
        ]
    return [each / sum(odds) for each in odds]
