"""Making a backup of one instant, without holding up a single move."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from murlan_site import data_folder
from murlan_site.backups import files
from murlan_site.backups.copying import copy_table, tables_of
from murlan_site.backups.versions import migrations_of
from murlan_site.stores.disks import name_full_disk


def back_up(path: Path) -> None:
    with _drafted_in(path.parent) as draft:
        if obstacle := files.why_not_replace(path, draft):
            raise CommandError(f"{path} {obstacle}. It was left as it is: choose another name.")
        data_folder.put_in_place(draft, path)


def set_aside(name: str) -> Path:
    """A backup in the data folder. It gets a number if another would be lost under this name."""
    folder = backups_folder()
    with _drafted_in(folder) as draft:
        paths = (folder / f"{name}{f'.{n}' if n else ''}.backup" for n in count())
        path = next(path for path in paths if not files.why_not_replace(path, draft))
        data_folder.put_in_place(draft, path)
    return path


def backups_folder() -> Path:
    folder: Path = settings.DATA_DIR / data_folder.BACKUPS
    folder.mkdir(mode=0o700, exist_ok=True)
    data_folder.sync(folder.parent)
    return folder


@contextmanager
def _drafted_in(folder: Path) -> Iterator[Path]:
    site = connections[DEFAULT_DB_ALIAS]
    label = files.Label(timezone.now(), settings.SECRET_KEY)
    with data_folder.draft_in(folder) as draft:
        try:
            if site.vendor == "postgresql":
                _copy_postgresql(draft)
            else:
                with closing(sqlite3.connect(site.settings_dict["NAME"], timeout=20)) as database:
                    database.execute("VACUUM INTO ?", [str(draft)])
            files.write_label(draft, label)
        except sqlite3.Error as error:
            name_full_disk(error, draft)
            raise
        yield draft


def _copy_postgresql(draft: Path) -> None:
    site = connections[DEFAULT_DB_ALIAS]
    with transaction.atomic():
        with site.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        # Before an upgrade, the tables are older than the code.
        applied = migrations_of(site, "The database").applied
        with files.opened(draft, DEFAULT_DB_ALIAS) as copy:
            executor = MigrationExecutor(copy)
            plan = [(executor.loader.graph.nodes[step], False) for step in applied]
            apps = executor.migrate(applied, plan).apps
        with files.opened(draft) as copy, transaction.atomic(copy.alias):
            for model in tables_of(apps):
                copy_table(model, site, copy)
