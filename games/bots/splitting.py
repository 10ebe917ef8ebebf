"""Splitting cards into the plays that are worth most together."""

from collections.abc import Callable, Iterable, Sequence
from typing import Final, NamedTuple

from games.rules import Card, Combination, Kind, Rank, Rules, legal_plays
from games.rules.combinations import KIND_BY_SIZE

from .odds import Shape

# Cards are counted by rank in one integer, four bits a rank. The top bit of each four is a guard
# that a subtraction borrows only when that rank runs short.
_GUARDS: Final = sum(8 << 4 * rank for rank in Rank)


class Split(NamedTuple):
    worth: float = 0.0
    plays: tuple[Shape, ...] = ()

    def plus(self, other: "Split") -> "Split":
        return Split(self.worth + other.worth, self.plays + other.plays)


def shape_of(play: Combination) -> Shape:
    return Shape(play.kind, play.height, len(play.cards))


class Splitter:
    """Finds the best split of a seat's cards, and of whatever a move would leave of them."""

    def __init__(
        self, cards: Sequence[Card], rules: Rules, worth: Callable[[Shape], float]
    ) -> None:
        self._cards = frozenset(cards)
        self._worth = worth
        self._flushes: list[tuple[frozenset[Card], Split]] = []
        self._straights: dict[int, Split] = {}
        self._by_counts = {0: Split()}
        self._sets: dict[tuple[int, int], Split] = {}
        for play in legal_plays(cards, None, rules):
            if play.kind is Kind.FLUSH:
                self._flushes.append((frozenset(play.cards), self._alone(shape_of(play))))
            elif play.kind is Kind.STRAIGHT and (need := _count(play.cards)) not in self._straights:
                self._straights[need] = self._alone(shape_of(play))

    def without(self, cards: Iterable[Card] = ()) -> Split:
        return self._split(self._cards.difference(cards))

    def _alone(self, shape: Shape) -> Split:
        return Split(self._worth(shape), (shape,))

    def _split(self, cards: frozenset[Card]) -> Split:
        """Only flushes depend on suits, so they are taken out first."""
        best = self._split_counts(_count(cards))
        for flush, split in self._flushes:
            if flush <= cards:
                best = max(best, split.plus(self._split(cards - flush)))
        return best

    def _split_counts(self, counts: int) -> Split:
        if (best := self._by_counts.get(counts)) is not None:
            return best
        lowest = ((counts & -counts).bit_length() - 1) // 4
        copies = counts >> 4 * lowest & 7
        best = self._split_set(lowest, copies).plus(
            self._split_counts(counts - (copies << 4 * lowest))
        )
        for need, split in self._straights.items():
            if need >> 4 * lowest & 1 and ((counts | _GUARDS) - need) & _GUARDS == _GUARDS:
                best = max(best, split.plus(self._split_counts(counts - need)))
        self._by_counts[counts] = best
        return best

    def _split_set(self, rank: int, copies: int) -> Split:
        """High cards of one rank can be worth more apart: each may win a round."""
        if (rank, copies) not in self._sets:
            best = self._alone(Shape(KIND_BY_SIZE[copies], rank, copies))
            if 1 < copies < 4:
                best = max(best, self._split_set(rank, 1).plus(self._split_set(rank, copies - 1)))
            self._sets[rank, copies] = best
        return self._sets[rank, copies]


def _count(cards: Iterable[Card]) -> int:
    return sum([1 << 4 * card.rank for card in cards])
