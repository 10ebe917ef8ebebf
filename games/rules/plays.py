"""Every play that a set of cards can make."""

from collections.abc import Collection, Iterator
from itertools import combinations, product

from .cards import SUITS, Card, Rank
from .combinations import (
    KIND_BY_SIZE,
    LINE,
    LONGEST_STRAIGHT,
    SHORTEST_STRAIGHT,
    Combination,
    Kind,
    run,
    run_ranks,
)
from .ruleset import Rules

_ByRank = dict[Rank, list[Card]]


def legal_plays(
    cards: Collection[Card], pile: Combination | None, rules: Rules
) -> list[Combination]:
    """All plays from `cards` that beat `pile`, or all leads if there is none, in a fixed order.

    >>> from games.rules import STANDARD, classify, parse_cards
    >>> pile = classify(parse_cards("9S 9H"), STANDARD)
    >>> [play.cards for play in legal_plays(parse_cards("4S 4H KS KD RJ"), pile, STANDARD)]
    [(KS, KD)]
    """
    by_rank: _ByRank = {}
    for card in sorted(cards):
        by_rank.setdefault(card.rank, []).append(card)
    if pile is None:
        sets = [play for size in KIND_BY_SIZE for play in _sets(by_rank, size)]
        return [*sets, *_runs(by_rank, rules)]

    candidates: list[Combination] = []
    if pile.kind is Kind.STRAIGHT:
        candidates += (play for play in _runs(by_rank, rules) if play.kind is Kind.STRAIGHT)
    elif not pile.power:
        candidates += _sets(by_rank, len(pile.cards))
    candidates += _sets(by_rank, 4)
    if rules.flushes:
        candidates += _flushes(cards, rules)
    return [play for play in candidates if play.beats(pile, rules)]


def _sets(by_rank: _ByRank, size: int) -> Iterator[Combination]:
    kind = KIND_BY_SIZE[size]
    for rank, cards in by_rank.items():
        if len(cards) >= size:
            for chosen in combinations(cards, size):
                yield Combination(kind, rank, chosen)


def _runs(by_rank: _ByRank, rules: Rules) -> Iterator[Combination]:
    in_a_row = 0
    for top, rank in enumerate(LINE):
        in_a_row = in_a_row + 1 if rank in by_rank else 0
        # All thirteen ranks count as ace-high, so they never end on the king.
        longest = LONGEST_STRAIGHT if rank is Rank.ACE else LONGEST_STRAIGHT - 1
        for length in range(SHORTEST_STRAIGHT, min(in_a_row, longest) + 1):
            for cards in product(*(by_rank[step] for step in run_ranks(top, length))):
                yield run(cards, top, rules)


def _flushes(cards: Collection[Card], rules: Rules) -> Iterator[Combination]:
    for suit in SUITS:
        suited = {card.rank: [card] for card in cards if card.suit == suit}
        if len(suited) >= SHORTEST_STRAIGHT:
            yield from _runs(suited, rules)
