"""What the networks are shown. Seats are counted from the one to move.

`situation` and `choices` use only what that seat knows. `open_table` sees every card: it values
sampled deals, never the real one.
"""

from typing import Final, NamedTuple

import numpy as np

from . import shapes
from .packing import PACK, RANKS, SHIFTS, Array, at_least, bits, counts, thermometer
from .tables import NOBODY, Tables, spend

_RUNS: Final = np.append(0, shapes.CARDS[shapes.STRAIGHTS])
_KINDS: Final = np.eye(shapes.FLUSH + 3, dtype=np.float32)
_SIZES: Final = np.eye(7, dtype=np.float32)
_PILES: Final = np.column_stack(
    [_KINDS[shapes.KIND, :-1], shapes.HEIGHT[:, None] > np.arange(RANKS - 1), shapes.SIZE / 7]
).astype(np.float32)
_MOVES: Final = np.column_stack([_KINDS[shapes.KIND], shapes.HEIGHT / 7, shapes.SIZE / 7])
# A set of this size counts as strong in a band if at most so many unseen sets beat it.
_BANDS: Final = ((1, 0), (1, 1), (1, 2), (1, 5), (1, 10), (2, 0), (2, 1), (2, 3), (3, 0), (3, 1))
_BAND_SIZE: Final = np.array([size - 1 for size, _ in _BANDS])
_BAND_MOST: Final = np.array([most for _, most in _BANDS])[:, None]
_ABOVE: Final = np.tril(np.ones((RANKS, RANKS), dtype=np.float32), -1)
_HIGH: Final = 0xFFFF << 44


class Features(NamedTuple):
    """Kept packed until a network needs them."""

    masks: Array
    numbers: Array

    def dense(self) -> Array:
        packed = np.ascontiguousarray(self.masks, dtype="<i8").view(np.uint8)
        unpacked = np.unpackbits(packed, axis=1, bitorder="little")
        return np.concatenate([unpacked, self.numbers], axis=1, dtype=np.float32)


def _features(masks: list[Array], numbers: list[Array]) -> Features:
    columns = [column.reshape(len(column), -1) for column in numbers]
    return Features(np.column_stack(masks), np.concatenate(columns, axis=1, dtype=np.float32))


def _around(tables: Tables) -> tuple[Array, Array]:
    return np.arange(len(tables))[:, None], (tables.turn[:, None] + np.arange(4)) % 4


def _own_and_unseen(tables: Tables) -> tuple[Array, Array]:
    own = tables.held[np.arange(len(tables)), tables.turn]
    return own, PACK - tables.played.sum(axis=1) - own


def _public(tables: Tables) -> list[Array]:
    at = _around(tables)
    sizes = tables.sizes()[at]
    return [
        _PILES[tables.pile],
        _SIZES[np.minimum(sizes, 6)],
        sizes / 7,
        sizes == shapes.SIZE[tables.pile][:, None],
        tables.passed[at],
        at[1] == tables.owner[:, None],
        tables.teams,
        tables.stepped,
        tables.flushes,
        tables.receiver != NOBODY,
    ]


def situation(tables: Tables) -> Features:
    own, unseen = _own_and_unseen(tables)
    rows, seats = _around(tables)
    others = rows, seats[:, 1:]
    known = tables.known[others]
    remembered = [
        1 - tables.declined[others] / RANKS,
        np.where(known > 0, bits(np.abs(known - 1)) / 28, 0),
        bits(thermometer(tables.played[others]) & _HIGH) / 3,
        seats[:, 1:] == tables.receiver[:, None],
    ]
    return _features([thermometer(own), thermometer(unseen)], [*_public(tables), *remembered])


def _beaters(cards: Array) -> Array:
    """By single, pair and triple, then rank: how many of these cards' sets are higher."""
    held = counts(cards)
    sets = np.stack([held, held >= 2, held >= 3], axis=1).astype(np.float32)
    return np.asarray((sets.reshape(-1, RANKS) @ _ABOVE).reshape(sets.shape))


def _bands(beaters: Array) -> Array:
    return np.asarray((beaters[:, _BAND_SIZE] <= _BAND_MOST) @ (1 << SHIFTS))


def _best_run(cards: Array) -> Array:
    """The straight, if any, that leaves the fewest plays, and of those the fewest singles."""
    best = np.zeros_like(cards)
    rows = np.flatnonzero(shapes.has_run(at_least(cards, 1)))
    ones, twos, threes = (at_least(cards[rows], count)[:, None] for count in (1, 2, 3))
    left = (ones & ~_RUNS) | twos
    pairs = (twos & ~_RUNS) | threes
    cost = 3 * (bits(left) + (_RUNS > 0)) + bits(left & ~pairs)
    best[rows] = _RUNS[np.where((ones & _RUNS) == _RUNS, cost, 99).argmin(axis=1)]
    return best


def _structure(cards: Array, suited: Array, bands: Array) -> tuple[Array, list[Array]]:
    """How a hand falls into plays: as a mask with three bits to a rank, and as numbers."""
    run = _best_run(cards)
    ones, twos, threes, fours = (at_least(cards - run, count) for count in (1, 2, 3, 4))
    sets = np.column_stack([ones & ~twos, twos & ~threes, threes & ~fours])
    strong = bits(sets[:, _BAND_SIZE] & bands)
    plays = bits(ones).astype(np.int64) + (run > 0)
    flush = np.zeros(len(cards), dtype=bool)
    flush[suited > 0] = shapes.has_run(suited[suited > 0])
    uncontrolled = plays - strong[:, [0, 5, 8]].sum(axis=1, dtype=np.int64) - bits(fours)
    numbers = [
        plays / 4,
        plays[:, None] <= np.arange(3),
        uncontrolled[:, None] <= np.arange(1, 3),
        bits(sets) / 3,
        strong / 2,
        bits(thermometer(cards) & (15 * bands[:, 2])) / 2,
        bits(at_least(cards, 4)),
        run > 0,
        flush,
    ]
    return sets[:, 0] | twos << 1 | run << 2, numbers


def choices(tables: Tables, rows: Array, moves: Array) -> Features:
    """For each move at its table: what it is, and what it leaves."""
    own, unseen = _own_and_unseen(tables)
    left, suited = spend(own[rows], tables.suited[rows, tables.turn[rows]], moves)
    beaters = _beaters(unseen)
    mask, numbers = _structure(left, suited, _bands(beaters)[rows])
    kind, spent = shapes.KIND[moves], at_least(shapes.CARDS[moves], 1)
    is_set = kind <= shapes.TRIPLE
    higher = beaters[rows, np.minimum(kind, shapes.TRIPLE), shapes.HEIGHT[moves]]
    numbers += [
        _MOVES[moves],
        is_set * np.log1p(higher) / 2,
        is_set & (higher == 0),
        bits(spent & at_least(left, 1)) / 2,
    ]
    return _features([thermometer(left), mask | spent << 3], numbers)


def open_table(tables: Tables) -> Features:
    at = _around(tables)
    held = tables.held[at]
    others = (held.sum(axis=1, keepdims=True) - held).ravel()
    _, numbers = _structure(held.ravel(), tables.suited[at].ravel(), _bands(_beaters(others)))
    by_table = [column.reshape(len(tables), -1) for column in numbers]
    pile_kind, pile_height = shapes.KIND[tables.pile], shapes.HEIGHT[tables.pile]
    above = thermometer(held) >> (4 * pile_height + 4 + np.minimum(pile_kind, 3))[:, None]
    answers = (
        bits(above & shapes.CARDS[shapes.GIVE :].sum()) * (pile_kind <= shapes.TRIPLE)[:, None]
    )
    extra = [answers > 0, np.maximum(tables.points[at], 0) / 2]
    return _features(list(thermometer(held).T), [*_public(tables), *by_table, *extra])
