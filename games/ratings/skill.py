"""How one game moves its players' ratings. Changing a number here changes what a rebuild gives."""

from collections.abc import Collection, Sequence
from typing import Final, NamedTuple

from openskill.models import PlackettLuce

from games.rules import Rules


class Skill(NamedTuple):
    mu: float
    sigma: float


NEWCOMER: Final = Skill(1500, 250)
GUEST: Final = Skill(1400, 100)
BOTS: Final = {"easy": Skill(1200, 100), "medium": Skill(1500, 100), "expert": Skill(1700, 100)}

# Beta is the luck in one game. It is wide because the deals decide so much.
_MODEL: Final = PlackettLuce(mu=NEWCOMER.mu, sigma=NEWCOMER.sigma, beta=400, tau=12)
_LAST: Final = -1


def rate(
    skills: Sequence[Skill], scores: Sequence[int], abandoned: Collection[int], rules: Rules
) -> list[Skill]:
    """Every seat's skill after a game with these scores by seat.

    An abandoner is ranked last, whatever the score. For the others the game counts as played.
    """
    played = [sum(scores[seat] for seat in side) for side in rules.sides]
    after = _rate(skills, played, rules)
    for index, side in enumerate(rules.sides):
        for seat in set(side).intersection(abandoned):
            after[seat] = _rate(skills, [*played[:index], _LAST, *played[index + 1 :]], rules)[seat]
    return after


def rate_with_forfeits(
    skills: Sequence[Skill], scores: Sequence[int], abandoned: Collection[int], rules: Rules
) -> list[Skill]:
    """As `rate`, for games of ratings version 1, where a side with an abandoner forfeits.

    The abandoner's partner takes the result as it was played, but only if that gains something.
    """
    played = [sum(scores[seat] for seat in side) for side in rules.sides]
    forfeited = [
        _LAST if any(seat in abandoned for seat in side) else total
        for side, total in zip(rules.sides, played, strict=True)
    ]
    after = _rate(skills, forfeited, rules)
    for index, side in enumerate(rules.sides):
        for seat in side:
            if seat in abandoned:
                alone_last = [*forfeited[:index], _LAST - 1, *forfeited[index + 1 :]]
                after[seat] = _rate(skills, alone_last, rules)[seat]
            elif forfeited[index] == _LAST:
                as_played = _rate(skills, played, rules)[seat]
                after[seat] = as_played if as_played.mu > skills[seat].mu else skills[seat]
    return after


def _rate(skills: Sequence[Skill], totals: Sequence[int], rules: Rules) -> list[Skill]:
    sides = [[_MODEL.rating(*skills[seat]) for seat in side] for side in rules.sides]
    ranks = [float(sum(other > total for other in totals)) for total in totals]
    by_seat = {
        seat: Skill(rating.mu, rating.sigma)
        for side, ratings in zip(rules.sides, _MODEL.rate(sides, ranks=ranks), strict=True)
        for seat, rating in zip(side, ratings, strict=True)
    }
    return [by_seat[seat] for seat in range(rules.seats)]
