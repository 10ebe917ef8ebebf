"""A locked room is set up, its game begins and is played again, and it closes."""

import logging
from datetime import datetime, timedelta
from typing import Final

from django.db import transaction

from games.conduct.blocks import unwelcome
from games.play.attendance import set_attendance
from games.play.copying import Position, start_trial
from games.play.lifecycle import start_game
from games.play.log import DamagedError, read_rules
from games.play.models import Attendance, Ending, new_secret
from games.play.saving import end_game
from games.play.snapshots import lock_game
from games.ratings.strength import bot_level_for
from games.rooms.models import Room
from games.rules import DealProof
from games.rules.ruleset import RULE_SETS, SEATS
from games.table.problems import Problem, RoomError
from games.table.wording import BOT_LEVELS, SWITCHES

logger = logging.getLogger(__name__)

# Longer than a reload, so that only someone who has really gone loses a seat among strangers.
_GONE_AFTER: Final = timedelta(seconds=3)
TARGETS: Final = (7, 11, 21)
CLOCKS: Final = (15, 30, 60, 0)
"""Seconds for a move; 0 is no clock."""


def begin(room: Room, now: datetime, position: Position | None = None) -> None:
    """Bots fill the empty seats. The secret and the seeds are used up."""
    policy, rules, level = room.policy, read_rules(room.rules), room.bot_level
    seats = {seat.number: seat for seat in room.seats.select_related("player")}
    if policy.matched:
        # A block may be newer than the seats: it is made at the table, as a rule.
        going = unwelcome([seat.player_id for seat in seats.values() if seat.player_id])
        for seat in [seat for seat in seats.values() if seat.player_id in going]:
            seats.pop(seat.number).delete()
        level = bot_level_for([s.player for s in seats.values() if s.player], teams=rules.teams)
    occupants = [(s.player or s.bot_level) if (s := seats.get(n)) else level for n in SEATS]
    if position:
        game = start_trial(policy, position, occupants, now)
    else:
        own = [seat.seed for seat in seats.values() if seat.seed]
        proof = DealProof(
            secret=room.secret, seeds=tuple(own if room.seeds is None else room.seeds)
        )
        game = start_game(
            policy, rules, occupants, room.turn_seconds, now, proof=proof, reveal_at=room.reveal_at
        )
    room.seats.update(wants_rematch=False, seed="")
    room.secret, room.seeds = new_secret(), None
    room.game_id, room.starts_at, room.active_at = game.id, None, now


def end_wait(room: Room, now: datetime) -> None:
    """The wait for the first game, or for a rematch, has run out."""
    room.starts_at = None
    if room.is_waiting:
        if room.policy.matched:
            room.seats.filter(online=False, seen_at__lt=now - _GONE_AFTER).delete()
        if room.people():
            begin(room, now)
        else:
            close(room, Ending.DESERTED, now)
    elif any(seat.wants_rematch for seat in room.people()):
        _rematch(room, now)


def rematch_if_agreed(room: Room, now: datetime) -> None:
    wishes = [seat.wants_rematch for seat in room.people()]
    if any(wishes):
        if all(wishes):
            _rematch(room, now)
    elif not room.is_waiting:
        room.starts_at = None


def _rematch(room: Room, now: datetime) -> None:
    """Friends who have not asked keep their seats, with a stand-in; strangers lose them."""
    if room.policy.matched:
        room.seats.filter(wants_rematch=False).delete()
    silent = [seat.player_id for seat in room.people() if not seat.wants_rematch]
    begin(room, now)
    for player_id in silent:
        assert room.game_id is not None and player_id is not None  # noqa: PT018
        set_attendance(room.game_id, player_id, Attendance.AWAY, now)


def close(room: Room, ending: Ending, now: datetime) -> None:
    if room.game_id is not None:
        if room.is_playing and ending != Ending.DAMAGED:
            lock_game(room.game_id)  # It may turn out to be damaged.
        end_game(room.game_id, ending, now)
    for rows in (room.seats, room.removals, room.visits, room.watchers):
        rows.all().delete()
    room.closed_at, room.starts_at = now, None


@transaction.atomic
def set_aside(code: str, damage: DamagedError, now: datetime) -> None:
    """Free its people, and let its page say why. The bad rows stay as they are, for the host."""
    room = Room.objects.select_for_update().get(code=code)
    if not room.damaged:
        logger.error("Room %s is closed and set aside: %s", code, damage)
        close(room, Ending.DAMAGED, room.closed_at or now)
        room.damaged = True
        room.revise("damaged", "closed_at", "starts_at")


def set_up(room: Room, name: str, value: object) -> None:
    match name, value:
        case "rule_set", str() if value in RULE_SETS:
            room.rules |= {switch: getattr(RULE_SETS[value], switch) for switch in SWITCHES}
        case _, bool() if name == "teams" or name in SWITCHES:
            room.rules[name] = value
        case "target", int() if value in TARGETS:
            room.rules[name] = value
        case "clock", int() if value in CLOCKS:
            room.turn_seconds = value or None
        case "bots", str() if value in BOT_LEVELS:
            room.bot_level = value
            room.seats.filter(player=None).update(bot_level=value)
        case _:
            raise RoomError(Problem.BAD_SETTING)
