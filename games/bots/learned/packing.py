"""Cards as one integer: a count of 0 to 4 for each of the 15 ranks, four bits to a count.

Taking cards away is then a subtraction, and NumPy does it for thousands of hands at once.
"""

from collections.abc import Iterable
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from games.rules import DECK, Card

Array = NDArray[Any]

RANKS: Final = 15
SHIFTS: Final = 4 * np.arange(RANKS, dtype=np.int64)
ONES: Final = sum(1 << 4 * rank for rank in range(RANKS))
_TOPS: Final = 8 * ONES


def pack(cards: Iterable[Card]) -> int:
    return sum(1 << 4 * card.rank for card in cards)


PACK: Final = pack(DECK)
CARD_BITS: Final = np.array([pack([card]) for card in DECK], dtype=np.int64)


def at_least(cards: Array, count: int) -> Array:
    """One for each rank that is held at least this often."""
    ranks: Array = ((cards + (8 - count) * ONES) >> 3) & ONES
    return ranks


def holds(cards: Array, wanted: Array) -> Array:
    # A count that is too small borrows its own top bit, and no other's.
    return np.asarray((((cards | _TOPS) - wanted) & _TOPS) == _TOPS)


def thermometer(cards: Array) -> Array:
    """One bit for each card: a count of 3 becomes 0111."""
    return np.asarray(sum(at_least(cards, count) << (count - 1) for count in (1, 2, 3, 4)))


def bits(masks: Array) -> Array:
    return np.asarray(np.bitwise_count(masks))


def counts(cards: Array) -> Array:
    """Unpack into a first axis of ranks."""
    return np.asarray((cards >> SHIFTS[:, None]) & 7, dtype=np.int8)
