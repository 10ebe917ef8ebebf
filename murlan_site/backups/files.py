"""Backups as files: their label, and working on one beside the site's own database."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Final, NamedTuple

from django.core.management import CommandError
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.utils import DEFAULT_DB_ALIAS

FORMAT: Final = 1
DRAFT: Final = "draft"


class Label(NamedTuple):
    made_at: datetime
    secret_key: str


def write_label(path: Path, label: Label) -> None:
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("CREATE TABLE murlan_backup (format, made_at, secret_key)")
        row = FORMAT, label.made_at.isoformat(), label.secret_key
        file.execute("INSERT INTO murlan_backup VALUES (?, ?, ?)", row)


def is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    try:
        address = f"{path.resolve().as_uri()}?immutable=1"
        with closing(sqlite3.connect(address, uri=True)) as file:
            return file.execute("SELECT 1 FROM murlan_backup").fetchone() is not None
    except sqlite3.Error:
        return False


def take_label(path: Path) -> Label:
    """Check a copy of a backup, and leave it a plain database."""
    try:
        with closing(sqlite3.connect(path)) as file, file:
            row = file.execute("SELECT format, made_at, secret_key FROM murlan_backup").fetchone()
            whole = file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            file.execute("DROP TABLE murlan_backup")
    except sqlite3.Error:
        row, whole = None, False
    if row is None or not whole:
        raise CommandError("This file is not a Murlan backup, or it is damaged.")
    if row[0] != FORMAT:
        raise CommandError("This backup is from a newer version of Murlan. Upgrade first.")
    return Label(datetime.fromisoformat(row[1]), row[2])


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It is deleted unless it has been moved."""
    with tempfile.TemporaryDirectory(prefix=".murlan-draft-", dir=folder) as scratch:
        draft = Path(scratch) / DRAFT
        draft.touch(mode=0o600)
        yield draft


def put_in_place(draft: Path, path: Path) -> None:
    """Even after a power cut, `path` is all of the draft or what it was before."""
    _sync(draft)
    draft.replace(path)
    _sync(path.parent)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def opened(path: Path, alias: str = DRAFT) -> Iterator[BaseDatabaseWrapper]:
    """A draft as a database of this thread. As the default one, it can be migrated."""
    described = {"NAME": path, "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}
    complete = connections.configure_settings({DEFAULT_DB_ALIAS: described})[DEFAULT_DB_ALIAS]
    own = connections[DEFAULT_DB_ALIAS]
    connections[alias] = draft = DatabaseWrapper(complete, alias)
    try:
        yield draft
    finally:
        draft.close()
        del connections[alias]
        connections[DEFAULT_DB_ALIAS] = own
