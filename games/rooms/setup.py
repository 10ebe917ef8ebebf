"""What a host may choose for the next game."""

from typing import Final

from games.rooms.models import Room
from games.rules.ruleset import RULE_SETS
from games.table.problems import Problem, RoomError
from games.table.wording import BOT_LEVELS, SWITCHES

TARGETS: Final = (7, 11, 21)
CLOCKS: Final = (15, 30, 60, 0)
"""Seconds for a move; 0 is no clock."""


def change(room: Room, name: str, value: object) -> None:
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
