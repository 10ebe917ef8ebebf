"""Django's migrate, which `serve` runs too, with a backup first and no server beside it."""

from typing import Any

from django.core.management.commands.migrate import Command as DjangoCommand
from django.db import connection

from murlan_site import claims, keys, stores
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
            keys.establish()
            # Naming a migration may undo those after it.
            if not (pending or options["migration_name"]):
                super().handle(*args, **options)
                return
            with with_servers_stopped("Stop every server before you upgrade."):
                if applied:
                    self._back_up(len(applied))
                super().handle(*args, **options)

    def _back_up(self, version: int) -> None:
        keys.verify()
        with failing_as("The database was not upgraded, because no backup could be made first"):
            # Named for the version, so that a start that fails again and again fills no disk.
            path = set_aside(f"before-upgrade-{version}")
        self.stdout.write(f"Upgrading the database. A backup from before is at {path}")
        self.stdout.flush()
