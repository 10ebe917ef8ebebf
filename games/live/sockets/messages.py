"""What a browser may send, and how fast: one JSON object with an `action`."""

import json
from dataclasses import dataclass
from typing import Final

from accounts.handles import player_id_of
from games.rules import Card, dealing

LONGEST_MESSAGE: Final = 4096
MOST_CARDS: Final = dealing.MOST_CARDS + 1
"""A whole hand, in the middle of an exchange."""
MESSAGES_PER_SECOND: Final = 20
BURST: Final = 200
ACTION_COST: Final = 4
"""In messages."""


class MalformedError(Exception):
    """Not a message, or not one with the fields that its action needs."""


@dataclass(frozen=True, slots=True)
class Message:
    action: str
    fields: dict[str, object]

    def number(self, name: str, below: int = 10**9) -> int:
        value = self.fields.get(name)
        # A form sends its numbers as text.
        if isinstance(value, str) and value.isascii() and value.isdigit():
            value = int(value)
        if type(value) is not int or not 0 <= value < below:
            raise MalformedError(name)
        return value

    def text(self, name: str) -> str:
        value = self.fields.get(name, "")
        if not isinstance(value, str):
            raise MalformedError(name)
        return value

    def player(self) -> int:
        player_id = player_id_of(self.text("player"))
        if player_id is None:
            raise MalformedError("player")
        return player_id

    def cards(self) -> tuple[Card, ...]:
        codes = self.fields.get("cards", [])
        if isinstance(codes, str):
            codes = codes.replace(",", " ").split()
        if not isinstance(codes, list) or len(codes) > MOST_CARDS:
            raise MalformedError("cards")
        try:
            return tuple(Card.parse(code if isinstance(code, str) else "") for code in codes)
        except ValueError:
            raise MalformedError("cards") from None


def read_message(text: str | None) -> Message:
    if text is None or len(text) > LONGEST_MESSAGE:
        raise MalformedError("size")
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        raise MalformedError("json") from None
    if not isinstance(fields, dict) or not isinstance(action := fields.get("action"), str):
        raise MalformedError("action")
    return Message(action, fields)


class Throttle:
    """A token bucket. Time is passed in, in seconds."""

    def __init__(self, now: float) -> None:
        self._tokens = float(BURST)
        self._at = now

    @property
    def is_strained(self) -> bool:
        return self._tokens < BURST - ACTION_COST

    def allow(self, now: float) -> bool:
        self._tokens = min(BURST, self._tokens + (now - self._at) * MESSAGES_PER_SECOND)
        self._at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def settle(self, *, legal_move: bool) -> None:
        """After an action that reached the database. The game itself limits legal moves."""
        self._tokens += 1 if legal_move else 1 - ACTION_COST
