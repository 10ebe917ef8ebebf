"""What must be true of tournaments after any fault. Points are worked out anew from the logs."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from django.db import transaction

from games.play import log
from games.play.models import Ending, Game
from games.rooms import api as rooms
from games.rooms.models import Room
from games.rules import replay
from games.tournaments.models import (
    DUPLICATE,
    TOURNAMENT,
    Close,
    Round,
    Table,
    TableGame,
    Tournament,
)

from .audit import require

_Places = list[tuple[int, ...]]
"""Of one table: for each hand, the seats in the order in which they went out."""


@transaction.atomic
def check(passed: set[str], *, finished: bool = False) -> None:
    """`passed` collects those that have ended, which are read again only once all `finished`.

    It takes everyone to have played all their hands, as the audit of moves shows.
    """
    rooms.hold()  # No tournament takes a step meanwhile.
    _check_for_orphans()
    for tournament in Tournament.objects.exclude(code__in=() if finished else passed):
        rounds = list(tournament.rounds.order_by("number"))
        numbers = [one.number for one in rounds]
        in_order = numbers == list(range(1, tournament.round_count + 1))[: len(rounds)]
        require(in_order, f"{tournament} has the rounds {numbers}")
        for round_ in rounds:
            require(round_ == rounds[-1] or round_.scored, f"{tournament} left {round_} unscored")
            _check_round(round_, f"{round_} of {tournament}")
        played = sum(one.scored for one in rounds) == tournament.round_count
        ending = Close.PLAYED if played else ""
        require(tournament.ending == ending, f"{tournament} has the ending '{tournament.ending}'")
        require(played or not finished, f"{tournament} did not finish")
        if played:
            passed.add(tournament.code)


def _check_for_orphans() -> None:
    kinds = (TOURNAMENT.kind, DUPLICATE.kind)
    tabled = Table.objects.exclude(room=None)
    stray = Room.objects.filter(kind__in=kinds).exclude(pk__in=tabled.values("room"))
    require(not stray, f"rooms without a table: {list(stray)}")
    games = Game.objects.filter(kind__in=kinds).exclude(pk__in=TableGame.objects.values("game"))
    games = games.exclude(pk__in=tabled.exclude(room__game=None).values("room__game"))
    require(not games, f"games without a table: {list(games)}")


def _check_round(round_: Round, name: str) -> None:
    tournament, tables = round_.tournament, list(round_.tables.select_related("room"))
    seated = Counter(round_.seatings.filter(table__in=tables).values_list("entry", flat=True))
    entries = Counter(tournament.entries.values_list("pk", flat=True))
    require(seated == entries, f"not everyone is seated once in {name}")
    games = {table: _games_of(table, f"{table} in {name}") for table in tables}
    sealed = tournament.duplicate and not round_.ended_at
    for game in (game for some in games.values() for game in some):
        wrong = "open too soon" if sealed else "still sealed"
        require((game.reveal_at is not None) == sealed, f"{game} in {name} is {wrong}")
    if tournament.duplicate:
        deals = {(n, str(g.hands.get().deal)) for s in games.values() for n, g in enumerate(s)}
        alike = len(deals) == len(dict(deals)) == len({deal for _, deal in deals})
        require(alike, f"the tables of {name} did not have one deal for each hand")
    stored = round_.seatings.values_list("table", "side", "tenths", "firsts", "missed")
    if round_.ended_at is None:
        require(not stored.exclude(tenths=None), f"{name} has points before its end")
        return
    require(round_.scored and all(one.finished_at for one in tables), f"{name} was cut short")
    places = {table.pk: _places_in(some) for table, some in games.items()}
    for table_id, side, *score in stored:
        seats = (side, side + 2) if tournament.rules.teams else (side,)
        own = places[table_id]
        others = [v for key, v in places.items() if key != table_id and tournament.duplicate]
        points = _tenths(seats, own, others)
        above_par = sum(tenths > 15 * len(seats) for tenths in points)
        won = above_par if tournament.duplicate else sum(hand[0] in seats for hand in own)
        due = [sum(points), won, 0]
        require(score == due, f"a side in {name} has the score {score}, and its logs give {due}")


def _games_of(table: Table, name: str) -> list[Game]:
    tournament, room = table.round.tournament, table.room
    keys = {*table.games.values_list("game", flat=True), room.game_id if room else None}
    games = list(Game.objects.filter(pk__in=keys - {None}).order_by("pk"))
    due = tournament.rules.hands if tournament.duplicate else 1
    require(len(games) <= due, f"{name} has {len(games)} games")
    if table.finished_at:
        won = table.games.filter(game__ending=Ending.WON).count()
        require(won == due, f"{name} finished with {won} games played")
        require(room is not None and room.closed_at is not None, f"{name} has no closed room")
    drawn = set(table.seatings.values_list("entry__entrants__player", "side"))
    for game in games:
        people = game.seats.exclude(player=None).values_list("player", "number")
        sat = {(player, seat % 2 if tournament.rules.teams else seat) for player, seat in people}
        require(sat == drawn, f"{game} has other people than were drawn for {name}")
    return games


def _places_in(games: Sequence[Game]) -> _Places:
    states = (replay(log.read_log(game, log.seats_of(game))).game for game in games)
    return [result.places for state in states for result in state.results]


def _tenths(seats: Sequence[int], own: _Places, others: Sequence[_Places]) -> list[int]:
    """A hand gives a person up to 3 points: by their place, or by the other tables they beat."""
    points = []
    for number, hand in enumerate(own):
        if others:
            rank = sum(map(hand.index, seats))
            ranks = [sum(map(other[number].index, seats)) for other in others]
            halves = sum((rank < other) + (rank <= other) for other in ranks)
            points.append(len(seats) * round(Fraction(15 * halves, len(others))))
        else:
            points.append(sum(30 - 30 * hand.index(seat) // (len(hand) - 1) for seat in seats))
    return points


def totals() -> dict[str, int]:
    ended = Tournament.objects.filter(ending=Close.PLAYED)
    return {
        "plain": ended.filter(duplicate=False).count(),
        "duplicate": ended.filter(duplicate=True).count(),
        "rounds": Round.objects.filter(scored=True).count(),
        "games": TableGame.objects.count(),
    }
