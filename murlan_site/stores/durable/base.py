"""Django's SQLite backend, made private, safe to migrate and plain about a full disk."""

import sqlite3
from contextlib import suppress
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from types import TracebackType
from typing import Any

from django.db.backends.sqlite3 import base, schema
from django.db.models import Model
from django.db.utils import DatabaseErrorWrapper

from murlan_site.data_folder import create_private
from murlan_site.stores.disks import name_full_disk


def _read_time(stored: bytes) -> datetime | None:
    with suppress(ValueError):
        return datetime.fromisoformat(stored.decode())
    return None


# SQLite stores anything in any column. A bad time or byte must spoil its row, not the whole query.
sqlite3.register_converter("datetime", _read_time)


class _SchemaEditor(schema.DatabaseSchemaEditor):
    def _remake_table(self, model: type[Model], *args: Any, **kwargs: Any) -> None:
        """Most changes copy the rows to a new table, without the old one's last id or triggers.

        A session may still name a guest who has been deleted, so no id may ever be used again.
        """
        table = [model._meta.db_table]
        with self.connection.cursor() as cursor:
            cursor.execute("SELECT name, seq FROM sqlite_sequence WHERE name = %s", table)
            sequence = cursor.fetchone()
            cursor.execute(
                "SELECT sql FROM sqlite_master WHERE type = 'trigger' AND tbl_name = %s", table
            )
            triggers = [statement for (statement,) in cursor.fetchall()]
        super()._remake_table(model, *args, **kwargs)  # type: ignore[misc]
        if sequence:
            self.execute("DELETE FROM sqlite_sequence WHERE name = %s", table)
            self.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", sequence)
        for statement in triggers:
            self.execute(statement, None)


class _Errors(DatabaseErrorWrapper):
    wrapper: base.DatabaseWrapper

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        if error is not None:
            name_full_disk(error, Path(self.wrapper.settings_dict["NAME"]))
            super().__exit__(kind, error, traceback)


class DatabaseWrapper(base.DatabaseWrapper):
    SchemaEditorClass = _SchemaEditor

    @cached_property
    def wrap_database_errors(self) -> DatabaseErrorWrapper:
        return _Errors(self)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        # SQLite would let everyone read a new file. It gives the log beside it the same rights.
        create_private(Path(conn_params["database"]))
        opened = super().get_new_connection(conn_params)
        opened.text_factory = partial(str, encoding="utf-8", errors="replace")
        return opened
