"""The exchange between the previous hand's first and last players."""

from collections.abc import Sequence
from typing import NamedTuple

from .cards import JOKERS, Card, Rank
from .ruleset import Rules


class Exchange(NamedTuple):
    first: int
    last: int
    gifts: tuple[Card | None, ...] = ()
    """The cards given so far, the last player's first. None stands for one hidden from a view."""
    jokers: tuple[tuple[int, Card], ...] = ()
    """The jokers, with their seats, that were shown to the table to cancel the exchange."""


def open_exchange(first: int, last: int, held: Sequence[frozenset[Card]], rules: Rules) -> Exchange:
    """The exchange that follows a deal, or the jokers that cancel it."""
    shown = tuple((seat, card) for seat in (last, first) for card in sorted(JOKERS & held[seat]))
    holders = [seat for seat, _ in shown]
    cancelled = holders == [last, last] or (rules.split_jokers and holders == [last, first])
    return Exchange(first, last, jokers=shown if cancelled else ())


def allowed_gifts(cards: Sequence[Card], exchange: Exchange) -> tuple[Card, ...]:
    """What the seat to give may choose from its `cards`, which are sorted."""
    if not exchange.gifts:
        return tuple(card for card in cards if card.rank is cards[-1].rank)
    highest = max(Rank.TEN, cards[0].rank)
    return tuple(card for card in cards if card.rank <= highest)
