"""Breaks a scratch site again and again while every kind of table plays. After each fault: every
table goes on, all that any client saw is in the log, no move is there twice, every log replays,
each ended game is rated once or not at all, and nobody has lost a turn. A daily attempt has one
result, a club's notebook has each game once, and the bench takes turns. Further kills are aimed at
tournaments: no round is drawn, opened or scored twice or by half, and each tournament finishes.
Exits with 1 at the first thing that does not hold.
"""

import argparse
import asyncio
import json
import sys

from ..site import running_site
from . import tripwires

LOG_EXCERPT = 6000


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/chaos", description=__doc__)
    for name, default, meaning in (
        ("--processes", 1, "1 runs on SQLite, more on PostgreSQL and Redis"),
        ("--faults", 50, "each kind comes once before any comes again"),
        ("--tables", 8, "rated ones, beside one table of every other kind"),
        ("--clock", 6, "seconds for a move"),
        ("--target", 7, "points that win a game"),
        ("--longest", 8, "seconds that a fault may last"),
        ("--seed", 1, "chooses the faults, their victims and their lengths"),
    ):
        help_text = f"{meaning} (default: %(default)s)"
        parser.add_argument(name, type=int, default=default, metavar="N", help=help_text)
    return parser


def main() -> None:
    parser = _parser()
    given = parser.parse_args()
    if (
        min(given.processes, given.faults, given.tables, given.longest) < 1
        or min(given.clock, given.target) < 3
    ):
        parser.error("--clock and --target must be at least 3, and the others at least 1")
    shared = given.processes > 1
    with running_site(given.processes, shared=shared, program=tripwires.PROGRAM) as site:
        site.set_up_django()
        from .audit import BreachError  # noqa: PLC0415 (they import models)
        from .trial import run  # noqa: PLC0415

        try:
            counts = asyncio.run(run(site, given))
        except BreachError as breach:
            logs = "\n".join(server.log[-LOG_EXCERPT:] for server in site.servers)
            sys.exit(f"The servers' logs end:\n{logs}\nFAILED: {breach}")
    print(json.dumps(counts))


main()
