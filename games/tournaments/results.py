"""How a scored round went, hand by hand: at each table, and in duplicate across the tables."""

from typing import NamedTuple

from games.rules import Card, DealProof
from games.tournaments import scoring
from games.tournaments.models import Round, Table, TableGame
from games.tournaments.rounds import scores_of
from games.tournaments.standings import Field, Sat
from games.tournaments.tables import hands_of


class Verdict(NamedTuple):
    """One side's duplicate hand, beside the others who held its cards."""

    number: int
    places: tuple[int, ...] | None
    tenths: int
    missed: bool
    others: int
    usual: tuple[int, ...] | None
    """The places of more than half of the others."""
    unanimous: bool
    comparison: scoring.Comparison | None

    @property
    def points(self) -> float:
        return self.tenths / 10


class Holder(NamedTuple):
    table: int
    names: tuple[str, ...] | None
    """None for bots."""
    own: bool
    places: tuple[int, ...] | None
    points: float
    stand_in: bool
    game_id: str


class Holding(NamedTuple):
    """One side's cards in one hand, and all who held them."""

    cards: list[tuple[Card, ...]]
    """By seat."""
    holders: list[Holder]
    verdict: Verdict | None
    """The viewer's, if they were among them."""


class Line(NamedTuple):
    names: tuple[str, ...] | None
    own: bool
    by_hand: list[float]
    points: float
    stand_in: bool


class Sheet(NamedTuple):
    table: int
    lines: list[Line]
    game_id: str


def verdict_of(
    number: int, hand: scoring.Hand, side: scoring.Side, field: scoring.Field
) -> Verdict:
    own, others = hand.places(side), scoring.others_in(field, hand, side)
    usual, count = next(iter(others.most_common(1)), (None, 0))
    return Verdict(
        number=number,
        places=own,
        tenths=scoring.duplicate(hand, side, field),
        missed=not any(hand.played[seat] for seat in side),
        others=others.total(),
        usual=usual if 2 * count > others.total() else None,
        unanimous=len(others) == 1,
        comparison=scoring.compare(own, others) if own else None,
    )


class Results:
    def __init__(self, round_: Round, tables: list[Table], field: Field) -> None:
        self._round, self._tables, self._field = round_, tables, field
        self._hands = {table.pk: hands_of(table) for table in tables}
        played = list(self._hands.values())
        self._fields = scoring.fields_of(played, field.rules.sides, len(round_.secrets))

    def seat_of(self, entry_id: int | None) -> Sat | None:
        own = self._field.sat.get(entry_id or 0, ())
        return next((one for one in own if one.round == self._round.number), None)

    def verdicts(self, entry_id: int | None) -> tuple[Verdict, ...]:
        """None outside duplicate."""
        if (sat := self.seat_of(entry_id)) is None:
            return ()
        side, hands = self._field.rules.sides[sat.side], self._hands[sat.table_id]
        return tuple(
            verdict_of(n + 1, hands[n], side, self._fields[n, side])
            for n in range(len(self._round.secrets))
        )

    def _games(self) -> dict[int, list[str]]:
        games: dict[int, list[str]] = {table.pk: [] for table in self._tables}
        links = TableGame.objects.filter(table__round=self._round)
        for table_id, public_id in links.values_list("table", "game__public_id"):
            games[table_id].append(public_id)
        return games

    def _entry_at(self, table: Table, side: int) -> int | None:
        return next((s.entry_id for s in self._field.tables[table.pk] if s.side == side), None)

    def sheets(self, viewer: int | None) -> list[Sheet]:
        """The viewer's table first. They are known by their entry."""
        scores, games = scores_of(self._round, self._tables), self._games()

        def line(table: Table, side: int, score: scoring.Score) -> Line:
            entry = self._entry_at(table, side)
            return Line(
                None if entry is None else self._field.names(entry),
                entry is not None and entry == viewer,
                [tenths / 10 for tenths in score.by_hand],
                sum(score.by_hand) / 10,
                entry is not None and score.missed > 0,
            )

        sheets = [
            Sheet(
                table.number,
                sorted(
                    (line(table, *scored) for scored in enumerate(scores[table.pk])),
                    key=lambda one: (one.names is None, -one.points),
                ),
                next(iter(games[table.pk]), ""),
            )
            for table in self._tables
        ]
        return sorted(sheets, key=lambda sheet: not any(one.own for one in sheet.lines))

    def holdings(self, number: int, viewer: int | None) -> list[Holding]:
        """Of the duplicate hand with this number, the viewer's cards first."""
        assert self._round.ended_at is not None
        index, games = number - 1, self._games()
        deal = DealProof(secret=self._round.secrets[index]).deal(1)

        def holder(table: Table, side_number: int, side: scoring.Side) -> Holder:
            hand, entry = self._hands[table.pk][index], self._entry_at(table, side_number)
            return Holder(
                table.number,
                None if entry is None else self._field.names(entry),
                entry is not None and entry == viewer,
                hand.places(side),
                scoring.duplicate(hand, side, self._fields[index, side]) / 10,
                entry is not None and not all(hand.played[seat] for seat in side),
                next(iter(games[table.pk][index:]), ""),
            )

        holdings = []
        for side_number, side in enumerate(self._field.rules.sides):
            holders = [holder(table, side_number, side) for table in self._tables]
            holders.sort(key=lambda one: (one.places is None, sum(one.places or ())))
            own = self.verdicts(viewer)[index] if any(one.own for one in holders) else None
            holdings.append(Holding([deal[seat] for seat in side], holders, own))
        return sorted(holdings, key=lambda one: one.verdict is None)
