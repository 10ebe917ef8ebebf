"""The ways to a table: three from the home page, and one from a replay."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Final

from django.db import transaction

from accounts.limits import Limit
from accounts.models import Player
from games.play.copying import start_trial
from games.play.lifecycle import DEFAULT_BOT
from games.play.models import SOLITARY_KINDS, Game, GameKind
from games.play.pacing import paced
from games.rooms import codes, hosting, seating, seeding, starting
from games.rooms.barring import refuse_if_barred
from games.rooms.editing import editing
from games.rooms.holding import hold
from games.rooms.matching import QUICK_WAIT_SECONDS, table_for
from games.rooms.models import Room
from games.rules import STANDARD

TURN_SECONDS: Final = 15
NEW_ROOMS: Final = Limit("new-rooms", most=120, seconds=3600)


def quick_play(
    player: Player,
    now: datetime,
    *,
    teams: bool,
    give_up: str = "",
    offer: str = "",
    seed: str = "",
) -> str:
    """Sit with whoever else is waiting for this kind of game. Returns the room's code."""
    refuse_if_barred(GameKind.QUICK, player.pk, now)
    old = seating.room_of(player)
    if old and old.kind == GameKind.QUICK and old.is_playing:
        # Committed apart, or the cool-down that it may earn would be undone by its own refusal.
        seating.move_on(player, now, give_up)
    with transaction.atomic():
        hold(player.pk)
        if room := table_for(player, now, teams=teams):
            seating.join(room.code, player, now, give_up=give_up, seed=seed)
            return room.code
        code = _open(
            GameKind.QUICK, player, now, teams=teams, give_up=give_up, offer=offer, seed=seed
        )
        with editing(code) as room:
            room.starts_at = now + paced(QUICK_WAIT_SECONDS)
        return code


@transaction.atomic
def practise(
    player: Player,
    now: datetime,
    *,
    teams: bool,
    give_up: str = "",
    offer: str = "",
    seed: str = "",
    level: str = DEFAULT_BOT,
) -> str:
    code = _open(
        GameKind.PRACTICE, player, now, teams=teams, give_up=give_up, offer=offer, seed=seed
    )
    hosting.change_setting(code, player.pk, "bots", level, now)
    starting.start(code, player.pk, now)
    return code


@transaction.atomic
def create_room(
    player: Player,
    now: datetime,
    *,
    teams: bool,
    give_up: str = "",
    offer: str = "",
    seed: str = "",
) -> str:
    return _open(
        GameKind.PRIVATE, player, now, teams=teams, give_up=give_up, offer=offer, seed=seed
    )


@transaction.atomic
def try_position(
    player: Player,
    now: datetime,
    origin: Game,
    hand: int,
    move: int,
    *,
    seat: int | None,
    level: str = DEFAULT_BOT,
    give_up: str = "",
) -> str:
    """Play one hand of an ended game on from a position, as `start_trial` describes."""
    code = _open(GameKind.TRIAL, player, now, teams=origin.rules["teams"], give_up=give_up)
    game = start_trial(origin, hand, move, seat=seat, player=player, level=level, now=now)
    with editing(code) as room:
        room.seats.update(number=game.seat_of(player.pk))
        room.rules, room.bot_level, room.game_id = origin.rules, level, game.id
    return code


def _open(
    kind: GameKind,
    player: Player,
    now: datetime,
    *,
    teams: bool,
    give_up: str,
    offer: str = "",
    seed: str = "",
) -> str:
    hold(player.pk)
    refuse_if_barred(kind, player.pk, now)
    seating.move_on(player, now, give_up)
    NEW_ROOMS.spend(str(player.pk))
    code = codes.new_code()
    while Room.objects.filter(code=code).exists():
        code = codes.new_code()
    Room.objects.create(
        code=code,
        kind=kind,
        rules=asdict(replace(STANDARD, teams=teams)),
        turn_seconds=None if kind in SOLITARY_KINDS else TURN_SECONDS,
        secret=seeding.secret_for_new_room(offer),
        active_at=now,
    )
    with editing(code) as room:
        seating.take_seat(room, player, 0, now, seed)
    return code
