"""Backups as files: their label, and working on one beside the site's own database."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Final, NamedTuple

from django.core.management import CommandError
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.utils import DEFAULT_DB_ALIAS

from murlan_site.stores.disks import is_of_the_disk, name_full_disk
from murlan_site.stores.durable.base import DatabaseWrapper

FORMAT: Final = 1
DRAFT: Final = "draft"

# Each finds a row only if the `old` backup is not from the past of the `main` one.
_OTHER_SITE: Final = """
    SELECT 1 FROM old.murlan_backup was, main.murlan_backup now
    WHERE was.secret_key <> now.secret_key
"""
_OTHER_HISTORY: Final = """
    SELECT 1 FROM old.play_game was LEFT JOIN main.play_game now USING (public_id)
    WHERE now.id IS NULL OR now.seq < was.seq
    UNION ALL SELECT 1 FROM old.accounts_player was JOIN main.accounts_player now USING (id)
    WHERE was.created_at <> now.created_at
    UNION ALL SELECT 1 FROM old.sqlite_sequence was LEFT JOIN main.sqlite_sequence now USING (name)
    WHERE name IN ('accounts_player', 'accounts_user') AND was.seq > coalesce(now.seq, 0)
"""


class Label(NamedTuple):
    made_at: datetime
    secret_key: str


def write_label(path: Path, label: Label) -> None:
    with closing(sqlite3.connect(path)) as file, file:
        file.execute("CREATE TABLE murlan_backup (format, made_at, secret_key)")
        row = FORMAT, label.made_at.isoformat(), label.secret_key
        file.execute("INSERT INTO murlan_backup VALUES (?, ?, ?)", row)


def why_not_replace(path: Path, newer: Path) -> str:
    """Empty if nothing is at `path` but an earlier state of the site that `newer` holds."""
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return ""
    if not path.is_file():
        return "is not a file"
    try:
        with closing(sqlite3.connect(f"{newer.as_uri()}?immutable=1", uri=True)) as both:
            both.execute("ATTACH ? AS old", [f"{path.as_uri()}?immutable=1"])
            if both.execute(_OTHER_SITE).fetchone():
                return "is a backup of another site, with another secret key"
            if both.execute(_OTHER_HISTORY).fetchone():
                return "is a backup with players or games that this database lacks"
    except sqlite3.Error:
        return "exists, and is not a backup that can be read"
    return ""


def take_label(path: Path) -> Label:
    """Check a copy of a backup, and leave it a plain database."""
    try:
        with closing(sqlite3.connect(path)) as file, file:
            row = file.execute("SELECT format, made_at, secret_key FROM murlan_backup").fetchone()
            whole = file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            file.execute("DROP TABLE murlan_backup")
    except sqlite3.Error as error:
        if is_of_the_disk(error):
            name_full_disk(error, path)
            raise
        row, whole = None, False
    if row is None or not whole:
        raise CommandError("This file is not a Murlan backup, or it is damaged.")
    if row[0] != FORMAT:
        raise CommandError("This backup is from a newer version of Murlan. Upgrade first.")
    return Label(datetime.fromisoformat(row[1]), row[2])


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
