"""Cards as the bits of an integer, so that one operation looks at every rank.

Each rank has a nibble of four bits, the threes lowest, and each suit has a bit of that nibble.
"""

from collections.abc import Iterable
from typing import Final

from .cards import DECK, Card, Rank

NIBBLE: Final = 0b1111
SPADES: Final = sum(1 << 4 * rank for rank in Rank)
"""The lowest bit of every nibble. A joker counts as the spade of its rank."""

_BITS: Final = {card: 1 << 4 * card.rank + (card % 4 if card.suit else 0) for card in DECK}
_ACES_AT: Final = 4 * Rank.ACE
_THREES_TO_ACES: Final = (1 << 4 * Rank.TWO) - 1


def mask_of(cards: Iterable[Card]) -> int:
    """One bit for each of these cards.

    >>> from games.rules import parse_cards
    >>> bin(mask_of(parse_cards("3S 3D 4H")))
    '0b100101'
    """
    mask = 0
    for card in cards:
        mask |= _BITS[card]
    return mask


def with_at_least(size: int, mask: int) -> int:
    """The lowest bit of each nibble that holds `size` cards or more, for a size from 1 to 4."""
    if size == 1:
        return (mask | mask >> 1 | mask >> 2 | mask >> 3) & SPADES
    counts = (mask & SPADES) + (mask >> 1 & SPADES) + (mask >> 2 & SPADES) + (mask >> 3 & SPADES)
    # Adding what `size` lacks of 4 carries into the third bit of the counts that reach it.
    return (counts + (4 - size) * SPADES) >> 2 & SPADES


def along_line(mask: int) -> int:
    """The same cards with a nibble for each place on the straight line: A 2 3 … K A."""
    return (mask & _THREES_TO_ACES) << 8 | mask >> _ACES_AT & 0xFF


def fifth_in_a_row(line: int) -> int:
    """The bits that are also set in each of the four nibbles below them."""
    second = line & line << 4
    return second & second << 8 & line << 16


def has_bomb_or_flush(mask: int) -> bool:
    """Few seats have either, so this spares most searches for them."""
    halves = mask & mask >> 1
    return bool(halves & halves >> 2 & SPADES or fifth_in_a_row(along_line(mask)))


def nibbles(mask: int) -> list[int]:
    """The numbers of the nibbles that the set bits lie in, lowest first."""
    found = []
    while mask:
        lowest = mask & -mask
        found.append((lowest.bit_length() - 1) >> 2)
        mask ^= lowest
    return found
