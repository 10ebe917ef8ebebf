"""The chance that a play stands, judged from the cards seen and the passes made."""

from functools import cache
from math import comb, prod
from typing import Final, NamedTuple

from games.rules import DECK, Action, Kind, Rank, View
from games.rules.combinations import LINE, run_ranks

_DOUBT: Final = 0.35
"""How much of a threat is left in a seat that passed on a lower play: it may have held back."""

_FLUSH_STANDS: Final = 0.99


class Shape(NamedTuple):
    """A combination without its suits."""

    kind: Kind
    height: int
    size: int


class Odds:
    """Takes the unseen cards to be spread at random, and assumes no style of play."""

    def __init__(self, view: View) -> None:
        assert view.seat is not None
        self._stepped = view.rules.stepped_straights
        friends = (view.seat, view.rules.partner(view.seat))
        self.opponents = {
            seat: count for seat, count in enumerate(view.counts) if count and seat not in friends
        }
        """How many cards each opponent holds who is still in."""
        self._unseen = [4] * Rank.BLACK_JOKER + [1, 1]
        self._passed_on: dict[tuple[int, int], int] = {}
        self._read(view)
        self._total = sum(self._unseen)
        self._stands: dict[Shape, float] = {}
        self._unbombed = self._no_set(4, above=-1)

    def higher(self, rank: int) -> int:
        """How many unseen cards outrank this one."""
        return sum(self._unseen[rank + 1 :])

    def standing(self, rank: int) -> float:
        """The share of the unseen cards that this rank beats."""
        return sum(self._unseen[:rank]) / self._total

    def stands(self, shape: Shape) -> float:
        """The chance that no opponent can beat this, if it is played now."""
        if shape not in self._stands:
            self._stands[shape] = self._estimate(shape)
        return self._stands[shape]

    def _read(self, view: View) -> None:
        for card in view.cards:
            self._unseen[card.rank] -= 1
        pile, owner = DECK[:0], None
        for seat, action, cards in view.moves:
            if action is Action.PLAY:
                pile, owner = cards, seat
                for card in cards:
                    self._unseen[card.rank] -= 1
            # A pass on a partner's play says nothing about the cards behind it.
            elif action is Action.PASS and owner != view.rules.partner(seat):
                key = (seat, len(pile))
                self._passed_on[key] = min(pile[-1].rank, self._passed_on.get(key, Rank.RED_JOKER))

    def _estimate(self, shape: Shape) -> float:
        match shape.kind:
            case Kind.FLUSH:
                return _FLUSH_STANDS
            case Kind.BOMB:
                return _FLUSH_STANDS * self._no_set(4, shape.height)
            case Kind.STRAIGHT:
                return self._unbombed * self._no_straight(shape)
            case Kind.SINGLE:
                against = sum(self.opponents.values())
                beaten = _at_least(1, self.higher(shape.height), against, self._total)
                return self._unbombed * (1 - beaten)
            case _:
                return self._unbombed * self._no_set(shape.size, shape.height)

    def _no_set(self, size: int, above: int) -> float:
        chance = 1.0
        ranks = [(r, n) for r, n in enumerate(self._unseen) if r > above and n >= size]
        for seat, held in self.opponents.items():
            passed_on = self._passed_on.get((seat, size), Rank.RED_JOKER)
            for rank, copies in ranks:
                threat = _at_least(size, copies, held, self._total)
                chance *= 1 - (threat * _DOUBT if rank > passed_on else threat)
        return chance

    def _no_straight(self, shape: Shape) -> float:
        tops = range(shape.height + 1, len(LINE))
        return prod(
            1 - prod(_at_least(1, self._unseen[r], held, self._total) for r in run_ranks(top, size))
            for top in (tops[:1] if self._stepped else tops)
            for held in self.opponents.values()
            if held >= (size := shape.size)
        )


@cache
def _at_least(wanted: int, copies: int, held: int, total: int) -> float:
    """The chance that `held` cards out of `total` include `wanted` of `copies` given ones."""
    fewer = sum(
        comb(copies, drawn) * comb(total - copies, held - drawn)
        for drawn in range(min(wanted, held + 1))
    )
    return 1 - fewer / comb(total, held)
