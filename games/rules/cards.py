"""The 54 cards."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Final

RANKS: Final = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2")
SUITS: Final = ("S", "H", "D", "C")

_CODES: Final = (*(rank + suit for rank in RANKS for suit in SUITS), "BJ", "RJ")
_SUIT_SYMBOLS: Final = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")


class Rank(IntEnum):
    """A card's strength, weakest first."""

    THREE = 0
    FOUR = 1
    FIVE = 2
    SIX = 3
    SEVEN = 4
    EIGHT = 5
    NINE = 6
    TEN = 7
    JACK = 8
    QUEEN = 9
    KING = 10
    ACE = 11
    TWO = 12
    BLACK_JOKER = 13
    RED_JOKER = 14


class Card(int):
    """A card. Cards sort 3♠ 3♥ 3♦ 3♣ 4♠ … and a card's value is its place in that order.

    >>> card = Card.parse(" t♥")
    >>> card.code, card.rank.name, card.suit
    ('10H', 'TEN', 'H')
    """

    code: str
    rank: Rank
    suit: str | None
    """One of S, H, D and C; a joker has none."""

    def __new__(cls, index: int) -> "Card":
        if not 0 <= index < len(DECK):
            raise ValueError(f"no card has the value {index}")
        return DECK[index]

    @staticmethod
    def parse(text: str) -> "Card":
        """Read a card code, forgiving case, spaces, T for 10 and suit symbols."""
        code = "".join(text.split()).upper().translate(_SUIT_SYMBOLS)
        if code.startswith("T"):
            code = "10" + code[1:]
        try:
            return _BY_CODE[code]
        except KeyError:
            raise ValueError(f"{text!r} is not a card") from None

    def __bool__(self) -> bool:
        # The 3♠ has the value 0, and is a card all the same.
        return True

    def __repr__(self) -> str:
        return self.code

    def __reduce__(self) -> tuple[type["Card"], tuple[int]]:
        return Card, (int(self),)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("cards are immutable")


def _make(index: int) -> Card:
    card = int.__new__(Card, index)
    is_joker = index >= len(RANKS) * len(SUITS)
    vars(card).update(
        code=_CODES[index],
        rank=Rank(index - 52 + Rank.BLACK_JOKER if is_joker else index // 4),
        suit=None if is_joker else SUITS[index % 4],
    )
    return card


DECK: Final[tuple[Card, ...]] = tuple(_make(index) for index in range(len(_CODES)))
_BY_CODE: Final = {card.code: card for card in DECK}

JOKERS: Final = frozenset(DECK[-2:])


def parse_cards(text: str) -> tuple[Card, ...]:
    """Read card codes that are separated by spaces.

    >>> parse_cards("3S 10h RJ")
    (3S, 10H, RJ)
    """
    return tuple(Card.parse(code) for code in text.split())


def opening_card(cards: Iterable[Card]) -> Card:
    """The lowest spade, or with none the lowest heart: of the cards dealt, it opens a game.

    >>> opening_card(parse_cards("3H 2S 9S"))
    9S
    """
    return min((card for card in cards if card.suit), key=lambda card: (card % len(SUITS), card))
