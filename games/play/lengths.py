"""The lengths that a game may be given, and the minutes that they usually take."""

from typing import Final

from games.play.pacing import BETWEEN_HANDS_SECONDS
from games.rules import STANDARD, Rules

QUICK_HANDS: Final = 3
OTHER_HANDS: Final = (1, 5, 10)
OTHER_TARGETS: Final = (7, 11)

# People have not been timed: two seconds is a guess. The counts are means of 30 games to 21 between
# `medium` bots, from `simulate --games 30 --seed 1 --records FILE`.
_SECONDS_A_MOVE: Final = 2
_MOVES_A_HAND: Final = {4: 69, 3: 49, 2: 22}
_HANDS_TO_21: Final = {4: 11, 3: 17, 2: 34}
_HANDS_TO_21_IN_TEAMS: Final = 7


def usual_minutes(rules: Rules) -> int | None:
    """None for another target than 21: a low one rises too often to say."""
    if rules.hands:
        hands = rules.hands
    elif rules.target == STANDARD.target:
        hands = _HANDS_TO_21_IN_TEAMS if rules.teams else _HANDS_TO_21[rules.seats]
    else:
        return None
    minutes = hands * (_MOVES_A_HAND[rules.seats] * _SECONDS_A_MOVE + BETWEEN_HANDS_SECONDS) / 60
    return round(minutes) if minutes < 10 else 5 * round(minutes / 5)


def span_of_minutes(*possible: Rules) -> str:
    """One figure, or a range such as 15–25 while it is open which of these will be played."""
    known = sorted(set(filter(None, map(usual_minutes, possible))))
    return "–".join(map(str, known[:1] + known[1:][-1:]))
