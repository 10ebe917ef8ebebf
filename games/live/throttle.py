"""How fast one socket may send."""

from typing import Final

MESSAGES_PER_SECOND: Final = 20
BURST: Final = 100


class Throttle:
    """A token bucket. Time is passed in, in seconds."""

    def __init__(self, now: float) -> None:
        self._tokens = float(BURST)
        self._at = now

    def allow(self, now: float) -> bool:
        self._tokens = min(BURST, self._tokens + (now - self._at) * MESSAGES_PER_SECOND)
        self._at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True

    def refund(self) -> None:
        """A legal move is never too fast: the game itself limits those."""
        self._tokens += 1
