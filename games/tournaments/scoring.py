"""What hands are worth, and the order of the standings. Points are whole tenths, as shown."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Final, NamedTuple

TOP: Final = 30
"""One person's most from one hand, at a table of any size."""
PAR: Final = TOP // 2

Side = tuple[int, ...]
"""Its seats."""


class Hand(NamedTuple):
    """At one table."""

    out: Sequence[int]
    """The seats that have a place, the first place first. Fewer than all if it was stopped."""
    played: Sequence[bool]
    """By seat: its person played it. Other seats earn nothing."""

    def places(self, side: Side) -> tuple[int, ...] | None:
        """From 0, the better first. None unless each of its seats has one."""
        if not set(side) <= set(self.out):
            return None
        return tuple(sorted(map(self.out.index, side)))


Field = Counter[tuple[int, ...]]
"""How many sides came in these places with one side's cards."""


def field_of(hands: Iterable[Hand], side: Side) -> Field:
    return Counter(filter(None, (hand.places(side) for hand in hands)))


def fields_of(
    tables: Sequence[Sequence[Hand]], sides: Sequence[Side], hands: int
) -> dict[tuple[int, Side], Field]:
    """Given each table's duplicate hands, the fields by a hand's index and a side."""
    return {
        (number, side): field_of((played[number] for played in tables), side)
        for number in range(hands)
        for side in sides
    }


def plain(hand: Hand, side: Side) -> int:
    """From the top down to nothing in even steps. Seats without a place share those left."""
    seats = len(hand.played)

    def worth(seat: int) -> int:
        places = [hand.out.index(seat)] if seat in hand.out else range(len(hand.out), seats)
        ahead_of = sum(seats - 1 - place for place in places)
        return round(Fraction(TOP * ahead_of, (seats - 1) * len(places)))

    return sum(worth(seat) for seat in side if hand.played[seat])


class Comparison(NamedTuple):
    """With the others who held the same cards."""

    ahead_of: int
    level: int
    behind: int


def compare(own: Sequence[int], others: Field) -> Comparison:
    ahead_of = sum(count for places, count in others.items() if sum(places) > sum(own))
    behind = sum(count for places, count in others.items() if sum(places) < sum(own))
    return Comparison(ahead_of, others.total() - ahead_of - behind, behind)


def others_in(field: Field, hand: Hand, side: Side) -> Field:
    return field - field_of([hand], side)


def duplicate(hand: Hand, side: Side, field: Field) -> int:
    """The share of the others that it did better than, a tie being half.

    Without a place it gets par, or the nearest to that which the places left could have given. With
    nobody to compare with, it gets its plain points.
    """
    if not (others := others_in(field, hand, side)):
        return plain(hand, side)
    known = [hand.out.index(seat) for seat in side if seat in hand.out]
    left, open_seats = range(len(hand.out), len(hand.played)), len(side) - len(known)

    def worth(places: Sequence[int]) -> int:
        ahead_of, level, _ = compare([*known, *places[:open_seats]], others)
        return round(Fraction(PAR * (2 * ahead_of + level), others.total()))

    people = sum(hand.played[seat] for seat in side)
    return people * max(worth(left[::-1]), min(PAR, worth(left)))


class Score(NamedTuple):
    """A side's in one round."""

    by_hand: list[int]
    firsts: int
    missed: int


def score_round(
    tables: Sequence[tuple[Sequence[Side], Sequence[Hand]]], *, is_duplicate: bool
) -> list[list[Score]]:
    """Given each table's sides and hands, the scores by table and side."""
    played = [hands for _, hands in tables]
    fields = fields_of(played, tables[0][0], len(played[0])) if is_duplicate else {}

    def score(side: Side, hands: Sequence[Hand]) -> Score:
        if is_duplicate:
            points = [duplicate(hand, side, fields[n, side]) for n, hand in enumerate(hands)]
            won = sum(tenths > PAR * len(side) for tenths in points)  # A first place may be luck.
        else:
            points = [plain(hand, side) for hand in hands]
            won = sum(seat in side and hand.played[seat] for hand in hands for seat in hand.out[:1])
        return Score(points, won, sum(not hand.played[seat] for hand in hands for seat in side))

    return [[score(side, hands) for side in sides] for sides, hands in tables]


class Played(NamedTuple):
    """An entry's part in one scored round."""

    tenths: int
    firsts: int
    opponents: Sequence[int | None]
    """Their keys, and None for bots. Empty if stand-ins played all of it."""


class Total(NamedTuple):
    """In the order in which they decide."""

    tenths: int
    opposition: int
    firsts: int


def totals(records: Mapping[int, Mapping[int, Played]], rounds: int, par: int) -> dict[int, Total]:
    """Given each entry's rounds by their numbers, and an average entry's points for one.

    Opposition is the mean, over all rounds, of the opponents' points. Par stands in for the round
    of the meeting, so that a table's size makes no difference, and for what they missed, which is
    nobody else's fault. A bot has par throughout, and a missed round had opponents without points.
    """

    def strength(key: int | None, met_in: int) -> int:
        own = records[key].items() if key else ()
        others = (one for number, one in own if number != met_in and one.opponents)
        return par * rounds + sum(one.tenths - par for one in others)

    def total(own: Mapping[int, Played]) -> Total:
        opposition = sum(
            Fraction(strength(key, number), len(one.opponents))
            for number, one in own.items()
            for key in one.opponents
        )
        return Total(
            sum(one.tenths for one in own.values()),
            round(opposition / rounds) if rounds else 0,
            sum(one.firsts for one in own.values()),
        )

    return {key: total(own) for key, own in records.items()}
