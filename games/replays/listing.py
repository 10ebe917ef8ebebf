"""The public games: quick play's live tables and its latest ended games, in four queries."""

from collections import defaultdict
from typing import Final, NamedTuple

from django.db.models import Exists, Max, OuterRef, Q

from accounts.models import Player
from accounts.privacy import Fact, hidden
from games.play.log import DamagedError, read_rules
from games.play.models import Game, Seat
from games.play.policies import kinds
from games.ratings.models import Settlement
from games.rooms.models import Room
from games.rules import Rules

MOST_LISTED: Final = 30
# Settlements have no index by kind, so the search among them needs an end.
MOST_SEARCHED: Final = 5000


class Side(NamedTuple):
    seats: list[Seat]
    """Of an ended game, everyone who held them."""
    score: int | None
    won: bool

    @property
    def changed_hands(self) -> bool:
        return any(seat.replaced for seat in self.seats)


class Row(NamedTuple):
    game: Game
    rules: Rules
    sides: list[Side]
    code: str
    """The room in which to watch it, while it lasts."""
    drawn: bool


def public_games(viewer: Player | None) -> tuple[list[Row], list[Row]]:
    """The live tables and the ended games, newest first."""
    public = kinds(lambda policy: policy.public)
    rooms = Room.objects.filter(
        kind__in=public, closed_at=None, game__isnull=False, game__ended_at=None
    ).exclude(_withheld(Fact.ONLINE, viewer))
    tables = [
        (room.game, room.code)
        for room in rooms.select_related("game").order_by("-game__started_at")[:MOST_LISTED]
        if room.game
    ]
    newest = Settlement.objects.aggregate(newest=Max("id", default=0))["newest"]
    recent = Settlement.objects.filter(id__gt=newest - MOST_SEARCHED, game__kind__in=public)
    recent = recent.exclude(_withheld(Fact.HISTORY, viewer))
    settled = list(recent.select_related("game").order_by("-id")[:MOST_LISTED])

    games = [game for game, _ in tables] + [settlement.game for settlement in settled]
    seats = defaultdict(list)
    for seat in Seat.objects.filter(game__in=games).select_related("player"):
        seats[seat.game_id].append(seat)

    live = (_row(game, seats[game.pk], None, code) for game, code in tables)
    ended = (_row(each.game, seats[each.game_id], each) for each in settled)
    return list(filter(None, live)), list(filter(None, ended))


def _withheld(fact: Fact, viewer: Player | None) -> Q:
    """Someone in the row's game keeps this from the viewer, who is not in it."""
    seats = Seat.objects.filter(game=OuterRef("game"))
    if fact is Fact.ONLINE:  # A live table names only those who hold its seats now.
        seats = seats.filter(replaced=False)
    withheld = Q(Exists(seats.filter(hidden(fact, None if fact is Fact.ONLINE else viewer))))
    return withheld & ~Q(Exists(seats.filter(player=viewer))) if viewer else withheld


def _row(
    game: Game, seats: list[Seat], settlement: Settlement | None, code: str = ""
) -> Row | None:
    """None for a damaged game, which its own room or replay reports."""
    try:
        rules = read_rules(game.rules)
    except DamagedError:
        return None
    if settlement and not settlement.is_readable(rules.seats):
        return None
    winners = settlement.winners if settlement else ()
    drawn = rules.is_draw(winners)
    seats = [seat for seat in seats if settlement or not seat.replaced]
    sides = [
        Side(
            [seat for seat in seats if seat.number in side],
            sum(settlement.scores[number] for number in side) if settlement else None,
            side[0] in winners and not drawn,
        )
        for side in rules.sides
    ]
    return Row(game, rules, sorted(sides, key=lambda side: -(side.score or 0)), code, drawn)
