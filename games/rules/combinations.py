"""What cards form, and what beats what."""

from collections.abc import Iterable
from enum import StrEnum
from itertools import combinations
from typing import Final, NamedTuple

from .cards import DECK, Card, Rank
from .ruleset import Rules

LINE: Final = (Rank.ACE, Rank.TWO, *(Rank(rank) for rank in range(Rank.ACE + 1)))
"""The line that straights run along: A 2 3 … K A."""

SHORTEST_STRAIGHT: Final = 5
LONGEST_STRAIGHT: Final = 13


class Kind(StrEnum):
    SINGLE = "single"
    PAIR = "pair"
    TRIPLE = "triple"
    STRAIGHT = "straight"
    BOMB = "bomb"
    FLUSH = "flush"


# Python 3.11 is slow to look up an enum's member, and every move asks for this one.
STRAIGHT: Final = Kind.STRAIGHT

KIND_BY_SIZE: Final = {1: Kind.SINGLE, 2: Kind.PAIR, 3: Kind.TRIPLE, 4: Kind.BOMB}
_POWER: Final = {**dict.fromkeys(Kind, 0), Kind.BOMB: 1, Kind.FLUSH: 2}

# Higher tops come later, so all thirteen ranks count as ace-high.
_TOP_BY_RANKS: Final = {
    frozenset(LINE[top - length + 1 : top + 1]): top
    for length in range(SHORTEST_STRAIGHT, LONGEST_STRAIGHT + 1)
    for top in range(length - 1, len(LINE))
}


class Combination(NamedTuple):
    kind: Kind
    height: int
    """Orders combinations of one kind: the rank, or the top card's place on the straight line."""
    cards: tuple[Card, ...]
    """In the order that they are laid down: a straight from its bottom card to its top."""

    @property
    def power(self) -> int:
        """0 for an ordinary play, 1 for a bomb, 2 for a flush."""
        return _POWER[self.kind]

    def beats(self, pile: "Combination", rules: Rules) -> bool:
        if self.kind is not pile.kind:
            return _POWER[self.kind] > _POWER[pile.kind]
        if self.kind is STRAIGHT:
            if len(self.cards) != len(pile.cards):
                return False
            if rules.stepped_straights:
                return self.height == pile.height + 1
        return self.height > pile.height


SETS: Final = {
    chosen: Combination(kind, rank, chosen)
    for rank in Rank
    for size, kind in KIND_BY_SIZE.items()
    for chosen in combinations([card for card in DECK if card.rank is rank], size)
}
"""All 197 singles, pairs, triples and bombs, by their sorted cards."""


def run_ranks(top: int, length: int) -> tuple[Rank, ...]:
    """The ranks of the straight that ends at `top` on the line."""
    return LINE[top - length + 1 : top + 1]


def run(cards: tuple[Card, ...], top: int, rules: Rules) -> Combination:
    """The straight or flush made by cards that are already in line order."""
    suit = cards[0].suit
    for card in cards:
        if card.suit != suit:
            return Combination(STRAIGHT, top, cards)
    return Combination(Kind.FLUSH if rules.flushes else STRAIGHT, top, cards)


def classify(cards: Iterable[Card], rules: Rules) -> Combination | None:
    """The combination that these cards form, if any.

    >>> from games.rules import STANDARD, parse_cards
    >>> classify(parse_cards("3S 4H 5H AD 2C"), STANDARD).cards
    (AD, 2C, 3S, 4H, 5H)
    >>> classify(parse_cards("BJ RJ"), STANDARD) is None
    True
    """
    ordered = tuple(sorted(cards))
    if known := SETS.get(ordered):
        return known
    size = len(ordered)
    by_rank = {card.rank: card for card in ordered}
    top = _TOP_BY_RANKS.get(frozenset(by_rank))
    if top is None or len(by_rank) != size:
        return None
    return run(tuple(by_rank[rank] for rank in run_ranks(top, size)), top, rules)
