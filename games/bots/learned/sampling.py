"""Tables that agree with all that one seat knows, with the hidden cards dealt at random."""

from collections.abc import Sequence
from typing import Any, Final

import numpy as np

from games.rules import DECK, Action, Card, Phase, View

from . import shapes, stakes
from .networks import trained
from .packing import RANKS, Array, pack
from .tables import NOBODY, SEATS, Tables

GONE: Final = len(SEATS)
"""The owner of a card that has been played, or set aside."""
_SETS: Final = 3
_LOT: Final = 16
"""Deals that are drawn for each one that is wanted."""


def _declined(view: View) -> list[list[int]]:
    """By seat, then single, pair and triple: the lowest of an opponent's that it let go."""
    lowest = [[RANKS] * _SETS for _ in range(GONE)]
    pile, owner = DECK[:0], NOBODY
    for seat, action, cards in view.moves:
        if action is Action.PLAY:
            pile, owner = cards, seat
        elif 0 < len(pile) <= _SETS and view.rules.partner(seat) != owner:
            lowest[seat][len(pile) - 1] = min(lowest[seat][len(pile) - 1], pile[0].rank)
    return lowest


def _shown(view: View) -> dict[Card, int]:
    """The seats to which the exchange is known to have brought, or left, these cards."""
    if view.exchange is None:
        return {}
    gifts = zip(view.exchange.gifts, (view.exchange.first, view.exchange.last), strict=False)
    jokers = ((card, seat) for seat, card in view.exchange.jokers)
    return {card: seat for card, seat in (*gifts, *jokers) if card is not None}


def _known(view: View) -> tuple[dict[Card, int], list[Card], list[int]]:
    """The cards whose owner is known, the others, and how many of those each seat holds."""
    assert view.seat is not None
    fixed = _shown(view) | dict.fromkeys(view.cards, view.seat)
    fixed |= {card: GONE for m in view.moves if m.action is Action.PLAY for card in m.cards}
    hidden = [card for card in DECK if card not in fixed]
    room = [count - list(fixed.values()).count(seat) for seat, count in enumerate(view.counts)]
    return fixed, hidden, room


def _owners(view: View, size: int, rng: np.random.Generator) -> Array:
    fixed, hidden, room = _known(view)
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


def tables_for(views: Sequence[View], owners: Array) -> Tables:
    """Each view's position, with each card at the seat that its row of `owners` gives it.

    One view serves for any number of rows.
    """
    known = [_position(view) for view in views]
    copies = len(owners) // len(views)
    columns = {name: np.repeat([row[name] for row in known], copies, axis=0) for name in known[0]}
    for name in ("ceiling", "declined"):
        columns[name] = columns[name].astype(np.int8)
    held, suited = shapes.from_owners(owners)
    return Tables(held=held, suited=suited * columns["flushes"][:, None], **columns)


def _position(view: View) -> dict[str, Any]:
    """A table's row in each of the arrays that no hidden card changes."""
    rules, exchange = view.rules, view.exchange
    points = [NOBODY if count else 0 for count in view.counts] + [0] * (GONE - rules.seats)
    for place, seat in enumerate(view.places):
        points[seat] = rules.points[place]
    played, known, ceiling = [0] * GONE, [0] * GONE, [RANKS - 1] * GONE
    shown = _shown(view)
    for seat, action, cards in view.moves:
        for card in cards if action is Action.PLAY else ():
            played[seat] += 1 << 4 * card.rank
            shown.pop(card, None)
    for card, seat in shown.items():
        known[seat] = pack([card])
    if exchange and exchange.gifts and (gift := exchange.gifts[0]):
        ceiling[exchange.last] = int(gift.rank)
    return {
        "turn": view.turn,
        "teams": rules.teams,
        "stepped": rules.stepped_straights,
        "flushes": rules.flushes,
        "opening": pack([view.opening_card]) if view.opening_card else 0,
        "receiver": exchange.last if exchange and view.phase is Phase.EXCHANGE else NOBODY,
        "pile": shapes.of_play(view.pile) if view.pile else shapes.PASS,
        "owner": view.pile_seat if view.pile else NOBODY,
        "passed": [seat in view.passed for seat in range(GONE)],
        "points": points,
        "played": played,
        "known": known,
        "ceiling": ceiling,
        "declined": _declined(view),
        "stakes": stakes.of(view),
    }


def any_tables(views: Sequence[View]) -> Tables:
    """A table for each view, for what does not depend on the hidden cards."""
    owners = []
    for view in views:
        fixed, hidden, room = _known(view)
        seats = [seat for seat, count in enumerate(room) for _ in range(count)]
        fixed |= zip(hidden, seats, strict=False)
        owners.append([fixed.get(card, GONE) for card in DECK])
    return tables_for(views, np.array(owners))


def sample(view: View, size: int, rng: np.random.Generator) -> Tables:
    """Deals drawn from a larger lot, each as often as the play so far makes it likely."""
    tables = tables_for([view], _owners(view, _LOT * size, rng))
    fit = trained().plausibility(tables)
    steps = np.exp(fit - fit.max(), dtype=float).cumsum()
    evenly = (np.arange(size) + rng.random()) / size * steps[-1]
    return tables.take(np.searchsorted(steps, evenly))
