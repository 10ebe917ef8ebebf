"""`murlan restore FILE`."""

from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection

from murlan_site import data_folder, environment, stores
from murlan_site.backups.restoring import holds_data, restore
from murlan_site.management.base import failing_as, with_servers_stopped


class Command(BaseCommand):
    help = "Make the database and the secret key those of a backup, from either engine."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace",
            action="store_true",
            help="set the accounts and games that are there aside, in the data folder",
        )

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        advice = "Stop every server first, or restore into another MURLAN_DATA_DIR or DATABASE_URL."
        with failing_as(f"Cannot restore {file}"), with_servers_stopped(advice):
            if not replace and holds_data():
                raise CommandError(
                    "The database is not empty. Add --replace to set all that it holds aside."
                )
            label = restore(file, self._tell_of)
        self.stdout.write(
            f"Restored the backup of {label.made_at:%Y-%m-%d %H:%M} UTC "
            f"to {stores.describe(connection)}."
        )
        if environment.secret_key(settings.DATA_DIR) != label.secret_key:
            self.stderr.write(
                "MURLAN_SECRET_KEY is not the backup's key. Before you start the site, "
                f"set it to the text of {settings.DATA_DIR / data_folder.KEY}."
            )

    def _tell_of(self, kept: Path) -> None:
        self.stdout.write(f"What is replaced has been set aside as {kept}")
