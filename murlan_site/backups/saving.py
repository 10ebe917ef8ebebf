"""Making a backup of one instant, without holding up a single move."""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from murlan_site.backups import files
from murlan_site.backups.copying import copy_table, tables_of
from murlan_site.backups.versions import applied_to
from murlan_site.claims import advisory


def back_up(path: Path) -> None:
    site = connections[DEFAULT_DB_ALIAS]
    label = files.Label(timezone.now(), settings.SECRET_KEY)
    with files.draft_in(path.parent) as draft:
        if site.vendor == "postgresql":
            _copy_postgresql(draft)
        else:
            _copy_sqlite(Path(site.settings_dict["NAME"]), draft)
        files.write_label(draft, label)
        files.put_in_place(draft, path)


def _copy_sqlite(database: Path, draft: Path) -> None:
    if not database.exists():
        raise CommandError(f"There is no database at {database}. Check MURLAN_DATA_DIR.")
    with closing(sqlite3.connect(database, timeout=20)) as site:
        site.execute("VACUUM INTO ?", [str(draft)])


def _copy_postgresql(draft: Path) -> None:
    site = connections[DEFAULT_DB_ALIAS]
    advisory.connect().close()  # It says why, if the database cannot be reached.
    with transaction.atomic():
        with site.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
        # A host may well upgrade first and then back up, so the tables may be older than the code.
        applied = applied_to(site, "The database")
        if not applied:
            raise CommandError("The database is empty. Check DATABASE_URL.")
        with files.opened(draft, DEFAULT_DB_ALIAS) as copy:
            executor = MigrationExecutor(copy)
            plan = [(executor.loader.graph.nodes[step], False) for step in applied]
            apps = executor.migrate(applied, plan).apps
        with files.opened(draft) as copy, transaction.atomic(copy.alias):
            for model in tables_of(apps):
                copy_table(model, site, copy)
