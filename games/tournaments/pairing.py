"""Who sits with whom in a round: like scores together, and nobody met twice if it can be helped."""

import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Final, NamedTuple

import rustworkx

from games.rules.ruleset import MOST_SEATS

FEWEST_SEATS: Final = 3
_NEAR: Final = 6
"""Tables further apart than this swap nobody."""
_TRIES: Final = 60_000
"""Swaps weighed before repeats are accepted: about a tenth of a second."""

_Costs = list[list[int]]


class Competitor(NamedTuple):
    key: int
    score: int
    met: Mapping[int, int]
    """How often, by key."""
    bot_tables: int


class Drawn(NamedTuple):
    keys: list[int]
    """By side. Bots have the sides that are left."""
    seats: int


def draw(
    field: Sequence[Competitor], chance: random.Random, *, pairs: bool, full: bool
) -> list[Drawn]:
    """The tables of two or more competitors, the leaders' first. With `full`, each has four seats.

    Equal scores are ordered by lot, and so is all of a first round.
    """
    ranked = sorted(chance.sample(field, len(field)), key=lambda one: -one.score)
    costs = _costs(ranked)
    groups = _match(ranked, costs) if pairs else _Search(ranked, costs, full=full).best(chance)
    groups.sort(key=lambda group: sum(group) / len(group))
    return [
        Drawn(
            [ranked[rank].key for rank in chance.sample(group, len(group))],
            MOST_SEATS if pairs else _seats(len(group), full=full),
        )
        for group in groups
    ]


def sizes(people: int) -> list[int]:
    """As many tables of four as can be, and the rest as level as can be.

    >>> sizes(13), sizes(5)
    ([4, 3, 3, 3], [3, 2])
    """
    tables = -(-people // MOST_SEATS)
    return [(people + number) // tables for number in reversed(range(tables))]


def _seats(people: int, *, full: bool) -> int:
    return MOST_SEATS if full else max(people, FEWEST_SEATS)


def _costs(ranked: Sequence[Competitor]) -> _Costs:
    """Of seating two together. One repeat outweighs any differences between scores."""
    repeat = _repeat_cost(ranked)
    return [
        [(a.score - b.score) ** 2 + repeat * a.met.get(b.key, 0) ** 2 for b in ranked]
        for a in ranked
    ]


def _repeat_cost(ranked: Sequence[Competitor]) -> int:
    return 2 * len(ranked) * (ranked[0].score - ranked[-1].score) ** 2 + 1


def _match(ranked: Sequence[Competitor], costs: _Costs) -> list[list[int]]:
    """The cheapest matching. An odd pair meets bots, which stand in the field as its last."""
    count = len(ranked)
    edges = [(a, b, costs[a][b]) for a, b in combinations(range(count), 2)]
    if count % 2:
        fewest, lowest = min(one.bot_tables for one in ranked), ranked[-1].score
        due = (rank for rank, one in enumerate(ranked) if one.bot_tables == fewest)
        edges += [(rank, count, (ranked[rank].score - lowest) ** 2) for rank in due]
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.extend_from_weighted_edge_list(edges)
    dearest = max(cost for _, _, cost in edges) + 1
    found = rustworkx.max_weight_matching(
        graph, max_cardinality=True, weight_fn=lambda cost: dearest - cost
    )
    return [[rank for rank in pair if rank < count] for pair in sorted(found)]


class _Search:
    """A matching seats two at a table, so tables of three and four are found by swapping people.

    It begins in the order of the scores, with those who have had fewest bot tables at such tables.
    """

    def __init__(self, ranked: Sequence[Competitor], costs: _Costs, *, full: bool) -> None:
        self._ranked, self._costs, self._tries = ranked, costs, 0
        counts = sizes(len(ranked))
        self._has_bots = [count < _seats(count, full=full) for count in counts]
        beside_bots = sum(n for n, bots in zip(counts, self._has_bots, strict=True) if bots)
        due = sorted(range(len(ranked)), key=lambda rank: (ranked[rank].bot_tables, -rank))
        order = iter([*sorted(due[beside_bots:]), *sorted(due[:beside_bots])])
        self._tables = [list(islice(order, count)) for count in counts]

    def best(self, chance: random.Random) -> list[list[int]]:
        best, repeat = self._improved(), _repeat_cost(self._ranked)
        while best[0] >= repeat and self._tries < _TRIES and (swaps := list(self._swaps())):
            self._tables = [list(table) for table in best[1]]
            self._tries += len(swaps)
            for swap in chance.choices(swaps, k=3):
                if self._is_fair(*swap):
                    self._swap(*swap)
            # A tie goes to the newer, which lets the search drift.
            best = min(self._improved(), best, key=lambda found: found[0])
        return best[1]

    def _improved(self) -> tuple[int, list[list[int]]]:
        """Swap until no swap helps. Returns the cost, and the tables."""
        improving = True
        while improving:
            improving = False
            for swap in self._swaps():
                self._tries += 1
                if self._gain(*swap) > 0 and self._is_fair(*swap):
                    self._swap(*swap)
                    improving = True
        met = (pair for table in self._tables for pair in combinations(table, 2))
        return sum(self._costs[a][b] for a, b in met), self._tables

    def _swaps(self) -> Iterator[tuple[int, int, int, int]]:
        """A table and a chair at it, and another two."""
        tables = self._tables
        for one, table in enumerate(tables):
            for other in range(one + 1, min(one + 1 + _NEAR, len(tables))):
                for chair in range(len(table)):
                    for other_chair in range(len(tables[other])):
                        yield one, chair, other, other_chair

    def _gain(self, one: int, chair: int, other: int, other_chair: int) -> int:
        here, there = self._tables[one], self._tables[other]
        a, b = self._costs[here[chair]], self._costs[there[other_chair]]
        gain = 2 * a[there[other_chair]]  # The sums count the two as meeting each other.
        for rank in here:
            gain += a[rank] - b[rank]
        for rank in there:
            gain += b[rank] - a[rank]
        return gain

    def _is_fair(self, one: int, chair: int, other: int, other_chair: int) -> bool:
        a, b = (self._ranked[self._tables[t][c]] for t, c in ((one, chair), (other, other_chair)))
        return self._has_bots[one] == self._has_bots[other] or a.bot_tables == b.bot_tables

    def _swap(self, one: int, chair: int, other: int, other_chair: int) -> None:
        here, there = self._tables[one], self._tables[other]
        here[chair], there[other_chair] = there[other_chair], here[chair]
