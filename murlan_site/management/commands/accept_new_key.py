"""`murlan accept_new_key`."""

from typing import Any

from django.core.management import BaseCommand
from django.db import connection
from django.utils import timezone

from murlan_site import keys
from murlan_site.backups.saving import set_aside
from murlan_site.backups.versions import migrations_of
from murlan_site.management.base import failing_as, require_database, with_servers_stopped


class Command(BaseCommand):
    help = (
        "Go on without the secret key that the database was used with. "
        "Everyone is logged out, and guests lose their games."
    )
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        with failing_as("The key was not replaced"):
            require_database()
            migrations_of(connection, "The database")
            with with_servers_stopped("Stop every server first."):
                if not keys.is_lost():
                    self.stdout.write("The secret key is the database's own. Nothing was changed.")
                    return
                kept = set_aside(f"before-new-key-{timezone.now():%Y-%m-%d-%H%M%S}")
                keys.start_afresh()
        self.stdout.write(
            "The site has a new secret key. Accounts can log in again with their passwords. "
            f"Should the old key turn up, the old sessions are in {kept}"
        )
