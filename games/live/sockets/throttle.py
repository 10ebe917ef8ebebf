"""How fast one socket may send."""

from typing import Final

MESSAGES_PER_SECOND: Final = 20
BURST: Final = 200
ACTION_COST: Final = 4
"""In messages."""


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
