"""Copying tables from one engine to the other, a few rows at a time."""

from collections.abc import Iterable, Iterator
from typing import Any, Final

from django.apps.registry import Apps
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.models import AutoField, Model

ROWS_AT_ONCE: Final = 5000


def tables_of(apps: Apps) -> list[type[Model]]:
    models = apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def copy_table(model: type[Model], source: Database, target: Database) -> None:
    """Into an empty table, inside a transaction on the target."""
    fields = model._meta.local_concrete_fields
    stored = model._base_manager.using(source.alias).order_by("pk")
    rows = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in stored.values_list(*(field.attname for field in fields)).iterator(ROWS_AT_ONCE)
    )
    quote = target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    _write(target, f"{quote(model._meta.db_table)} ({columns})", len(fields), rows)
    # A session may still name a guest who has been deleted, so no id may ever be used again.
    if isinstance(model._meta.pk, AutoField) and (last := _last_id(model, source)):
        _set_last_id(model, target, last)


def _write(target: Database, table: str, width: int, rows: Iterator[Iterable[Any]]) -> None:
    with target.cursor() as cursor, target.wrap_database_errors:
        if target.vendor == "postgresql":
            with cursor.cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            places = ", ".join(["%s"] * width)
            cursor.cursor.executemany(f"INSERT INTO {table} VALUES ({places})", rows)  # noqa: S608


def _last_id(model: type[Model], database: Database) -> int | None:
    table, column = model._meta.db_table, model._meta.pk.column
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            sequence = "pg_get_serial_sequence(%s, %s)"
            cursor.execute(f"SELECT pg_sequence_last_value({sequence})", [table, column])
        else:
            cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [table])
        last: int | None = cursor.fetchone()[0]
    return last


def _set_last_id(model: type[Model], database: Database, last: int) -> None:
    table, column = model._meta.db_table, model._meta.pk.column
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            sequence = "pg_get_serial_sequence(%s, %s)"
            cursor.execute(f"SELECT setval({sequence}, %s)", [table, column, last])
        else:
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [table])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, last])
