"""Fills an empty database with simulated players and games, for benchmarks.

Bots play a few games, whose scores and figures are reused at random tables. It writes accounts that
cannot log in, games, seats, results, ratings and totals, but no deals or moves to replay.
With --whole it adds one player's moves, and rooms, guests, clubs, tournaments and the rest.
"""

import argparse
import os
import sys

import django
from django.core.management import call_command
from django.utils import timezone


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.scratch", description=__doc__)
    parser.add_argument("--games", type=int, required=True, metavar="N")
    parser.add_argument("--seed", type=int, default=1, metavar="S")
    parser.add_argument("--whole", action="store_true")
    given = parser.parse_args(arguments)
    if given.games < 1:
        parser.error("--games must be at least 1")

    from .filling import database_is_empty, fill  # noqa: PLC0415 (models need Django set up)
    from .surroundings import surround  # noqa: PLC0415

    if not database_is_empty():
        sys.exit(
            "This database already holds players or games, and was left as it is. "
            "Set MURLAN_DATA_DIR to a new folder."
        )
    call_command("migrate", verbosity=0)

    def progress(done: int) -> None:
        if done % 10_000 == 0 or done == given.games:
            print(f"{done} of {given.games} games")

    fill(given.games, given.seed, timezone.now(), progress)
    if given.whole:
        surround(given.seed, timezone.now())


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "murlan_site.settings")
    django.setup()
    main(sys.argv[1:])
