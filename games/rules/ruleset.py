"""The switches that make a rule set."""

from collections.abc import Sized
from dataclasses import dataclass
from typing import Final

RULES_VERSION: Final = 1
"""Stored with each game. A change to how a legal log plays out needs a new version."""

TABLE_SIZES: Final = (2, 3, 4)
MOST_SEATS: Final = max(TABLE_SIZES)


class ImpossibleRulesError(ValueError):
    """No game could be played with this value of `switch`."""

    def __init__(self, switch: str) -> None:
        super().__init__(switch)
        self.switch = switch


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """A rule set; the defaults are Standard. Vary one with `dataclasses.replace`.

    >>> Rules(seats=3, teams=True)
    Traceback (most recent call last):
    games.rules.ruleset.ImpossibleRulesError: teams
    """

    teams: bool = False
    target: int = 21
    stepped_straights: bool = True
    flushes: bool = True
    open_exchange: bool = True
    forced_opening: bool = True
    split_jokers: bool = False
    seats: int = MOST_SEATS
    hands: int = 0
    """The game is exactly this many hands. With 0 it is played to the target."""

    def __post_init__(self) -> None:
        possible = {
            "target": self.target >= 1,
            "seats": self.seats in TABLE_SIZES,
            "hands": self.hands >= 0,
            "teams": self.seats == MOST_SEATS or not self.teams,
        }
        for switch, holds in possible.items():
            if not holds:
                raise ImpossibleRulesError(switch)

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The seats that score together."""
        return ((0, 2), (1, 3)) if self.teams else ((0,), (1,), (2,), (3,))[: self.seats]

    @property
    def points(self) -> tuple[int, ...]:
        """What the places score, the first place first."""
        return tuple(reversed(range(self.seats)))

    def is_draw(self, winners: Sized) -> bool:
        """Whether these seats, which won a game, are more than one side."""
        return len(winners) > len(self.sides[0])

    def partner(self, seat: int) -> int | None:
        return (seat + 2) % 4 if self.teams else None


STANDARD: Final = Rules()
CLASSIC: Final = Rules(stepped_straights=False, flushes=False, open_exchange=False)
RULE_SETS: Final = {"standard": STANDARD, "classic": CLASSIC}
