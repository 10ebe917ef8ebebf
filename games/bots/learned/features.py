"""What the networks are shown. Seats are counted from the one to move, those that are out last,
so that three players look like four of whom one is out.

`situation` and `choices` use only what that seat knows. `open_table` sees every card: it values
sampled deals, never the real one.
"""

from typing import Final, NamedTuple

import numpy as np

from . import shapes
from .packing import ONES, PACK, RANKS, SHIFTS, Array, at_least, bits, counts, thermometer
from .tables import NOBODY, SEATS, Tables, spend

_COPIES: Final = 5
"""A seat holds from none to four of a rank."""
HOLDINGS: Final = (len(SEATS) - 1) * RANKS * _COPIES

_RUNS: Final = np.append(0, shapes.CARDS[shapes.STRAIGHTS])
_KINDS: Final = np.eye(shapes.FLUSH + 3, dtype=np.float32)
_SIZES: Final = np.eye(7, dtype=np.float32)
_PILES: Final = np.column_stack(
    [_KINDS[shapes.KIND, :-1], shapes.HEIGHT[:, None] > np.arange(RANKS - 1), shapes.SIZE / 7]
).astype(np.float32)
_MOVES: Final = np.column_stack([_KINDS[shapes.KIND], shapes.HEIGHT / 7, shapes.SIZE / 7]).astype(
    np.float32
)
# A set of this size counts as strong in a band if at most so many unseen sets beat it.
_BANDS: Final = (
    *((1, most) for most in (0, 1, 2, 3, 5, 8, 13, 20)),
    *((2, most) for most in (0, 1, 3, 6)),
    *((3, most) for most in (0, 1, 3)),
)
_BAND_SIZE: Final = np.array([size - 1 for size, _ in _BANDS])
_BAND_MOST: Final = np.array([most for _, most in _BANDS], dtype=np.int8)[:, None]
_UNBEATEN: Final = np.flatnonzero(_BAND_MOST == 0)
_HIGH: Final = 0xFFFF << 44
# Dividing by a plain number would make doubles, which take longer.
_HALF, _THIRD, _QUARTER, _SEVENTH = (np.float32(1 / parts) for parts in (2, 3, 4, 7))
# By a number of cards. Processors work out short logarithms in different ways.
_LOGS: Final = np.log1p(np.arange(55.0)).astype(np.float16)


class Features(NamedTuple):
    """Kept packed until a network needs them."""

    masks: Array
    numbers: Array

    def dense(self) -> Array:
        packed = np.ascontiguousarray(self.masks, dtype="<i8").view(np.uint8)
        unpacked = np.unpackbits(packed, axis=1, bitorder="little")
        return np.concatenate([unpacked, self.numbers], axis=1, dtype=np.float32)

    def take(self, rows: Array) -> "Features":
        return Features(self.masks[rows], self.numbers[rows])


def _features(masks: list[Array], numbers: list[Array]) -> Features:
    columns = [column.reshape(len(column), -1) for column in numbers]
    return Features(np.column_stack(masks), np.concatenate(columns, axis=1, dtype=np.float32))


def around(tables: Tables) -> tuple[Array, Array]:
    """An index that puts what is by seat into the order that the networks use."""
    return np.arange(len(tables))[:, None], tables.seating(tables.turn)


def _own_and_unseen(tables: Tables) -> tuple[Array, Array]:
    own = tables.held[np.arange(len(tables)), tables.turn]
    return own, PACK - tables.played.sum(axis=1) - own


def _of_seats(tables: Tables) -> list[Array]:
    """What everyone knows of each seat."""
    at = around(tables)
    seats, sizes, needed = at[1], tables.sizes()[at], shapes.SIZE[tables.pile][:, None]
    return [
        _SIZES[np.minimum(sizes, 6)],
        sizes * _SEVENTH,
        sizes == needed,
        sizes < needed,
        tables.passed[at] & (sizes > 0),
        seats == tables.owner[:, None],
        (seats == tables.seating(tables.owner)[:, :1]) & (needed > 0),
        (seats == tables.turn[:, None] ^ 2) & tables.teams[:, None],
        seats == tables.receiver[:, None],
    ]


def _of_table(tables: Tables) -> list[Array]:
    return [
        _PILES[tables.pile],
        tables.pass_ends_round(),
        tables.teams,
        tables.stepped,
        tables.flushes,
        tables.receiver != NOBODY,
        (tables.played + tables.held).sum(axis=1) != PACK,
    ]


def _stakes(tables: Tables) -> Array:
    """What the seat to move still plays for, in one form whatever its scale or offsets."""
    at = around(tables)
    playing = (tables.held != 0).sum(axis=1, keepdims=True)
    # Those still in come first, and it is the lowest points that are left to them.
    inside = playing > SEATS
    centre = (np.eye(len(SEATS)) - inside[:, None] / playing[:, None]) * inside[..., None]
    stakes = centre @ tables.stakes[at[0], tables.turn[:, None], at[1]] @ centre
    stakes = stakes.reshape(len(tables), -1)
    return np.asarray(stakes / np.maximum(np.abs(stakes).max(axis=1, keepdims=True), 1e-3))


def situation(tables: Tables) -> Features:
    own, unseen = _own_and_unseen(tables)
    rows, seats = around(tables)
    others = rows, seats[:, 1:]
    playing = tables.held[others] != 0
    known, played = tables.known[others], tables.played[others] * playing
    beyond = thermometer(unseen)[:, None] >> 4 * tables.ceiling[others] + 4
    ranks = at_least(played, 1)
    numbers = [
        (1 - tables.declined[others] / RANKS) * playing[..., None],
        np.where(known > 0, bits(np.abs(known - 1)) / 28, 0),
        bits(beyond) * playing * _HALF,
        bits(thermometer(played) & _HIGH) * _THIRD,
        _stakes(tables),
    ]
    shown = ranks[:, 0] | ranks[:, 1] << 1 | ranks[:, 2] << 2 | at_least(known.sum(axis=1), 1) << 3
    masks = [thermometer(own), thermometer(unseen), shown]
    return _features(masks, [*_of_seats(tables), *_of_table(tables), *numbers])


def _beaters(cards: Array) -> Array:
    """By rank, then single, pair and triple: how many of these cards' sets are higher."""
    held = counts(cards)
    sets = np.stack([held, held >= 2, held >= 3], axis=1)
    higher = np.zeros_like(sets)
    for rank in range(RANKS - 1, 0, -1):
        higher[rank - 1] = higher[rank] + sets[rank]
    return higher


def _bands(beaters: Array) -> Array:
    """By band: the ranks that are strong in it."""
    lowest = (beaters[:, _BAND_SIZE] > _BAND_MOST).sum(axis=0, dtype=np.int8)
    return np.asarray(ONES & np.int64(-1) << 4 * lowest)


def _best_run(cards: Array) -> Array:
    """The straight, if any, that leaves the fewest plays, and of those the fewest singles."""
    best = np.zeros_like(cards)
    rows = np.flatnonzero(shapes.has_run(at_least(cards, 1)))
    if len(rows):
        ones, twos, threes = (at_least(cards[rows], count)[:, None] for count in (1, 2, 3))
        left = (ones & ~_RUNS) | twos
        pairs = (twos & ~_RUNS) | threes
        cost = 3 * (bits(left) + (_RUNS > 0)) + bits(left & ~pairs)
        best[rows] = _RUNS[np.where((ones & _RUNS) == _RUNS, cost, 99).argmin(axis=1)]
    return best


def _structure(cards: Array, suited: Array, bands: Array) -> tuple[Array, list[Array]]:
    """How a hand falls into plays: as a mask with three bits to a rank, and as numbers."""
    run = _best_run(cards)
    second = _best_run((cards - run) * (run > 0))
    ones, twos, threes, fours = (at_least(cards - run - second, count) for count in (1, 2, 3, 4))
    sets = np.stack([ones & ~twos, twos & ~threes, threes & ~fours])
    strong = bits(sets[_BAND_SIZE] & bands)
    runs = (run > 0).astype(np.int8) + (second > 0)
    plays = bits(ones).astype(np.int8) + runs
    uncontrolled = plays - strong[_UNBEATEN].sum(axis=0, dtype=np.int8) - bits(fours)
    numbers = [
        plays * _QUARTER,
        plays[:, None] <= np.arange(4),
        uncontrolled[:, None] <= np.arange(1, 4),
        bits(sets).T * _THIRD,
        strong.T * _HALF,
        bits(thermometer(cards) & 15 * bands[:5:2]).T * _HALF,
        bits(at_least(cards, 4)),
        runs,
        shapes.has_run(suited),
    ]
    return sets[0] | twos << 1 | (run | second) << 2, numbers


def choices(tables: Tables, rows: Array, moves: Array) -> Features:
    """For each move at its table: what it is, and what it leaves."""
    own, unseen = _own_and_unseen(tables)
    left, suited = spend(own[rows], tables.suited[rows, tables.turn[rows]], moves)
    beaters = _beaters(unseen)
    mask, numbers = _structure(left, suited, _bands(beaters)[:, rows])
    kind, height = shapes.KIND[moves], shapes.HEIGHT[moves]
    spent, is_set = at_least(shapes.CARDS[moves], 1), kind <= shapes.TRIPLE
    size = np.minimum(kind, shapes.TRIPLE)
    higher = beaters[height, size, rows]
    alike = mask & ONES
    alike = np.where(kind == shapes.SINGLE, alike, mask >> 1 & ONES) * is_set
    numbers += [
        _MOVES[moves],
        is_set * _LOGS[higher] * _HALF,
        is_set & (higher == 0),
        bits(spent & at_least(left, 1)) * _HALF,
        bits(alike & (spent - 1)) * _HALF,
        bits(alike & -spent) * _HALF,
    ]
    return _features([thermometer(left), mask | spent << 3], numbers)


def open_table(tables: Tables) -> Features:
    """A row for each seat of each table."""
    at = around(tables)
    held = tables.held[at]
    others = (held.sum(axis=1, keepdims=True) - held).ravel()
    _, numbers = _structure(held.ravel(), tables.suited[at].ravel(), _bands(_beaters(others)))
    pile = tables.pile[:, None]
    kind, cards = shapes.KIND[pile], thermometer(held)
    above = (cards >> 4 * shapes.HEIGHT[pile] + 4 + np.minimum(kind, shapes.TRIPLE)) & ONES
    answers = bits(above) * (kind <= shapes.TRIPLE)
    steps = shapes.CARDS[shapes.NEXT_STEP[pile]]
    by_seat = [answers > 0, answers * _QUARTER, (at_least(held, 1) & steps) == steps]
    numbers += [column.reshape(held.size, -1) for column in (*_of_seats(tables), *by_seat)]
    shared = _features([held], _of_table(tables)).numbers
    return _features([cards.ravel()], [*numbers, np.repeat(shared, len(SEATS), axis=0)])


def holdings(others: Array) -> Array:
    """A number for each of the other seats' ranks, and for how many of it that seat holds."""
    held = ((others[..., None] >> SHIFTS) & 7).reshape(*others.shape[:-1], -1)
    return np.asarray(np.arange(0, HOLDINGS, _COPIES) + held)
