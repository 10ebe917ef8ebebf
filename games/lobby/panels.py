"""What the home page shows by itself: a board that is everyone's, and a little of one's own.

Both are plain values, so that a server reads them once for all its pages, sees whether they have
changed, and renders each row once in a language.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from types import MappingProxyType
from typing import ClassVar, Final, NamedTuple

from django.db.models import Exists, OuterRef

from accounts import online
from accounts.models import Follow
from accounts.privacy import Fact, blocking, hidden
from games.play.log import DamagedError, read_rules
from games.play.models import Game, Seat
from games.play.policies import Policy, kinds, policy_of
from games.rooms import api
from games.rooms.models import Room, RoomSeat
from games.rules import Rules
from games.table.fragments import Region, Worded, region, render

MOST_HOSTED: Final = 12
MOST_QUICK: Final = 4
MOST_FRIENDS: Final = 20
FEWEST_COUNTED: Final = 2
"""One would be the reader."""

Parts = dict[str, Worded]
"""By the id of the element that each renders."""


class Person(NamedTuple):
    """As much of a member as a row shows, under a Player's names."""

    pk: int
    name: str
    avatar: str
    user_id: int

    @property
    def shown_name(self) -> str:
        return self.name


class WayBack(NamedTuple):
    code: str
    playing: bool
    """Not for someone who watches, with a seat in the next game."""
    starting: bool
    part_of: Policy | None = None
    """Where the game is a part of something that has a name."""


class Own(NamedTuple):
    way_back: WayBack | None = None
    company: str = ""
    """The code of their room with others, which no list offers them."""
    follows: Mapping[int, Person] = MappingProxyType({})
    """In the order of their names, without those who have blocked them."""

    @property
    def card(self) -> Parts:
        return {"way-back": Worded(render, region("lobby/way_back.html", room=self.way_back))}


class Table(NamedTuple):
    code: str
    names: tuple[str, ...]
    rules: Rules
    clock: int | None = None
    free: int = 0
    under_way: bool = True


class Spot(NamedTuple):
    """Where a follower may be led."""

    code: str
    has_seat: bool


@dataclass(frozen=True, slots=True)
class Board:
    """The same for every viewer, so that it betrays no block."""

    latest: ClassVar["Board | None"] = None
    """A server keeps it fresh while it has a home page open, or is asked for one."""
    asked_for: ClassVar[bool] = False

    tables: tuple[Table, ...]
    games: tuple[Table, ...]
    """To watch. The second is for the people of the first."""
    online: frozenset[int]
    spots: Mapping[int, Spot]

    def lists(self, without: str) -> Parts:
        count = len(self.online) if len(self.online) >= FEWEST_COUNTED else 0
        tables = [one for one in self.tables if one.code != without]
        games = [one for one in self.games if one.code != without][:1]
        return {
            "online": Worded(render, region("lobby/online.html", count=count)),
            **_list("open-tables", (region("lobby/open_table.html", table=t) for t in tables)),
            **_list("live-game", (region("lobby/live_game.html", table=t) for t in games)),
        }

    def friends(self, own: Own) -> Parts:
        here = [person for key, person in own.follows.items() if key in self.online][:MOST_FRIENDS]
        spots = ((person, self.spots.get(person.pk)) for person in here)
        rows = (
            region("lobby/friend.html", person=person, spot=spot, own=_is_at(spot, own.company))
            for person, spot in spots
        )
        return _list("friends", rows)

    def moved_since(self, old: "Board") -> set[int]:
        """Whose followers have something new to see."""
        moved = {player_id for player_id, _ in self.spots.items() ^ old.spots.items()}
        return moved | (self.online ^ old.online)


def _is_at(spot: Spot | None, code: str) -> bool:
    return spot is not None and spot.code == code


def _list(name: str, rows: Iterable[Region]) -> Parts:
    return {name: Worded(_render_list, (name, tuple(rows)))}


def _render_list(named_rows: tuple[str, tuple[Region, ...]], language: str) -> str:
    name, rows = named_rows
    return f'<ul id="{name}" class="people">{"".join(render(row, language) for row in rows)}</ul>'


class _Sitter(NamedTuple):
    player_id: int
    name: str
    hides: bool
    present: bool
    code: str
    kind: str
    game_id: int | None
    ended_at: datetime | None
    plays: bool


def _plays() -> Exists:
    """For a query of rooms' seats. Otherwise the seat is for the next game."""
    return Exists(Seat.objects.filter(game=OuterRef("room__game"), player=OuterRef("player")))


def read_board(now: datetime) -> Board:
    seats = RoomSeat.objects.filter(
        player__isnull=False, room__closed_at=None, room__kind__in=kinds(lambda it: it.strangers)
    )
    rooms: dict[str, list[_Sitter]] = defaultdict(list)
    for row in seats.values_list(
        *("player", "player__name", hidden(Fact.ONLINE, None), "online"),
        *("room__code", "room__kind", "room__game", "room__game__ended_at"),
        _plays(),
    ):
        rooms[row[4]].append(_Sitter(*row))
    # Such a room's page names everyone to anyone. A host's table is listed, without that name.
    shown = {
        code: sitters
        for code, sitters in rooms.items()
        if not (policy_of(sitters[0].kind).public and any(one.hides for one in sitters))
    }
    tables = _open_tables(shown, now) if shown else ()
    listed = {table.code for table in tables}
    watchable = {code: seen for code, seen in shown.items() if policy_of(seen[0].kind).public}
    return Board(
        tables=tables,
        games=_live_games(watchable.values()),
        online=frozenset(online.shown_to(None, now).values_list("player", flat=True)),
        spots={
            one.player_id: Spot(code, code in listed)
            for code in {*listed, *watchable}
            for one in shown[code]
            if one.present and not one.hides
        },
    )


def _open_tables(shown: Mapping[str, list[_Sitter]], now: datetime) -> tuple[Table, ...]:
    """Hosts' tables first, and each kind by age, which does not change."""
    found = [one for one in api.vacancies(now, MOST_HOSTED + MOST_QUICK) if one.room.code in shown]
    hosted = [one for one in found if one.room.policy.hosted][:MOST_HOSTED]
    quick = [one for one in found if not one.room.policy.hosted][:MOST_QUICK]
    return tuple(
        Table(
            code=one.room.code,
            names=tuple(sitter.name for sitter in shown[one.room.code] if not sitter.hides),
            rules=one.rules,
            clock=one.room.turn_seconds,
            free=one.free,
            under_way=one.room.is_playing,
        )
        for some in (hosted, quick)
        for one in sorted(some, key=lambda vacancy: vacancy.room.pk)
    )


def _live_games(rooms: Iterable[list[_Sitter]]) -> tuple[Table, ...]:
    """With the most people, and of those the oldest, so that the choice seldom changes."""
    ranked = sorted(
        (-present, first.game_id, first.code, tuple(one.name for one in sitters if one.plays))
        for sitters in rooms
        if (first := sitters[0]).game_id and not first.ended_at
        if (present := sum(one.present and one.plays for one in sitters))
    )[:2]
    if not ranked:
        return ()
    rules = dict(Game.objects.filter(pk__in=[row[1] for row in ranked]).values_list("pk", "rules"))
    try:
        return tuple(Table(code, names, read_rules(rules[key])) for _, key, code, names in ranked)
    except DamagedError:  # Its own room reports it, and closes.
        return ()


def read_own(player_ids: Collection[int]) -> dict[int, Own]:
    follows = Follow.objects.filter(follower__in=player_ids, followed__user__isnull=False)
    followed = defaultdict(list)
    for follower, *person in follows.exclude(blocking("followed", "follower")).values_list(
        "follower", "followed", "followed__name", "followed__avatar", "followed__user"
    ):
        followed[follower].append(Person._make(person))
    seats: defaultdict[int | None, dict[Room, bool]] = defaultdict(dict)
    held = RoomSeat.objects.filter(player__in=player_ids).select_related("room__game")
    for seat in held.annotate(plays=_plays()):
        seats[seat.player_id][seat.room] = seat.plays and seat.room.is_playing
    return {key: _own(seats[key], followed[key]) for key in player_ids}


def _own(plays_in: dict[Room, bool], follows: list[Person]) -> Own:
    rooms = sorted(plays_in, key=lambda room: not room.policy.stand_ins)
    worth_returning = [
        *(room for room in rooms if room.is_waiting or room.is_playing),
        *(room for room in rooms if room.policy.by_invitation),
    ]
    ways = (
        WayBack(r.code, plays_in[r], r.starts_at is not None, r.policy if r.policy.page else None)
        for r in worth_returning
    )
    return Own(
        way_back=next(ways, None),
        company=next((room.code for room in rooms if room.policy.stand_ins), ""),
        follows={one.pk: one for one in sorted(follows, key=lambda one: one.name.casefold())},
    )
