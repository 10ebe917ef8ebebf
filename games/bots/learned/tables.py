"""Many hands in play at once, for training and roll-outs. A property test holds it to the rules.

It knows suits only as far as flushes need: each seat has at most one suit with a flush in it, and
spends that suit's cards last. A seat that a smaller table lacks is out from the start.
"""

from dataclasses import dataclass, fields
from typing import Final

import numpy as np

from games.rules.ruleset import MOST_SEATS

from . import shapes
from .packing import RANKS, Array, at_least, bits, holds, thermometer

NOBODY: Final = -1
SEATS: Final = np.arange(MOST_SEATS)


_SEATING: Final = np.array(
    [
        [
            order[np.argsort(~playing >> order & 1, kind="stable")]
            for playing in range(1 << MOST_SEATS)
        ]
        for order in (np.roll(SEATS, -start) for start in SEATS)
    ]
)
"""By first seat, then by a bit for each seat that is still in."""


@dataclass(slots=True)
class Tables:
    """Every array is by table; those marked are then by seat."""

    held: Array
    """By seat."""
    suited: Array
    """By seat: the ranks held in the suit that has a flush."""
    turn: Array
    teams: Array
    stepped: Array
    flushes: Array
    opening: Array
    """A card of the rank that the next play must contain, or 0."""
    receiver: Array
    """Whom the seat to move must give a card back to, or NOBODY."""
    pile: Array
    owner: Array
    passed: Array
    """By seat."""
    points: Array
    """By seat; NOBODY until it is out."""
    # The rest changes no rule. It is what the table remembers about each seat.
    played: Array
    known: Array
    """The card that the exchange is known to have put in this hand."""
    ceiling: Array
    """The highest rank that the exchange is known to have left in this hand."""
    declined: Array
    """By seat, then single, pair and triple: the lowest of an opponent's that it let pass."""
    stakes: Array
    """By seat: what it plays for (see `stakes.py`)."""

    @staticmethod
    def dealt(held: Array, suited: Array, turn: Array, **switches: Array) -> "Tables":
        size = len(held)
        return Tables(
            held=held,
            suited=suited * switches["flushes"][:, None],
            turn=turn,
            receiver=np.full(size, NOBODY),
            pile=np.full(size, shapes.PASS),
            owner=np.full(size, NOBODY),
            passed=np.zeros(held.shape, dtype=bool),
            points=np.where(held, NOBODY, 0),
            played=np.zeros_like(held),
            known=np.zeros_like(held),
            ceiling=np.full(held.shape, RANKS - 1, dtype=np.int8),
            declined=np.full((*held.shape, 3), RANKS, dtype=np.int8),
            **switches,
        )

    def __len__(self) -> int:
        return len(self.turn)

    def take(self, rows: Array) -> "Tables":
        """A copy of these tables."""
        return Tables(*(getattr(self, field.name)[rows] for field in fields(self)))

    @property
    def over(self) -> Array:
        return np.asarray(self.points.min(axis=1) >= 0)

    def taken(self) -> Array:
        """By table, seat and points: whether the seat has taken them."""
        return np.asarray(self.points[..., None] == SEATS)

    def seating(self, start: Array) -> Array:
        """By table: the seats in playing order from `start`, those that are out last."""
        playing = np.packbits(self.held != 0, axis=1, bitorder="little")[:, 0]
        return np.asarray(_SEATING[start % MOST_SEATS, playing])

    def pass_ends_round(self) -> Array:
        following = self.seating(self.turn + 1)[:, 0]
        return np.asarray((following == self.owner) | self.passed[np.arange(len(self)), following])

    def partner_has_won(self) -> Array:
        """Whether a pass would give the lead to the partner, whose play is on the pile."""
        partner = self.teams & (self.owner == self.turn ^ 2)
        still_in = self.held[np.arange(len(self)), self.owner] != 0
        return np.asarray(partner & still_in & self.pass_ends_round())

    def legal(self) -> Array:
        """By table and shape: whether the seat to move may make it."""
        rows = np.arange(len(self))
        cards, suited = self.held[rows, self.turn], self.suited[rows, self.turn]
        giving = self.receiver != NOBODY
        legal = shapes.ANSWERS[self.stepped.astype(int), self.pile]
        if giving.any():
            highest = np.maximum(7, bits((cards & -cards) - 1)[giving] // 4)
            legal[giving] = False
            legal[giving, shapes.GIVE :] = np.arange(RANKS) <= highest[:, None]
        legal &= holds(cards[:, None], shapes.CARDS)
        runs = shapes.CARDS[shapes.FLUSHES]
        with_flush = np.flatnonzero(suited)
        allowed = legal[np.ix_(with_flush, shapes.FLUSHES)]
        legal[:, shapes.FLUSHES] = False
        if len(with_flush):
            suit = suited[with_flush, None]
            legal[np.ix_(with_flush, shapes.FLUSHES)] = allowed & ((suit & runs) == runs)
            # A run that can only be made in the one suit is no straight.
            alone = suit & ~at_least(cards[with_flush, None], 2)
            legal[np.ix_(with_flush, shapes.STRAIGHTS)] &= (alone & runs) != runs
        if self.opening.any():
            opens = self.opening != 0
            legal[opens] &= (shapes.CARDS & 7 * self.opening[opens, None]) > 0
        return np.asarray(legal)

    def step(self, moves: Array) -> None:
        """Make one legal move at every table."""
        rows, seat = np.arange(len(self)), self.turn
        cards = shapes.CARDS[moves]
        plays, passes, gives = moves < shapes.PASS, moves == shapes.PASS, moves > shapes.PASS
        round_ends = passes & self.pass_ends_round()
        left, suited = spend(self.held[rows, seat], self.suited[rows, seat], moves)
        self.held[rows, seat], self.suited[rows, seat] = left, suited
        self.played[rows, seat] += cards * plays
        self.known[rows, seat] &= ~at_least(cards, 1)
        if gives.any():
            self._hand_over(np.flatnonzero(gives), cards[gives])
        self._note_passes(np.flatnonzero(passes))

        self.passed[plays] = False
        self.pile = np.where(plays, moves, self.pile)
        self.owner = np.where(plays, seat, self.owner)
        self._place(np.flatnonzero(left == 0))
        following = self.seating(np.where(round_ends, self.owner, seat + 1))[:, 0]
        self.turn = np.where(gives, self.receiver, following)
        self.pile[round_ends], self.owner[round_ends] = shapes.PASS, NOBODY
        self.passed[round_ends] = False
        self.receiver[:], self.opening[:] = NOBODY, 0

    def _hand_over(self, rows: Array, cards: Array) -> None:
        self.held[rows, self.receiver[rows]] += cards
        self.known[rows, self.receiver[rows]] = cards

    def _note_passes(self, rows: Array) -> None:
        self.passed[rows, self.turn[rows]] = True
        to_partner = self.teams[rows] & (self.owner[rows] == self.turn[rows] ^ 2)
        rows = rows[(shapes.KIND[self.pile[rows]] <= shapes.TRIPLE) & ~to_partner]
        at = rows, self.turn[rows], shapes.KIND[self.pile[rows]]
        self.declined[at] = np.minimum(self.declined[at], shapes.HEIGHT[self.pile[rows]])

    def _place(self, rows: Array) -> None:
        if len(rows):
            still_in = (self.points[rows] == NOBODY).sum(axis=1)
            self.points[rows, self.turn[rows]] = still_in - 1
            ended = rows[still_in == 2]
            self.points[ended] = np.maximum(self.points[ended], 0)

    def sizes(self) -> Array:
        return bits(thermometer(self.held))


def spend(cards: Array, suited: Array, moves: Array) -> tuple[Array, Array]:
    """What a move leaves of a seat's cards, and of its suit with a flush."""
    spent = shapes.CARDS[moves]
    left = cards - spent
    return left, (suited - spent * (shapes.KIND[moves] == shapes.FLUSH)) & at_least(left, 1)
