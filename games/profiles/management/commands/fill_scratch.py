"""`manage.py fill_scratch`."""

from typing import Any

from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from games.profiles.scratch.filling import database_is_empty, fill
from games.profiles.scratch.pool import POOL


class Command(BaseCommand):
    help = (
        "Fills an empty database with simulated players and games, for benchmarks. "
        f"Bots play {POOL} games, whose scores and figures are reused at random tables. "
        "Writes accounts that cannot log in, games, seats, results, ratings and totals. "
        "Writes no deals and no moves, so these games cannot be replayed or rebuilt."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--games", type=int, required=True, metavar="N")
        parser.add_argument("--seed", type=int, default=1, metavar="S")

    def handle(self, *args: Any, games: int, seed: int, **options: Any) -> None:
        if games < 1:
            raise CommandError("--games must be at least 1.")
        if not database_is_empty():
            raise CommandError(
                "This database already holds players or games, and was left as it is. "
                "Set MURLAN_DATA_DIR to a new folder."
            )
        call_command("migrate", verbosity=0)

        def progress(done: int) -> None:
            if done % 10_000 == 0 or done == games:
                self.stdout.write(f"{done} of {games} games")

        fill(games, seed, timezone.now(), progress)
