"""A log handler that counts errors in memory, so that it works when the database is their cause.

It keeps what kind of error it was and where in the code. A message may quote a card, a secret or
an address, so only the system's and the database's own words for a failure are kept.
"""

import errno
import logging
import os
import re
import threading
import traceback
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Final, NamedTuple

from games.play import OUTAGES

MOST_KINDS: Final = 50
_LONGEST: Final = 200
_OURS: Final = ("accounts.", "games.", "murlan_site.")
# Any stranger can provoke the first. Mail has a place of its own on the page.
_IGNORED: Final = ("django.security.", "accounts.mail")
_FULL: Final = ("disk is full", "no space left", "disk quota")


class Kind(NamedTuple):
    cause: str
    """What the advice depends on: `disk`, `database` or `program`."""
    name: str
    """The exception's class, or else the log's line without its values."""
    place: str
    """The innermost line of the site's own code."""


@dataclass(frozen=True)
class Sighting:
    route: str
    times: int
    first_at: datetime
    last_at: datetime


_unsaved: Final[dict[Kind, Sighting]] = {}
_lock: Final = threading.RLock()


class Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.name.startswith(_IGNORED):
            return
        with suppress(Exception):  # The error is in the log anyway.
            match = getattr(getattr(record, "request", None), "resolver_match", None)
            route = f"/{match.route}"[:_LONGEST] if match else ""
            at = datetime.fromtimestamp(record.created, UTC)
            remember(_kind_of(record), Sighting(route, 1, at, at))


def remember(kind: Kind, seen: Sighting) -> None:
    with _lock:
        if had := _unsaved.pop(kind, None):
            first, last = min(had.first_at, seen.first_at), max(had.last_at, seen.last_at)
            seen = Sighting(seen.route or had.route, had.times + seen.times, first, last)
        _unsaved[kind] = seen
        if len(_unsaved) > MOST_KINDS:
            del _unsaved[next(iter(_unsaved))]


def unsaved(*, take: bool = False) -> dict[Kind, Sighting]:
    """Whoever takes them and cannot save them must `remember` them again."""
    with _lock:
        found = dict(_unsaved)
        if take:
            _unsaved.clear()
    return found


def _kind_of(record: logging.LogRecord) -> Kind:
    error = record.exc_info[1] if record.exc_info else getattr(record, "error", None)
    place = f"{record.name}.{record.funcName}:{record.lineno}"
    if error is None:
        # Another library may have put values into the line itself.
        ours = record.name.startswith(_OURS)
        name = re.sub("%[sdr]", "…", record.msg) if ours else record.name
        return Kind("program", name[:_LONGEST], place[:_LONGEST])
    name, cause = type(error).__qualname__, "program"
    if isinstance(error, OUTAGES):
        name, cause = f"{name}: " + str(error).partition("\n")[0], "database"
    elif isinstance(error, OSError) and error.errno in errno.errorcode:
        name = f"{name}: {os.strerror(error.errno or 0)}"
    if any(words in name.lower() for words in _FULL):
        cause = "disk"
    for frame, line in traceback.walk_tb(error.__traceback__):
        if (module := frame.f_globals.get("__name__", "")).startswith(_OURS):
            place = f"{module}.{frame.f_code.co_qualname}:{line}"
    # An outage fails everything at once, wherever it happens to be.
    return Kind(cause, name[:_LONGEST], place[:_LONGEST] if cause == "program" else "")
