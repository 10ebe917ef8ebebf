"""Restoring a backup: all of it, or nothing."""

import shutil
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connections, transaction
from django.utils import timezone

from accounts.models import Player, User
from games.live.models import Server
from games.play.models import Game
from murlan_site import data_folder, keys
from murlan_site.backups import files, saving
from murlan_site.backups.copying import copy_table, tables_of
from murlan_site.backups.versions import migrations_of
from murlan_site.owner import journal


def holds_data() -> bool:
    """One that cannot be read may."""
    try:
        return keys.has_rows(User, Player, Game)
    except DatabaseError:
        return True


def restore(path: Path, tell_of: Callable[[Path], None]) -> files.Label:
    """The caller has the database to itself, and is told where what is replaced has been kept."""
    site, folder = connections[DEFAULT_DB_ALIAS], settings.DATA_DIR
    file = Path(site.settings_dict["NAME"]) if site.vendor == "sqlite" else None
    beside = file.parent if file else folder
    with data_folder.draft_in(beside) as draft, data_folder.draft_in(folder) as key:
        shutil.copyfile(path, draft)
        label = files.take_label(draft)
        key.write_text(label.secret_key)
        with files.opened(draft, DEFAULT_DB_ALIAS) as copy:
            migrations_of(copy, "This backup")
            _migrate()
            Server.objects.all().delete()
            journal.note_backup(path.resolve(), label.made_at)  # It cannot hold its own note.
        _set_aside(label.secret_key, tell_of)
        if file:
            site.close()
            _replace_sqlite(file, draft)
        else:
            _fill_postgresql(draft)
        data_folder.put_in_place(key, folder / data_folder.KEY)
    return label


def _migrate() -> None:
    """Django's own command, since the site's would take a backup and a claim of its own."""
    call_command(migrate.Command(), interactive=False, verbosity=0)


def _set_aside(new_key: str, tell_of: Callable[[Path], None]) -> None:
    name = f"before-restore-{timezone.now():%Y-%m-%d-%H%M%S}"
    saved = {new_key, ""}
    if keys.is_missing():
        settings.SECRET_KEY = new_key  # It may be the lost one, as a made-up key cannot be.
    if holds_data():
        try:
            tell_of(saving.set_aside(name))
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            # A damaged database is the usual reason to restore, and may still be worth mending.
            tell_of(_copy_files(name, *data_folder.DATABASE_FILES, data_folder.KEY))
            return
        saved.add(settings.SECRET_KEY)
    if data_folder.read_key(settings.DATA_DIR) not in saved:
        tell_of(_copy_files(name, data_folder.KEY))


def _copy_files(name: str, *file_names: str) -> Path:
    kept = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=saving.backups_folder()))
    for file in (settings.DATA_DIR / file_name for file_name in file_names):
        if file.exists():
            data_folder.sync(Path(shutil.copy(file, kept)))
    data_folder.sync(kept)
    data_folder.sync(kept.parent)
    return kept


def _fill_postgresql(draft: Path) -> None:
    site = connections[DEFAULT_DB_ALIAS]
    migrations_of(site, "The database")
    _migrate()
    models = tables_of(apps)
    tables = [model._meta.db_table for model in models]
    with files.opened(draft) as copy, transaction.atomic():
        with site.cursor() as cursor:
            cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
            cursor.execute("ALTER TABLE moderation_auditentry DISABLE TRIGGER audit_no_truncate")
            # Restarting the sequences also lets a rollback undo what is then done to them.
            for statement in site.ops.sql_flush(no_style(), tables, reset_sequences=True):
                cursor.execute(statement)
            cursor.execute("ALTER TABLE moderation_auditentry ENABLE TRIGGER audit_no_truncate")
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
    data_folder.put_in_place(draft, database)
