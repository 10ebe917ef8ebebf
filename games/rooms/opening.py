"""The three ways from the home page to a table."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Final

from django.db import transaction

from accounts.limits import Limit
from accounts.models import Player
from games.play.lifecycle import DEFAULT_BOT
from games.play.models import GameKind
from games.play.pacing import paced
from games.rooms import codes, hosting, seating, starting
from games.rooms.editing import editing
from games.rooms.matching import QUICK_WAIT_SECONDS, table_for
from games.rooms.models import Room
from games.rules import STANDARD

TURN_SECONDS: Final = 15
NEW_ROOMS: Final = Limit("new-rooms", most=120, seconds=3600)


@transaction.atomic
def quick_play(player: Player, now: datetime, *, teams: bool, give_up: str = "") -> str:
    """Sit with whoever else is waiting for this kind of game. Returns the room's code."""
    if room := table_for(player, now, teams=teams):
        seating.join(room.code, player, now, give_up=give_up)
        return room.code
    code = _open(GameKind.QUICK, player, now, teams=teams, give_up=give_up)
    with editing(code) as room:
        room.starts_at = now + paced(QUICK_WAIT_SECONDS)
    return code


@transaction.atomic
def practise(
    player: Player, now: datetime, *, teams: bool, give_up: str = "", level: str = DEFAULT_BOT
) -> str:
    code = _open(GameKind.PRACTICE, player, now, teams=teams, give_up=give_up)
    hosting.change_setting(code, player.pk, "bots", level, now)
    starting.start(code, player.pk, now)
    return code


@transaction.atomic
def create_room(player: Player, now: datetime, *, teams: bool, give_up: str = "") -> str:
    return _open(GameKind.PRIVATE, player, now, teams=teams, give_up=give_up)


def _open(kind: GameKind, player: Player, now: datetime, *, teams: bool, give_up: str) -> str:
    seating.free_player(player, now, give_up)
    NEW_ROOMS.spend(str(player.pk))
    code = codes.new_code()
    while Room.objects.filter(code=code).exists():
        code = codes.new_code()
    Room.objects.create(
        code=code,
        kind=kind,
        rules=asdict(replace(STANDARD, teams=teams)),
        turn_seconds=None if kind is GameKind.PRACTICE else TURN_SECONDS,
        active_at=now,
    )
    with editing(code) as room:
        seating.take_seat(room, player, 0, now)
    return code
