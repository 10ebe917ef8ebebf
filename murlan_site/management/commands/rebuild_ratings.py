"""`murlan rebuild_ratings`."""

from typing import Any

from django.core.management.base import BaseCommand

from games.ratings.rebuilding import rebuild
from murlan_site.management.base import failing_as, require_site, with_servers_stopped


class Command(BaseCommand):
    help = "Rebuild all ratings and statistics from the games' logs, with every server stopped."

    def handle(self, *args: Any, **options: Any) -> None:
        def progress(done: int, total: int) -> None:
            if done % 1000 == 0:
                self.stdout.write(f"{done} of {total} games")

        with failing_as("Nothing was rebuilt"):
            require_site()
            with with_servers_stopped("Its tables would stand still: stop every server first."):
                self.stdout.write(f"Games counted: {rebuild(progress)}.")
