"""Restoring a backup: all of it, or nothing."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from django.utils import timezone

from accounts.models import Player, User
from games.live.models import Server
from games.play.deadlines import renew_clocks
from games.play.models import Game
from games.rooms.models import Room, RoomSeat
from murlan_site.backups import files
from murlan_site.backups.copying import copy_table, tables_of
from murlan_site.backups.versions import applied_to
from murlan_site.environment import KEY_FILE


def holds_data() -> bool:
    """One that cannot be read may."""
    site = connections[DEFAULT_DB_ALIAS]
    try:
        tables = site.introspection.table_names()
        return any(
            model._meta.db_table in tables and model._default_manager.exists()
            for model in (User, Player, Game)
        )
    except DatabaseError:
        return True


def restore(path: Path) -> files.Label:
    """The caller has the database to itself."""
    site = connections[DEFAULT_DB_ALIAS]
    with files.draft_in(settings.DATA_DIR) as draft, files.draft_in(settings.DATA_DIR) as key:
        shutil.copyfile(path, draft)
        label = files.take_label(draft)
        key.write_text(label.secret_key)
        with files.opened(draft, DEFAULT_DB_ALIAS) as copy:
            applied_to(copy, "This backup")
            call_command("migrate", interactive=False, verbosity=0)
            _resume_tables(timezone.now())
        if site.vendor == "postgresql":
            _fill_postgresql(draft)
        else:
            site.close()
            _replace_sqlite(Path(site.settings_dict["NAME"]), draft)
        files.put_in_place(key, settings.DATA_DIR / KEY_FILE)
    return label


def _resume_tables(now: datetime) -> None:
    """However old the backup is, nobody has been away and no room has been idle."""
    Server.objects.all().delete()
    Room.objects.filter(closed_at=None).update(active_at=now)
    RoomSeat.objects.update(seen_at=now)
    Game.objects.filter(ended_at=None, deserted_at__isnull=False).update(deserted_at=now)
    renew_clocks(now)


def _fill_postgresql(draft: Path) -> None:
    site = connections[DEFAULT_DB_ALIAS]
    applied_to(site, "The database")
    call_command("migrate", interactive=False, verbosity=0)
    models = tables_of(apps)
    tables = [model._meta.db_table for model in models]
    with files.opened(draft) as copy, transaction.atomic():
        with site.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            # Restarting the sequences also lets a rollback undo what is then done to them.
            for statement in site.ops.sql_flush(no_style(), tables, reset_sequences=True):
                cursor.execute(statement)
        for model in models:
            copy_table(model, copy, site)
        with site.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(map(site.ops.quote_name, tables))}")


def _replace_sqlite(database: Path, draft: Path) -> None:
    # The old log must never meet the new file, and the old file must be whole without it.
    try:
        with closing(sqlite3.connect(database)) as old:
            old.execute("PRAGMA journal_mode=DELETE")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise CommandError(f"Another program has {database} open. Stop it first.") from None
    for suffix in ("-wal", "-shm", "-journal"):
        Path(f"{database}{suffix}").unlink(missing_ok=True)
    files.put_in_place(draft, database)
