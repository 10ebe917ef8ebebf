"""`manage.py`, which kills itself with SIGKILL at a chosen statement.

A draw or a scoring takes milliseconds, so a kill from outside would seldom land inside one. A wire
is a file in the data folder. The server that trips it renames it first, so only one dies of it.
"""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Final, NamedTuple

from django.db.backends.signals import connection_created

from murlan_site.cli import main

PROGRAM: Final = (sys.executable, "-m", f"{__package__}.tripwires")
_UNFINISHED: Final = (
    "SELECT 1 FROM tournaments_table WHERE finished_at IS NULL AND round_id = "
    "(SELECT round_id FROM tournaments_table WHERE id = %s)"
)


class Wire(NamedTuple):
    name: str
    statement: str
    """How it begins."""
    unless: str = ""
    """A query that must then find nothing, given the statement's last parameter."""

    def lay(self, folder: Path, *, committed: bool) -> None:
        """The kill comes right after the statement, or right after its transaction's commit."""
        self._file(folder, committed).touch()

    def take_victim(self, folder: Path) -> int | None:
        """The process that has tripped it."""
        for file in folder.glob(f"tripped-{self.name}.*"):
            file.unlink()
            return int(file.suffix[1:])
        return None

    def trip(self, folder: Path, committed: bool) -> None:
        with suppress(FileNotFoundError):
            self._file(folder, committed).rename(folder / f"tripped-{self.name}.{os.getpid()}")
            os.kill(os.getpid(), signal.SIGKILL)

    def _file(self, folder: Path, committed: bool) -> Path:
        return folder / f"wire-{self.name}-{committed}"


DRAW: Final = Wire("draw", 'INSERT INTO "tournaments_seating"')
OPENING: Final = Wire("opening", 'UPDATE "tournaments_table" SET "room_id"')
LAST_TABLE: Final = Wire("last_table", 'UPDATE "tournaments_table" SET "finished_at"', _UNFINISHED)
SCORING: Final = Wire("scoring", 'UPDATE "tournaments_seating" SET "tenths"')
WIRES: Final = (DRAW, OPENING, LAST_TABLE, SCORING)


def _watch_every_connection(folder: Path) -> None:
    def watched(execute: Callable[..., Any], sql: str, values: Any, many: bool, on: Any) -> Any:
        result, connection = execute(sql, values, many, on), on["connection"]
        for wire in (wire for wire in WIRES if sql.startswith(wire.statement)):
            if wire.unless:
                with connection.cursor() as cursor:
                    if cursor.execute(wire.unless, values[-1:]).fetchone():
                        continue
            wire.trip(folder, False)
            connection.on_commit(partial(wire.trip, folder, True))
        return result

    def wrap(connection: Any, **_: Any) -> None:
        connection.execute_wrappers[:] = [watched]

    connection_created.connect(wrap, weak=False)


if __name__ == "__main__":
    _watch_every_connection(Path(os.environ["MURLAN_DATA_DIR"]))
    main()
