"""Tells whoever holds sockets that a room, or a player's standing, has changed."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from django.db import transaction


class Announcement(NamedTuple):
    """It says only what to read again, so losing or repeating one does no harm."""

    topic: Literal["room", "player", "session"]
    key: str
    spoken: Any = None
    """If a message is all that changed the room: a `Spoken`, which saves its server the read."""


_listeners: list[Callable[[Announcement], None]] = []


def listen(listener: Callable[[Announcement], None]) -> None:
    """Have `listener` called with each announcement, from any thread."""
    _listeners.append(listener)


def announce(code: str, spoken: Any = None) -> None:
    _after_commit(Announcement("room", code, spoken))


def announce_player(player_id: int) -> None:
    """Their sanctions, whom they mute or follow, or what waits for them, have changed."""
    _after_commit(Announcement("player", str(player_id)))


def _after_commit(announcement: Announcement) -> None:
    # A function, since Django needs its name to log its failure.
    def tell_listeners() -> None:
        for listener in _listeners:
            listener(announcement)

    transaction.on_commit(tell_listeners, robust=True)
