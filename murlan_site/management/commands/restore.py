"""`murlan restore FILE`."""

import sqlite3
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from murlan_site import claims, environment
from murlan_site.backups.restoring import holds_data, restore
from murlan_site.claims.refusals import InUseError


class Command(BaseCommand):
    help = "Make the database and the secret key those of a backup, from either engine."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="delete the accounts and games that are there"
        )

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"There is no file {file}.")
        try:
            with claims.sole_use():
                if not replace and holds_data():
                    raise CommandError(
                        "The database is not empty. Add --replace to delete all that it holds."
                    )
                label = restore(file)
        except InUseError:
            raise CommandError(
                "A server is using this database, and its games would be lost. Stop every server "
                "first, or restore into another MURLAN_DATA_DIR or DATABASE_URL."
            ) from None
        except (OSError, DatabaseError, sqlite3.Error) as error:
            reason = str(error).partition("\n")[0]
            raise CommandError(f"Cannot restore {file}: {reason}.") from error
        self.stdout.write(f"Restored the backup of {label.made_at:%Y-%m-%d %H:%M} UTC.")
        if environment.secret_key(settings.DATA_DIR) != label.secret_key:
            self.stderr.write(
                "MURLAN_SECRET_KEY is not the backup's key, so everyone would be logged out. "
                f"Set it to the text of {settings.DATA_DIR / environment.KEY_FILE}."
            )
