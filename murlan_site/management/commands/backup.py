"""`murlan backup FILE`."""

import sqlite3
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError

from murlan_site.backups.files import is_backup
from murlan_site.backups.saving import back_up


class Command(BaseCommand):
    help = "Write the database and the secret key to one file. Games go on meanwhile."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="an earlier backup of this name is replaced")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            if file.exists() and not is_backup(file):
                raise CommandError(f"{file} exists, and is not a backup. Choose another name.")
            back_up(file.resolve())
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        except (DatabaseError, sqlite3.Error) as error:
            reason = str(error).partition("\n")[0]
            raise CommandError(f"No backup was made: {reason}.") from error
        self.stdout.write(
            f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB). "
            "It holds sessions and the secret key: keep it private."
        )
