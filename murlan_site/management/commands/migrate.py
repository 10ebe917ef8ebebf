"""Django's migrate, which `serve` runs too, with a backup first and no server beside it."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands.migrate import Command as DjangoCommand
from django.db import connection

from murlan_site import claims, data_folder, keys, stores
from murlan_site.backups.saving import set_aside
from murlan_site.backups.versions import migrations_of
from murlan_site.management.base import failing_as, with_servers_stopped


class Command(DjangoCommand):
    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with failing_as(f"Cannot prepare {stores.describe(connection)}"), claims.turn_to_prepare():
            applied, pending = migrations_of(connection, "The database")
            if not applied:
                _refuse_if_database_is_lost()
            keys.establish()
            # Naming a migration may undo those after it.
            if not (pending or options["migration_name"]):
                super().handle(*args, **options)
                return
            with with_servers_stopped("Stop every server before you upgrade."):
                if applied:
                    self._back_up(len(applied))
                super().handle(*args, **options)
                _under_way().unlink(missing_ok=True)

    def _back_up(self, version: int) -> None:
        keys.verify()
        with failing_as("The database was not upgraded, because no backup could be made first"):
            # Named for the version, so that a start that fails again and again fills no disk.
            path = set_aside(f"before-upgrade-{version}")
            # After a start that was cut short, only the first backup suits the old version.
            with suppress(FileNotFoundError, ValueError):
                earlier, name = _under_way().read_text().split()
                if int(earlier) < version and path.with_name(name).exists():
                    version, path = int(earlier), path.with_name(name)
            _under_way().write_text(f"{version} {path.name}")
        self.stdout.write(f"Upgrading the database. A backup from before is at {path}")
        self.stdout.flush()


def _under_way() -> Path:
    return Path(settings.DATA_DIR, data_folder.BACKUPS, ".upgrading")


def _refuse_if_database_is_lost() -> None:
    """An empty site would know no browser's session, and tell each to forget it."""
    folder = settings.DATA_DIR
    served = any(folder.glob(f"*/{data_folder.STATIC_STAMP}"))
    if connection.vendor == "sqlite" and served and data_folder.read_key(folder):
        raise CommandError(
            f"A site has run in {folder}, but its database is not there. Set DATABASE_URL if it "
            f"is on PostgreSQL, or restore a backup. To start a new site, delete "
            f"{folder / data_folder.KEY}."
        )
