"""The switches that make a rule set."""

from dataclasses import dataclass
from typing import Final

RULES_VERSION: Final = 1
"""Stored with each game. A change to how a legal log plays out needs a new version."""

SEATS: Final = (0, 1, 2, 3)


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """A rule set; the defaults are Standard. Vary one with `dataclasses.replace`."""

    teams: bool = False
    target: int = 21
    stepped_straights: bool = True
    flushes: bool = True
    open_exchange: bool = True
    forced_opening: bool = True
    split_jokers: bool = False

    @property
    def sides(self) -> tuple[tuple[int, ...], ...]:
        """The seats that score together."""
        return ((0, 2), (1, 3)) if self.teams else ((0,), (1,), (2,), (3,))

    def partner(self, seat: int) -> int | None:
        return (seat + 2) % 4 if self.teams else None


STANDARD: Final = Rules()
CLASSIC: Final = Rules(stepped_straights=False, flushes=False, open_exchange=False)
RULE_SETS: Final = {"standard": STANDARD, "classic": CLASSIC}
