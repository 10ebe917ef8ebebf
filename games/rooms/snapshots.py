"""A room at one revision: all that is needed to draw it, with no further query."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Final, NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.utils import timezone

from accounts.limits import Limit, LimitReachedError, network_of
from accounts.models import Player
from games.play.lifecycle import BOT_NAMES
from games.play.log import DamagedError, read_rules, require_sound
from games.play.models import Game
from games.play.policies import Policy
from games.play.snapshots import GameSnapshot, load_game
from games.ratings.models import Outcome, Rating, Result
from games.ratings.reading import movers_of, overused_stand_in
from games.rooms import lifecycle
from games.rooms.log import LINES_SHOWN, lines_of_game, lines_of_room
from games.rooms.models import (
    ChatMessage,
    Event,
    Happening,
    Removal,
    Room,
    RoomSeat,
    Visit,
    read_code,
)
from games.rules import STANDARD, Rules
from games.table.scene import Line

CHAT_SHOWN: Final = 50
_UNCHOSEN: Final = (Happening.ABSENT, Happening.SILENT, Happening.EXPELLED, Happening.ONE_SEAT)
WRONG_CODES: Final = Limit("wrong-codes", most=500, seconds=3600)
"""Different ones. A dozen typing errors for each of forty phones in a café."""


class Sitter(NamedTuple):
    name: str
    player_id: int | None
    guest: bool
    bot_level: str
    online: bool
    connected: bool
    wants_rematch: bool


class Said(NamedTuple):
    """A chat message."""

    id: int
    player_id: int | None
    name: str
    phrase: str
    text: str
    aside_in: int | None
    at: datetime | None


class Came(NamedTuple):
    after: int
    """The last message from before."""
    at: datetime | None


class Watching(NamedTuple):
    player_id: int | None
    name: str


class NewRating(NamedTuple):
    rating: int
    change: int
    provisional: bool
    abandoned: bool
    capped: bool


@dataclass(frozen=True, kw_only=True)
class RoomSnapshot:
    code: str
    policy: Policy
    revision: int
    closed: bool
    closed_for: str
    damaged: bool
    host_id: int | None
    rules: Rules
    """With every seat filled. A game may be of fewer: see `rules_in_play`."""
    turn_seconds: int | None
    bot_level: str
    commitment: str
    """To the next game's secret, which itself stays in the database."""
    starts_at: datetime | None
    seats: tuple[Sitter | None, ...]
    locked: bool
    removed: Mapping[int, str]
    """By the host; with their names."""
    expelled: frozenset[int]
    """Removed by a moderator."""
    chat: tuple[Said, ...]
    """Not for everyone: see `reads_after`."""
    events: tuple[Line, ...]
    """Not for everyone: see `log_for`."""
    visits: Mapping[int, Came]
    """By player. Empty in a public room."""
    watching: Mapping[str, Watching]
    """By socket. Empty in a public room."""
    game: GameSnapshot | None
    ratings: Mapping[int | None, NewRating]
    """By player, after a rated game."""
    long_absent: frozenset[int]
    """In a rated game, the seats that would count as abandoned if it ended now."""
    chore_failed: bool
    """Something that should have followed the game has been set aside."""

    @property
    def people(self) -> list[Sitter]:
        return [seat for seat in self.seats if seat and seat.player_id is not None]

    @property
    def taken(self) -> int:
        return len(self.seats) - self.seats.count(None)

    @property
    def rules_in_play(self) -> Rules:
        return self.game.state.rules if self.game else self.rules

    def sitter(self, player_id: int | None) -> Sitter | None:
        return next((seat for seat in self.people if seat.player_id == player_id), None)

    @property
    def last_said(self) -> int:
        return self.chat[-1].id if self.chat else 0

    @cached_property
    def watchers(self) -> tuple[Watching, ...]:
        """Each person once, in the order of their names; then each visitor without a name."""
        seated = {seat.player_id for seat in self.people}
        named = {one for one in self.watching.values() if one.player_id not in (None, *seated)}
        nameless = (one for one in self.watching.values() if one.player_id is None)
        return (*sorted(named, key=lambda one: (one.name.casefold(), one.player_id)), *nameless)

    def overlooks(self, socket: str, player_id: int | None) -> bool:
        """This socket has a room open that is not public, and the people in it do not know."""
        if self.policy.public or self.closed or self.sitter(player_id):
            return False
        if socket not in self.watching or self.watching[socket].player_id != player_id:
            return True
        # They were kept waiting by a removal that has since ended.
        return player_id is not None and player_id not in self.visits and not self.is_guarded

    @property
    def is_guarded(self) -> bool:
        """Someone has been removed, so strangers join the chat only by a seat or the host."""
        return not self.policy.public and bool(self.removed or self.expelled)

    def reads_after(self, player_id: int | None, listening_after: int) -> int | None:
        """The last message that is not for this person; None if no message is.

        Someone without a name has only what was said while their socket was `listening`.
        """
        if player_id in self.removed or player_id in self.expelled:
            return None
        if self.policy.public:
            return 0
        if player_id is None:
            return None if self.closed or self.is_guarded else listening_after
        return self.visits[player_id].after if player_id in self.visits else None

    def log_for(self, player_id: int | None) -> list[Line]:
        """Outside public rooms, nobody learns who came and went before they did."""
        visit = self.visits.get(player_id or 0)
        came = visit.at if visit else None
        lines = [
            line
            for line in self.events
            if self.policy.public
            or line.player_id in (None, player_id)
            or (came and came < line.at)
        ]
        lines += lines_of_game(self.game) if self.game else []
        return sorted(lines, key=lambda line: line.at)[-LINES_SHOWN:]

    def seat_lost(self, player_id: int | None) -> str:
        """Why someone has no seat, if that was not their choice: a `Happening`."""
        if player_id is None or self.sitter(player_id):
            return ""
        if player_id in self.expelled:
            return Happening.EXPELLED
        if player_id in self.removed:
            return Happening.SHOWN_OUT
        last = next((one.kind for one in reversed(self.events) if one.player_id == player_id), "")
        return last if last in _UNCHOSEN else ""

    def is_open_to(self, player_id: int | None) -> bool:
        return self.policy.watchable or self.closed or self.sitter(player_id) is not None

    def is_behind(self, revision: int, game_revision: int | None) -> bool:
        shown = self.game.revision if self.game else 0
        return not self.damaged and (revision, game_revision or 0) > (self.revision, shown)


def room_asked_for(request: HttpRequest, typed: str, player: Player | None) -> RoomSnapshot | None:
    address = request.META.get("REMOTE_ADDR")
    return find_room(read_code(typed), address, player.pk if player else None)


def find_room(
    code: str | None, address: str | None, player_id: int | None, known: RoomSnapshot | None = None
) -> RoomSnapshot | None:
    """A code is all that guards a private room, so whoever guesses too often is refused any.

    Nobody is refused a room that they are already in. A snapshot that is `known` saves reading
    the room, unless it is behind.
    """
    if code is None:
        return None
    network = network_of(address)
    try:
        WRONG_CODES.check(network)
    except LimitReachedError:
        if WRONG_CODES.was_spent_on(network, code):
            return None
        if not is_in_room(code, player_id):
            raise
    current = known and not any(known.is_behind(*row[1:]) for row in revisions_of([known.code]))
    room = known if current else load_room(code)
    if room is None:
        WRONG_CODES.spend_once(network, code)
    return room if room and room.is_open_to(player_id) else None


def is_in_room(code: str | None, player_id: int | None) -> bool:
    """They have a seat there, or have come to it before."""
    own = {"room__code": code, "player": player_id}
    return player_id is not None and (
        RoomSeat.objects.filter(**own).exists() or Visit.objects.filter(**own).exists()
    )


def revisions_of(codes: Sequence[str]) -> list[tuple[str, int, int | None]]:
    """Each room's code and revision, and its game's revision."""
    # This runs all the time, and the ORM does much work for each value in a list.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT room.code, room.revision, game.revision FROM rooms_room room "  # noqa: S608
            "LEFT JOIN play_game game ON game.id = room.game_id "
            f"WHERE room.code IN ({', '.join(['%s'] * len(codes))})",
            codes,
        )
        return list(cursor.fetchall())


def load_room(code: str) -> RoomSnapshot | None:
    """A room that cannot be read is set aside, and its snapshot says so."""
    rooms = Room.objects.filter(code=code).select_related("game")
    room = rooms.annotate(
        has_removals=Exists(Removal.objects.filter(room=OuterRef("pk"))),
        has_chat=Exists(ChatMessage.objects.filter(room=OuterRef("pk"))),
        has_events=Exists(Event.objects.filter(room=OuterRef("pk"))),
    ).first()
    if room is None:
        return None
    try:
        return _read(
            room, has_removals=room.has_removals, has_chat=room.has_chat, has_events=room.has_events
        )
    except DamagedError as damage:
        lifecycle.set_aside(code, damage, timezone.now())
        return load_room(code)


def _read(room: Room, *, has_removals: bool, has_chat: bool, has_events: bool) -> RoomSnapshot:
    game, public = None if room.damaged else room.game, room.policy.public
    seats = list(room.seats.select_related("player"))
    if not room.damaged:
        require_sound(room, *seats)
    rules = STANDARD if room.damaged else read_rules(room.rules)
    ended = game if game and game.ended_at else None
    sitters = {
        seat.number: Sitter(
            name=seat.player.name if seat.player else BOT_NAMES[seat.number],
            player_id=seat.player_id,
            guest=seat.player is not None and seat.player.is_guest,
            bot_level=seat.bot_level,
            online=seat.online,
            connected=seat.connected,
            wants_rematch=seat.wants_rematch,
        )
        for seat in seats
    }
    removals = room.removals.all() if has_removals else room.removals.none()
    removed = list(removals.values_list("player", "player__name", "by_moderator"))
    return RoomSnapshot(
        code=room.code,
        policy=room.policy,
        revision=room.revision,
        closed=room.closed_at is not None,
        closed_for=room.closed_for,
        damaged=room.damaged,
        host_id=room.host_id,
        rules=rules,
        turn_seconds=room.turn_seconds,
        bot_level=room.bot_level,
        commitment=room.commitment,
        starts_at=room.starts_at,
        seats=tuple(map(sitters.get, range(rules.seats))),
        locked=room.locked,
        removed={player: name for player, name, by_moderator in removed if not by_moderator},
        expelled=frozenset(player for player, _, by_moderator in removed if by_moderator),
        chat=_latest_chat(room) if has_chat else (),
        events=lines_of_room(room) if has_events else (),
        visits={} if public else _visits(room),
        watching={} if public else _watching(room),
        game=load_game(game) if game else None,
        ratings=_new_ratings(ended) if ended and ended.rated else {},
        long_absent=_long_absent(game) if game and room.is_playing_rated else frozenset(),
        chore_failed=ended is not None and ended.chores.exclude(failures=0).exists(),
    )


def _latest_chat(room: Room) -> tuple[Said, ...]:
    latest = room.messages.filter(deleted_at=None).order_by("-pk")[:CHAT_SHOWN]
    columns = ("pk", "player", "player__name", "phrase", "text", "aside_in", "sent_at")
    return tuple(
        Said(pk, player, name or "", *rest)
        for pk, player, name, *rest in reversed(latest.values_list(*columns))
    )


def _visits(room: Room) -> dict[int, Came]:
    return {row[0]: Came(*row[1:]) for row in room.visits.values_list("player", "after", "at")}


def _watching(room: Room) -> dict[str, Watching]:
    rows = room.watchers.values_list("socket", "player", "player__name")
    return {socket: Watching(player, name or "") for socket, player, name in rows}


def _long_absent(game: Game) -> frozenset[int]:
    if not game.attendance_changes.exists():
        return frozenset()
    return frozenset(n for n, movers in enumerate(movers_of(game)) if overused_stand_in(movers))


def _new_ratings(game: Game) -> dict[int | None, NewRating]:
    ratings = Rating.objects.filter(player__seats__game=game, teams=read_rules(game.rules).teams)
    provisional = dict(ratings.values_list("player", "provisional"))
    return {
        result.player_id: NewRating(
            round(result.rating),
            result.shown_change,
            provisional.get(result.player_id, True),
            abandoned=result.outcome == Outcome.ABANDONED,
            capped=result.capped,
        )
        for result in Result.objects.filter(settlement__game=game)
        if result.rating is not None and result.shown_change is not None
    }
