"""`murlan backup FILE`."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.utils import timezone

from murlan_site import keys, stores
from murlan_site.backups.saving import back_up
from murlan_site.management.base import failing_as, require_database
from murlan_site.owner import journal


class Command(BaseCommand):
    help = "Write the database and the secret key to one file. Games go on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="it may be an earlier backup of this site")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        summary = f"Cannot write a backup of {stores.describe(connection)} to {file}"
        with failing_as(summary):
            require_database()
        try:
            with failing_as(summary):
                keys.verify()
                back_up(file.resolve())
        except CommandError as failure:
            journal.note_failed_backup(str(failure))  # Nobody reads what cron was told.
            raise
        journal.note_backup(file.resolve(), timezone.now())
        self.stdout.write(
            f"Saved {stores.describe(connection)} to {file} ({file.stat().st_size / 1e6:.1f} MB). "
            "It holds sessions and the secret key: keep it private."
        )
