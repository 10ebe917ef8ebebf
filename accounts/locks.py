"""Locks for what has no row to lock, each held until its transaction ends.

On SQLite they do nothing: every transaction there has the whole database to itself.
"""

import zlib
from enum import IntEnum

from django.db import connection


class Lock(IntEnum):
    """The numbers of PostgreSQL's advisory locks. Servers of different versions must agree."""

    SEATING = 1
    RATINGS = 2
    REVIEWS = 3
    NEW_GUEST = 4
    LISTS = 5
    """Whom one player follows and avoids."""
    REPORTS = 6
    ERRORS = 7
    # These last as long as a connection.
    STARTING = 101
    SERVING = 102
    SECRET_KEY = 103


def take(lock: Lock, about: object = "", *, shared: bool = False) -> None:
    assert connection.in_atomic_block, "The lock would be gone at once."
    if connection.vendor == "postgresql":
        function = "pg_advisory_xact_lock_shared" if shared else "pg_advisory_xact_lock"
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT {function}(%s, %s)", [lock.value, number_for(about)])


def number_for(about: object) -> int:
    return zlib.crc32(str(about).encode()) >> 1
