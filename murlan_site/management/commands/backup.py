"""`murlan backup FILE`."""

from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandParser
from django.db import connection

from murlan_site import keys, stores
from murlan_site.backups.saving import back_up
from murlan_site.management.base import failing_as, require_database


class Command(BaseCommand):
    help = "Write the database and the secret key to one file. Games go on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="it may be an earlier backup of this site")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with failing_as(f"Cannot write a backup of {stores.describe(connection)} to {file}"):
            require_database()
            keys.verify()
            back_up(file.resolve())
        self.stdout.write(
            f"Saved {stores.describe(connection)} to {file} ({file.stat().st_size / 1e6:.1f} MB). "
            "It holds sessions and the secret key: keep it private."
        )
