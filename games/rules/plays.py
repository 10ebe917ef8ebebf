"""Every play that a set of cards can make."""

from collections.abc import Collection
from itertools import combinations, product
from typing import Final

from .cards import DECK, SUITS, Card, Rank
from .combinations import (
    KIND_BY_SIZE,
    LINE,
    LONGEST_STRAIGHT,
    SETS,
    SHORTEST_STRAIGHT,
    STRAIGHT,
    Combination,
    run,
)
from .masks import (
    NIBBLE,
    SPADES,
    along_line,
    fifth_in_a_row,
    has_bomb_or_flush,
    mask_of,
    nibbles,
    with_at_least,
)
from .ruleset import Rules


def _cards_by_nibble(rank: Rank) -> tuple[tuple[Card, ...], ...]:
    cards = [card for card in DECK if card.rank is rank]
    return tuple(
        tuple(card for suit, card in enumerate(cards) if nibble >> suit & 1)
        for nibble in range(NIBBLE + 1)
    )


def _sets_by_nibble(rank: Rank, size: int) -> tuple[tuple[Combination, ...], ...]:
    return tuple(
        tuple(SETS[chosen] for chosen in combinations(cards, size))
        for cards in _cards_by_nibble(rank)
    )


_SINGLES: Final = {card: SETS[card,] for card in DECK}
_STRONGEST: Final[dict[int, Card]] = {card.rank: card for card in DECK}
"""The card of each rank that sorts last."""
_LINE_CARDS: Final = tuple(_cards_by_nibble(rank) for rank in LINE)
"""The cards that a nibble stands for, by place on the line and then by the nibble's value."""
_SETS: Final = {size: tuple(_sets_by_nibble(rank, size) for rank in Rank) for size in KIND_BY_SIZE}
"""The singles, pairs, triples and bombs that a nibble holds, by size, rank and its value."""


def legal_plays(
    cards: Collection[Card], pile: Combination | None, rules: Rules
) -> list[Combination]:
    """All plays from `cards` that beat `pile`, or all leads if there is none, in a fixed order.

    >>> from games.rules import STANDARD, classify, parse_cards
    >>> pile = classify(parse_cards("9S 9H"), STANDARD)
    >>> [play.cards for play in legal_plays(parse_cards("4S 4H KS KD RJ"), pile, STANDARD)]
    [(KS, KD)]
    """
    if pile is None:
        return _leads(cards, rules)
    kind, height, piled = pile
    if len(piled) == 1:
        floor = _STRONGEST[height]
        plays = [_SINGLES[card] for card in sorted(cards) if card > floor]
    elif kind is STRAIGHT:
        plays = _higher_straights(along_line(mask_of(cards)), pile, rules)
    elif pile.power:
        plays = []
    else:
        plays = _sets(mask_of(cards), len(piled), lowest=height + 1)
    if len(cards) >= 4 and has_bomb_or_flush(mask := mask_of(cards)):
        strong = _sets(mask, 4) + (_flushes(along_line(mask), rules) if rules.flushes else [])
        plays += [play for play in strong if play.beats(pile, rules)]
    return plays


def _leads(cards: Collection[Card], rules: Rules) -> list[Combination]:
    plays = [_SINGLES[card] for card in sorted(cards)]
    mask = mask_of(cards)
    if ranks := nibbles(with_at_least(2, mask)):
        for size in (2, 3, 4):
            for rank in ranks:
                plays += _SETS[size][rank][mask >> 4 * rank & NIBBLE]
    if len(cards) >= SHORTEST_STRAIGHT:
        plays += _runs(along_line(mask), rules)
    return plays


def _sets(mask: int, size: int, lowest: int = 0) -> list[Combination]:
    """The plays of `size` cards of one rank, from the rank `lowest` up."""
    table = _SETS[size]
    plays: list[Combination] = []
    for rank in nibbles(with_at_least(size, mask) & SPADES << 4 * lowest):
        plays += table[rank][mask >> 4 * rank & NIBBLE]
    return plays


def _runs(line: int, rules: Rules) -> list[Combination]:
    """Straights and flushes, by top card and then by length."""
    plays: list[Combination] = []
    for top in nibbles(fifth_in_a_row(with_at_least(1, line))):
        for length in range(SHORTEST_STRAIGHT, LONGEST_STRAIGHT + 1):
            found = _runs_to(top, length, line, rules)
            if not found:
                break
            plays += found
    return plays


def _runs_to(top: int, length: int, line: int, rules: Rules) -> list[Combination]:
    bottom = top - length + 1
    # All thirteen ranks count as ace-high, so they never end on the king.
    if bottom < (1 if length == LONGEST_STRAIGHT else 0):
        return []
    choices = [_LINE_CARDS[place][line >> 4 * place & NIBBLE] for place in range(bottom, top + 1)]
    return [run(cards, top, rules) for cards in product(*choices)]


def _higher_straights(line: int, pile: Combination, rules: Rules) -> list[Combination]:
    step = 4 * (pile.height + 1)
    allowed = 1 << step if rules.stepped_straights else SPADES << step
    return [
        play
        for top in nibbles(fifth_in_a_row(with_at_least(1, line)) & allowed)
        for play in _runs_to(top, len(pile.cards), line, rules)
        if play.kind is STRAIGHT
    ]


def _flushes(line: int, rules: Rules) -> list[Combination]:
    return [play for suit in range(len(SUITS)) for play in _runs(line & SPADES << suit, rules)]
