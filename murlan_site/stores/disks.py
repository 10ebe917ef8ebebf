"""Telling a full disk from a broken one. SQLite mostly calls both a "disk I/O error"."""

import errno
import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Final

_NO_ROOM: Final = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OF_THE_DISK: Final = (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL)
_PROBE_BYTES: Final = 64 * 1024


def lack_of_room(database: Path) -> str:
    """Why this file or its log cannot grow, in the system's words; empty if it can."""
    sizes = [0]
    for path in (database, Path(f"{database}-wal")):
        with suppress(OSError):
            sizes.append(path.stat().st_size)
    try:
        with tempfile.TemporaryFile(dir=database.parent) as probe:
            probe.seek(max(sizes))  # The system may also limit the size of one file.
            probe.write(bytes(_PROBE_BYTES))
    except OSError as error:
        return str(error.strerror) if error.errno in _NO_ROOM else ""
    return ""


def is_of_the_disk(error: BaseException) -> bool:
    """And not of what the database holds."""
    return _code(error) in _OF_THE_DISK


def name_full_disk(error: BaseException, database: Path) -> None:
    """Reword an error that SQLite met while writing this file, if it was for lack of room."""
    if is_of_the_disk(error):
        # A write that failed may have given its room back.
        said_so = str(error) if _code(error) == sqlite3.SQLITE_FULL else ""
        if cause := lack_of_room(database) or said_so:
            error.args = (f"the disk is full ({cause})",)


def _code(error: BaseException) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF
