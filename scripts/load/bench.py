"""Measures the real server while tables of four play on it, then a bare Daphne that sends the
same bytes (the floor). scripts/load/figures.py says what each figure includes.
"""

import argparse
import asyncio
import gc
import json
import math
import signal
import sys
from pathlib import Path
from typing import Final

from .evening import people_at
from .figures import audience_figures, figures, rush_figures
from .idle import run_idle
from .processes import allow_open_files
from .profiling import find_py_spy
from .runs import Plan, run_evening, run_floor, run_site
from .rush import ARRIVING_SECONDS, queries_per_newcomer
from .table import PEOPLE

SECONDS_PER_MOVE: Final = 3
HAND_MOVES: Final = 70
SPARE_FILES: Final = 500
TABLES: Final = {"steady": 50, "evening": 200, "audience": 50, "rush": 50, "idle": 10}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add(
        "--mix",
        choices=list(TABLES),
        default="steady",
        help="an evening is mostly one person with three bots, and has arrivals, taps, chat,"
        " spectators and pages; an audience chats at a further table;"
        f" in a rush, newcomers also press Play, all within the first {ARRIVING_SECONDS} s;"
        " idle compares home pages with tables",
    )
    add("--newcomers", type=int, default=300, metavar="N", help="in a rush (default: %(default)s)")
    add("--pages", type=int, default=1000, metavar="N", help="if idle (default: %(default)s)")
    add("--spectators", type=int, default=500, metavar="N", help="(default: %(default)s)")
    add("--tables", type=int, metavar="N", help=f"(default: {TABLES})")
    add("--seconds", type=float, metavar="N", help="to measure (default: 30 if steady, or else 60)")
    add(
        "--rate",
        type=float,
        metavar="MOVES_PER_SECOND",
        help=f"over all tables (default: tables / {SECONDS_PER_MOVE})",
    )
    add(
        "--processes",
        type=int,
        metavar="N",
        help="run N servers on PostgreSQL and Redis, with each table's players spread over them"
        " (default: one server on SQLite)",
    )
    add(
        "--warm-up",
        type=int,
        default=HAND_MOVES,
        metavar="MOVES",
        help="each table first plays up to this many moves, and those with short games up to three"
        " times as many (default: %(default)s, about a hand). Fewer is quicker, but leaves deals"
        " and rematches out of a short run. An evening's people arrive over as many seconds",
    )
    add(
        "--selects",
        action="store_true",
        help="also send a `select` for each card tapped, as a real browser does (default: only in"
        " an evening). Otherwise the floor then sends the answers' bytes, but in the moves' frames",
    )
    add(
        "--profile",
        type=Path,
        metavar="FILE",
        help="record the server with py-spy: a flame graph if FILE ends in .svg, else stacks",
    )
    add("--json", action="store_true", help="print the figures as one line of JSON")
    return parser


async def _benchmark(mix: str, plan: Plan, pages: int) -> dict[str, object]:
    # So that the server is stopped too.
    if task := asyncio.current_task():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    if pages:
        return await run_idle(plan, pages)
    if mix == "evening":
        return {"people": people_at(plan.tables), **figures(plan, *await run_evening(plan))}
    site = await run_site(plan)
    found = figures(plan, site, await run_floor(plan, site.window.sizes))
    if plan.newcomers and site.rush:
        found |= rush_figures(plan, site.rush, await queries_per_newcomer())
    if site.audience:
        found |= audience_figures(plan, site.window, site.audience)
    return found


def main() -> None:
    parser = _parser()
    given = parser.parse_args()
    pages = given.pages if given.mix == "idle" else 0
    if given.tables is None:
        given.tables = TABLES[given.mix]
    plan = Plan(
        tables=given.tables,
        seconds=(30 if given.mix == "steady" else 60) if given.seconds is None else given.seconds,
        rate=given.tables / SECONDS_PER_MOVE if given.rate is None else given.rate,
        processes=1 if given.processes is None else given.processes,
        shared=given.processes is not None,
        warm_up=given.warm_up,
        selects=given.selects or given.mix == "evening",
        profile=given.profile,
        newcomers=given.newcomers if given.mix == "rush" else 0,
        spectators=given.spectators if given.mix == "audience" else 0,
    )
    if not all(
        0 < size < math.inf for size in (plan.tables, plan.seconds, plan.rate, plan.processes)
    ):
        parser.error("--tables, --seconds, --rate and --processes must be above 0")
    if min(plan.warm_up, plan.newcomers, plan.spectators, pages) < 0:
        parser.error("--warm-up, --newcomers, --spectators and --pages must be 0 or more")
    if plan.profile and not find_py_spy():
        parser.error("--profile needs py-spy: .venv/bin/python -m pip install py-spy")
    allow_open_files(
        PEOPLE * plan.tables + 2 * plan.newcomers + plan.spectators + pages + SPARE_FILES
    )
    gc.disable()  # The client's collections would be counted as the server's latency.
    try:
        found = asyncio.run(_benchmark(given.mix, plan, pages))
    except (KeyboardInterrupt, asyncio.CancelledError):
        sys.exit("Stopped before the end.")
    lines = (f"{name:<28}{value}" for name, value in found.items())
    print(json.dumps(found) if given.json else "\n".join(lines))


if __name__ == "__main__":
    main()
