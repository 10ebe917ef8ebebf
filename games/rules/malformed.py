"""Why something is not a record at all, as opposed to a record of illegal moves."""

from enum import StrEnum
from typing import Final

from .ruleset import MOST_SEATS

_LONGEST_VALUE: Final = 60
_IN_WORDS: Final = {2: ("two", "0 or 1"), 3: ("three", "0, 1 or 2"), 4: ("four", "0, 1, 2 or 3")}


class Cause(StrEnum):
    EMPTY = "empty"
    TOO_LARGE = "too_large"
    TOO_DEEP = "too_deep"
    BAD_JSON = "bad_json"
    UNKNOWN_FORMAT = "unknown_format"
    UNKNOWN_VERSION = "unknown_version"
    MISSING_KEY = "missing_key"
    WRONG_TYPE = "wrong_type"
    UNKNOWN_SWITCH = "unknown_switch"
    BAD_TARGET = "bad_target"
    BAD_SEATS = "bad_seats"
    BAD_HANDS = "bad_hands"
    BAD_TEAMS = "bad_teams"
    BAD_PLAYERS = "bad_players"
    UNKNOWN_CARD = "unknown_card"
    UNKNOWN_ACTION = "unknown_action"
    BAD_SEAT = "bad_seat"
    PASS_WITH_CARDS = "pass_with_cards"  # noqa: S105


_MESSAGES: Final = {
    Cause.EMPTY: "there is no record in it",
    Cause.TOO_LARGE: "a record may take 1 MB at most",
    Cause.TOO_DEEP: "the JSON is nested too deeply",
    Cause.BAD_JSON: "not valid JSON, at {value}",
    Cause.UNKNOWN_FORMAT: 'a record is a JSON object whose "format" is "murlan-record"',
    Cause.UNKNOWN_VERSION: "the version must be the integer 1, not {value}",
    Cause.MISSING_KEY: '"{key}" is missing',
    Cause.WRONG_TYPE: '"{key}" cannot hold {value}',
    Cause.UNKNOWN_SWITCH: "{value} is not a switch of the rules",
    Cause.BAD_TARGET: "the target must be a positive integer, not {value}",
    Cause.BAD_SEATS: '"seats" must be 2, 3 or 4, not {value}',
    Cause.BAD_HANDS: '"hands" in "rules" must be 0 or a positive integer, not {value}',
    Cause.BAD_TEAMS: '"teams" needs four seats',
    Cause.BAD_PLAYERS: '"players" must be a list of {count} names',
    Cause.UNKNOWN_CARD: "{value} is not a card; cards are written like 3S, 10H, QD, BJ and RJ",
    Cause.UNKNOWN_ACTION: 'the action must be "play", "pass" or "give", not {value}',
    Cause.BAD_SEAT: "the seat must be {seats}, not {value}",
    Cause.PASS_WITH_CARDS: "a pass cannot have cards",
}


class MalformedRecordError(ValueError):
    """The input is not a record. `str()` of it says why and where, in English."""

    def __init__(
        self,
        cause: Cause,
        key: str = "",
        value: str = "",
        hand: int = 0,
        move: int = 0,
        line: int = 0,
        column: int = 0,
        seats: int = MOST_SEATS,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.key = key
        """The JSON key at fault, if there is one."""
        self.value = value
        """The value at fault as short, printable text."""
        self.hand = hand
        """Counts from 1; 0 when the fault is not inside a hand."""
        self.move = move
        """Counts from 1; 0 when the fault is not inside a move."""
        self.line = line
        """The line of the input that is at fault; 0 when no one line is known to be."""
        self.column = column
        """The character of that line at which the JSON breaks, from 1; 0 for any other fault."""
        self.seats = seats
        """BAD_PLAYERS and BAD_SEAT: how many seats the record's rules have."""

    def __str__(self) -> str:
        places = {"line": self.line, "column": self.column, "hand": self.hand, "move": self.move}
        where = ", ".join(f"{name} {number}" for name, number in places.items() if number)
        count, seats = _IN_WORDS[self.seats]
        facts = {"key": self.key, "value": self.value, "count": count, "seats": seats}
        message = _MESSAGES[self.cause].format(**facts)
        return f"{where}: {message}" if where else message


def printable(text: str) -> str:
    """Text from a stranger, with whatever could steer a terminal replaced."""
    return "".join(char if char.isprintable() else " " if char.isspace() else "?" for char in text)


def quote(value: object) -> str:
    """A JSON value of any size, as a message may show it."""
    match value:
        case str():
            more = "..." if len(value) > _LONGEST_VALUE else ""
            return f'"{printable(value[:_LONGEST_VALUE])}{more}"'
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case int() | float():
            return str(value) if abs(value) < 10**_LONGEST_VALUE else "a number out of range"
        case list():
            return "[...]"
        case _:
            return "{...}"
