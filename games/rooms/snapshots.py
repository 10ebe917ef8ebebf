"""Finding a room by its code, and reading its snapshot."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from typing import Final

from django.db import connection
from django.db.models import Exists, OuterRef, Prefetch, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from accounts.limits import Limit, LimitReachedError, network_of
from accounts.models import Player
from games.play.lifecycle import BOT_NAMES
from games.play.log import DamagedError, read_rules, require_sound
from games.play.models import Game
from games.play.snapshots import load_game
from games.ratings.models import Outcome, Rating, Result
from games.ratings.reading import movers_of, overused_stand_in
from games.rooms import lifecycle
from games.rooms.codes import read_code
from games.rooms.keepers import keep_of, part_of
from games.rooms.log import lines_of_room
from games.rooms.models import ChatMessage, Event, Removal, Room, RoomGame, RoomSeat, Visit, Watcher
from games.rooms.state import (
    CHAT_SHOWN,
    Came,
    Elsewhere,
    Neighbour,
    NewRating,
    RoomSnapshot,
    Said,
    Sitter,
    Spoken,
    Watching,
)
from games.rooms.tally import tally_of
from games.rules import STANDARD

__all__ = [
    "CHAT_SHOWN",
    "WRONG_CODES",
    "RoomSnapshot",
    "Said",
    "Sitter",
    "Spoken",
    "Watching",
    "current_room",
    "find_room",
    "is_in_room",
    "load_room",
    "revisions_of",
    "room_asked_for",
]

_OPTIONAL: Final = {
    "games": RoomGame,
    "removals": Removal,
    "chat": ChatMessage,
    "events": Event,
    "watchers": Watcher,
}
WRONG_CODES: Final = Limit("wrong-codes", most=500, seconds=3600)
"""Different ones. A dozen typing errors for each of forty phones in a café."""


def room_asked_for(request: HttpRequest, typed: str, player: Player | None) -> RoomSnapshot | None:
    address = request.META.get("REMOTE_ADDR")
    return find_room(read_code(typed), address, player.pk if player else None)


def find_room(
    code: str | None, address: str | None, player_id: int | None, known: RoomSnapshot | None = None
) -> RoomSnapshot | None:
    """A code is all that guards a private room, so whoever guesses too often is refused any.

    Nobody is refused a room that they are already in.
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
    room = current_room(code, known)
    if room is None:
        WRONG_CODES.spend_once(network, code)
    return room if room and room.is_open_to(player_id) else None


def current_room(code: str, known: RoomSnapshot | None) -> RoomSnapshot | None:
    """A snapshot that is `known` saves reading the room, unless it is behind."""
    current = known and any(not known.is_behind(*row[1:]) for row in revisions_of([code]))
    return known if current else load_room(code)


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


@cache
def _rooms() -> QuerySet[Room]:
    """With which of their optional rows they have. Building this costs more than running it."""
    has = {
        f"has_{name}": Exists(model._default_manager.filter(room=OuterRef("pk")))
        for name, model in _OPTIONAL.items()
    }
    return Room.objects.select_related("game", "inviter").annotate(**has)


def load_room(code: str) -> RoomSnapshot | None:
    """A room that cannot be read is set aside, and its snapshot says so."""
    room = _rooms().filter(code=code).first()
    if room is None:
        return None
    try:
        has = {name for name in _OPTIONAL if getattr(room, f"has_{name}")}
        return _read(room, has, timezone.now())
    except DamagedError as damage:
        lifecycle.set_aside(code, damage, timezone.now())
        return load_room(code)


def _read(room: Room, has: set[str], now: datetime) -> RoomSnapshot:
    game, public = None if room.damaged else room.game, room.policy.public
    seats = list(room.seats.select_related("player"))
    if not room.damaged:
        require_sound(room, *seats)
    rules = STANDARD if room.damaged else read_rules(room.rules)
    ended = game if game and game.ended_at else None
    sitters = {seat.number: _sitter(seat) for seat in seats}
    keep, tables = keep_of(room), _tables(room) if room.has_neighbours else ()
    counts = room.policy.friends and not keep and ("games" in has or room.main_id)
    removals = room.removals.all() if "removals" in has else room.removals.none()
    removed = list(removals.values_list("player", "player__name", "by_moderator"))
    return RoomSnapshot(
        id=room.pk,
        code=room.code,
        policy=room.policy,
        revision=room.revision,
        closed=room.closed_at is not None,
        closed_for=room.closed_for,
        asleep=room.is_asleep(now),
        damaged=room.damaged,
        host_id=room.host_id,
        inviter=room.inviter.name if room.inviter else "",
        rules=rules,
        turn_seconds=room.turn_seconds,
        bot_level=room.bot_level,
        commitment=room.commitment,
        starts_at=room.starts_at,
        leads_to=_elsewhere(room.leads_to) if room.leads_to else None,
        seats=tuple(map(sitters.get, range(rules.seats))),
        bench=tuple(_sitter(seat) for seat in seats if seat.number is None),
        link_code=tables[0].code if tables else room.code,
        neighbours=tuple(one for one in tables if one.code != room.code),
        tally=keep.tally if keep else tally_of(room, now) if counts else (),
        keep=keep,
        part=part_of(room),
        locked=room.locked,
        removed={player: name for player, name, by_moderator in removed if not by_moderator},
        expelled=frozenset(player for player, _, by_moderator in removed if by_moderator),
        chat=_latest_chat(room) if "chat" in has else (),
        events=lines_of_room(room) if "events" in has else (),
        visits={} if public else _visits(room),
        watching=_watching(room) if "watchers" in has and not public else {},
        game=load_game(game) if game else None,
        counted=game is not None and game.is_counted,
        ratings=_new_ratings(ended) if ended and ended.rated else {},
        long_absent=_long_absent(game) if game and room.is_playing_rated else frozenset(),
        chore_failed=ended is not None and ended.chores.exclude(failures=0).exists(),
    )


def _sitter(seat: RoomSeat) -> Sitter:
    return Sitter(
        name=seat.player.name if seat.player else BOT_NAMES[seat.number or 0],
        player_id=seat.player_id,
        guest=seat.player is not None and seat.player.is_guest,
        bot_level=seat.bot_level,
        online=seat.online,
        connected=seat.connected,
        wants_rematch=seat.wants_rematch,
    )


def _tables(room: Room) -> tuple[Neighbour, ...]:
    """The one whose link it is comes first."""
    tables = room.tables_in_use().select_related("game")
    people = RoomSeat.objects.filter(player__isnull=False).select_related("player")
    return tuple(
        Neighbour(
            table.code,
            tuple(Watching(s.player_id, s.player.name) for s in table.taken if s.player),
            open=table.closed_at is None,
            playing=table.is_playing,
        )
        for table in tables.prefetch_related(Prefetch("seats", people, "taken"))
    )


def _elsewhere(room: Room) -> Elsewhere:
    return Elsewhere(room.code, room.game is None or room.game.closing)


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
