"""`manage.py rebuild_ratings`."""

from typing import Any

from django.core.management.base import BaseCommand

from games.ratings.rebuilding import rebuild


class Command(BaseCommand):
    help = (
        "Rebuilds all ratings and statistics from the games' logs, in one transaction. "
        "Stop the site first: no move can be stored meanwhile."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        def progress(done: int, total: int) -> None:
            if done % 1000 == 0:
                self.stdout.write(f"{done} of {total} games")

        self.stdout.write(f"Games counted: {rebuild(progress)}.")
