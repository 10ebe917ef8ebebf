"""The standings, which are a query over the rounds that have been scored."""

from collections import Counter, defaultdict
from typing import Final, NamedTuple

from games.ratings.standings import Row, places
from games.tournaments import scoring
from games.tournaments.models import Seating, Tournament
from games.tournaments.scoring import Played, Total

PODIUM: Final = 3


class Person(NamedTuple):
    player_id: int
    name: str
    entry_id: int | None
    left: bool
    removed: bool


class Sat(NamedTuple):
    round: int
    table_id: int
    seats: int
    entry_id: int
    side: int
    tenths: int | None
    firsts: int
    missed: int


class Standing(NamedTuple):
    place: int
    entry_id: int
    names: tuple[str, ...]
    total: Total
    by_round: tuple[int | None, ...]
    """None where it was not seated."""
    gone: bool

    @property
    def row(self) -> Row:
        points, opposition, firsts = self.total
        figures = (points / 10, opposition / 10, firsts)
        return Row(self.place, self.entry_id, self.names, *figures, gone=self.gone)

    @property
    def is_on_podium(self) -> bool:
        return self.place <= PODIUM and self.total.tenths > 0


class Field:
    """Everyone in a tournament, and wherever they have sat. It takes two queries."""

    def __init__(self, tournament: Tournament) -> None:
        self.rules, self.entry_size = tournament.rules, tournament.entry_size
        rows = tournament.entrants.order_by("pk").values_list(
            "player", "player__name", "entry", "left_at", "removed"
        )
        self.people = {row[0]: Person(*row[:3], row[3] is not None, row[4]) for row in rows}
        self.entries: defaultdict[int, list[Person]] = defaultdict(list)
        """Without those who were removed."""
        for person in self.people.values():
            if person.entry_id and not person.removed:
                self.entries[person.entry_id].append(person)
        seatings = Seating.objects.filter(round__tournament=tournament).order_by("table", "side")
        self.tables: defaultdict[int, list[Sat]] = defaultdict(list)
        self.sat: defaultdict[int, list[Sat]] = defaultdict(list)
        for row in seatings.values_list(
            "round__number", "table", "table__seats", "entry", "side", "tenths", "firsts", "missed"
        ):
            one = Sat(*row)
            self.tables[one.table_id].append(one)
            self.sat[one.entry_id].append(one)

    def names(self, entry_id: int) -> tuple[str, ...]:
        return tuple(person.name for person in self.entries.get(entry_id, ()))

    def is_formed(self, entry_id: int) -> bool:
        """A pair that has once been seated stays one, whoever goes."""
        return entry_id in self.sat or len(self.entries.get(entry_id, ())) == self.entry_size

    def ready(self) -> list[int]:
        """The entries that the next round would seat."""
        staying = (key for key, some in self.entries.items() if not all(one.left for one in some))
        return list(filter(self.is_formed, staying))

    def opponents(self, one: Sat) -> list[int | None]:
        """None for each side that bots had."""
        others = [other.entry_id for other in self.tables[one.table_id] if other != one]
        return [*others, *[None] * (one.seats // self.entry_size - 1 - len(others))]

    def met(self, entry_id: int) -> Counter[int]:
        faced = (key for one in self.sat.get(entry_id, ()) for key in self.opponents(one))
        return Counter(filter(None, faced))

    def bot_tables(self, entry_id: int) -> int:
        return sum(None in self.opponents(one) for one in self.sat.get(entry_id, ()))

    def standings(self) -> tuple[Standing, ...]:
        """Whoever was removed still counts as an opponent, and has no line."""
        scored = {
            key: {one.round: one for one in self.sat.get(key, ()) if one.tenths is not None}
            for key in {*self.sat, *filter(self.is_formed, self.entries)}
        }
        rounds = max((number for some in scored.values() for number in some), default=0)
        seat_hands = self.rules.hands * self.entry_size
        records = {
            key: {
                number: Played(
                    one.tenths or 0,
                    one.firsts,
                    self.opponents(one) if one.missed < seat_hands else (),
                )
                for number, one in some.items()
            }
            for key, some in scored.items()
        }
        totals = scoring.totals(records, rounds, scoring.PAR * seat_hands)
        listed = sorted(filter(self.entries.__contains__, totals))
        listed.sort(key=totals.__getitem__, reverse=True)
        return tuple(
            Standing(
                place,
                key,
                self.names(key),
                totals[key],
                tuple(
                    scored[key][n].tenths if n in scored[key] else None
                    for n in range(1, rounds + 1)
                ),
                gone=all(person.left for person in self.entries[key]),
            )
            for key, place in zip(listed, places(totals[key] for key in listed), strict=True)
        )
