"""What the host sets up in a waiting room, and whom they remove."""

from datetime import datetime
from typing import Final

from games.rooms import seating, visitors
from games.rooms.editing import editing, hosting
from games.rooms.models import RoomSeat
from games.rooms.problems import Problem, RoomError
from games.rules.ruleset import RULE_SETS
from games.table.wording import BOT_LEVELS, SWITCHES

TARGETS: Final = (7, 11, 21)
CLOCKS: Final = (15, 30, 60, 0)
"""Seconds for a move; 0 is no clock."""


def change_setting(code: str, player_id: int, name: str, value: object, now: datetime) -> None:
    with hosting(code, player_id, now) as room:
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


def add_bot(code: str, player_id: int, number: int, now: datetime) -> None:
    with hosting(code, player_id, now) as room:
        if number not in seating.free_numbers(room):
            raise RoomError(Problem.SEAT_TAKEN)
        RoomSeat.objects.create(room=room, number=number, bot_level=room.bot_level, seen_at=now)


def remove(code: str, player_id: int, number: int, now: datetime) -> None:
    """Empty a seat. Someone removed may watch, but is out of the chat until they sit again."""
    with hosting(code, player_id, now) as room:
        seat = room.seats.filter(number=number).first()
        if seat is None or seat.player_id == player_id:
            raise RoomError(Problem.SEAT_EMPTY)
        seat.delete()
        if seat.player_id is not None:
            visitors.shut_out(room, seat.player_id, now)


def set_welcome(code: str, host_id: int, player_id: int, now: datetime, *, welcome: bool) -> None:
    """Remove someone who watches from the chat, or let someone in who is kept out."""
    with editing(code) as room:
        if room.host_id != host_id:
            raise RoomError(Problem.NOT_HOST)
        if room.removals.filter(player=player_id, by_moderator=True).exists():
            raise RoomError(Problem.NOBODY)
        if room.seats.filter(player=player_id).exists():
            if not welcome:
                raise RoomError(Problem.HAS_SAT_DOWN)
            return
        met = (room.watchers, room.visits, room.removals)
        if not any(rows.filter(player=player_id).exists() for rows in met):
            raise RoomError(Problem.NOBODY)
        if welcome:
            room.removals.filter(player=player_id).delete()
            visitors.let_in(room, player_id)
        else:
            visitors.shut_out(room, player_id, now)
