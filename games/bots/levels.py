"""The bots by name."""

import random
from collections.abc import Callable
from typing import Final

from games.rules import Move, View

from .easy import easy_move
from .expert import expert_move, quick_move
from .greedy import greedy_move
from .medium import medium_move

_BOTS: Final[dict[str, Callable[[View, random.Random], Move]]] = {
    "random": lambda view, rng: rng.choice(view.legal_moves()),
    "easy": easy_move,
    "greedy": lambda view, _: greedy_move(view),
    "medium": lambda view, _: medium_move(view),
    "strong": lambda view, _: quick_move(view),
    "expert": expert_move,
}

LEVELS: Final = tuple(_BOTS)
"""The names of the bots, weakest first."""


class UnknownLevelError(ValueError):
    """No bot has this name."""

    def __str__(self) -> str:
        return f"there is no bot named {self.args[0]!r}; the bots are {', '.join(LEVELS)}"


def choose(level: str, view: View, rng: random.Random) -> Move:
    """The legal move that a bot makes. It depends on the view and on `rng`, and nothing else.

    >>> from games.rules import STANDARD, GameState, deal_cards
    >>> game = GameState(STANDARD).deal(deal_cards(b"example", hand_number=1))
    >>> choose("greedy", game.view(game.turn), random.Random(1)).action.value
    'play'
    """
    if level not in _BOTS:
        raise UnknownLevelError(level)
    if not view.my_turn:
        raise ValueError("this seat is not to move")
    return _BOTS[level](view, rng)
