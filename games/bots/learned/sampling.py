"""Tables that agree with all that one seat knows, with the hidden cards dealt at random."""

from collections.abc import Iterator
from typing import Final

import numpy as np

from games.rules import DECK, Action, Card, Phase, View

from . import shapes, stakes
from .networks import trained
from .packing import Array, pack
from .tables import NOBODY, SEATS, Tables

GONE: Final = len(SEATS)
"""The owner of a card that has been played, or set aside."""
_LOT: Final = 16
"""Deals that are drawn for each one that is wanted."""


def _passes(view: View) -> Iterator[tuple[int, int]]:
    """Each seat that let an opponent's single, pair or triple go, and that pile."""
    pile, owner = shapes.PASS, NOBODY
    for move in view.moves:
        if move.action is Action.PLAY:
            pile, owner = shapes.of_move(move, view.rules), move.seat
        elif shapes.KIND[pile] <= shapes.TRIPLE and view.rules.partner(move.seat) != owner:
            yield move.seat, pile


def _shown(view: View) -> dict[Card, int]:
    """The seats to which the exchange is known to have brought, or left, these cards."""
    if view.exchange is None:
        return {}
    gifts = zip(view.exchange.gifts, (view.exchange.first, view.exchange.last), strict=False)
    jokers = ((card, seat) for seat, card in view.exchange.jokers)
    return {card: seat for card, seat in (*gifts, *jokers) if card is not None}


def _owners(view: View, size: int, rng: np.random.Generator) -> Array:
    assert view.seat is not None
    fixed = _shown(view) | dict.fromkeys(view.cards, view.seat)
    fixed |= {card: GONE for m in view.moves if m.action is Action.PLAY for card in m.cards}
    hidden = [card for card in DECK if card not in fixed]
    room = [count - list(fixed.values()).count(seat) for seat, count in enumerate(view.counts)]
    owners = np.tile([fixed.get(card, GONE) for card in DECK], (size, 1))
    aside = len(hidden) - sum(room)
    dealt = np.tile(np.repeat([*range(len(room)), GONE], [*room, aside]), (size, 1))
    exchange = view.exchange
    if not (exchange and exchange.gifts and (gift := exchange.gifts[0])):
        owners[:, hidden] = rng.permuted(dealt, axis=1)
        return owners
    # The last player gave their highest card, so the rest of theirs are drawn from no higher.
    too_high = np.array([card.rank > gift.rank for card in hidden])
    order = (rng.random(dealt.shape) + too_high).argsort(axis=1)
    theirs = room[exchange.last]
    rest = rng.permuted(dealt[:, dealt[0] != exchange.last], axis=1)
    np.put_along_axis(dealt, order[:, :theirs], exchange.last, axis=1)
    np.put_along_axis(dealt, order[:, theirs:], rest, axis=1)
    owners[:, hidden] = dealt
    return owners


def tables_for(view: View, owners: Array) -> Tables:
    """The position of a view, with each card at the seat that `owners` gives it."""
    size, rules = len(owners), view.rules
    tables = Tables.dealt(
        *shapes.from_owners(owners),
        turn=np.full(size, view.turn),
        teams=np.full(size, rules.teams),
        stepped=np.full(size, rules.stepped_straights),
        flushes=np.full(size, rules.flushes),
        opening=np.full(size, pack([view.opening_card]) if view.opening_card else 0),
        stakes=np.tile(stakes.of(view), (size, 1, 1, 1)),
    )
    if view.phase is Phase.EXCHANGE and view.exchange:
        tables.receiver[:] = view.exchange.last
    if view.pile:
        tables.pile[:], tables.owner[:] = shapes.of_play(view.pile), view.pile_seat
    tables.passed[:, sorted(view.passed)] = True
    for place, seat in enumerate(view.places):
        tables.points[:, seat] = rules.points[place]
    plays = [move for move in view.moves if move.action is Action.PLAY]
    tables.played[:] = [sum(pack(m.cards) for m in plays if m.seat == seat) for seat in SEATS]
    gone = {card for move in plays for card in move.cards}
    for card, seat in _shown(view).items():
        if card not in gone:
            tables.known[:, seat] = pack([card])
    if view.exchange and view.exchange.gifts and (gift := view.exchange.gifts[0]):
        tables.ceiling[:, view.exchange.last] = gift.rank
    for seat, pile in _passes(view):
        declined = tables.declined[:, seat, shapes.KIND[pile]]
        np.minimum(declined, shapes.HEIGHT[pile], out=declined)
    return tables


def any_table(view: View) -> Tables:
    """One table, for what does not depend on the hidden cards."""
    return tables_for(view, _owners(view, 1, np.random.default_rng(0)))


def sample(view: View, size: int, rng: np.random.Generator) -> Tables:
    """Deals drawn from a larger lot, each as often as the play so far makes it likely."""
    tables = tables_for(view, _owners(view, _LOT * size, rng))
    fit = trained().plausibility(tables)
    steps = np.exp(fit - fit.max(), dtype=float).cumsum()
    evenly = (np.arange(size) + rng.random()) / size * steps[-1]
    return tables.take(np.searchsorted(steps, evenly))
