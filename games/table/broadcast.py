"""Tells whoever holds sockets that a room has changed."""

from collections.abc import Callable
from functools import partial

from django.db import transaction

_listeners: list[Callable[[str], None]] = []


def listen(listener: Callable[[str], None]) -> None:
    """Have `listener` called with the code of each changed room, from any thread."""
    _listeners.append(listener)


def announce(code: str) -> None:
    """Announce a change after its transaction commits, never before."""
    for listener in _listeners:
        transaction.on_commit(partial(listener, code), robust=True)
