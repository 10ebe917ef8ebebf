"""The two runs of a benchmark: the site, and then the floor."""

import asyncio
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Final, NamedTuple

from . import crowd
from .floor_table import FloorTable
from .processes import Running, running
from .profiling import profiled
from .rush import Rush, rushing
from .table import Table
from .window import Window, measure, settle

FLOOR: Final = (sys.executable, "-m", f"{__package__}.floor_server")
LONGEST_FLOOR_SECONDS: Final = 60


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    tables: int
    seconds: float
    rate: float
    processes: int
    shared: bool
    warm_up: int
    selects: bool
    profile: Path | None
    newcomers: int


class Run(NamedTuple):
    window: Window
    rss_kb_without_sockets: float
    rss_kb_connected: float
    """With every socket open, and nothing played on them yet."""
    rush: Rush | None = None


async def run_site(plan: Plan) -> Run:
    with running(plan.processes, shared=plan.shared) as server:
        say(f"Seating {plan.tables} tables")
        tables, _ = await asyncio.gather(
            crowd.seat_tables(server.urls, plan.tables), _prime(server, plan.warm_up)
        )
        without_sockets = server.rss_kb()
        async with connected(tables):
            with_sockets = server.rss_kb()
            depths = crowd.spread_depths(tables, plan.warm_up)
            say(f"Warming up with {sum(depths)} moves")
            await crowd.start_and_play(tables, depths)
            for table in tables:
                table.taps = plan.selects
            await settle(tables, plan.rate, plan.seconds)
            say(f"Measuring the site for {plan.seconds:g} s: pid {server.servers[0].pid}")
            with profiled(server.servers[0].pid, plan.profile):
                async with rushing(server.urls, plan.newcomers) as rush:
                    window = await measure(server, tables, plan.rate, plan.seconds)
    return Run(window, without_sockets, with_sockets, rush)


async def run_floor(plan: Plan, sizes: Sequence[list[int]]) -> Run:
    seconds = min(plan.seconds, LONGEST_FLOOR_SECONDS)
    with running(program=FLOOR) as server:
        supply = cycle(sizes)
        tables = [FloorTable(server.urls[0], number, supply) for number in range(plan.tables)]
        without_sockets = server.rss_kb()
        async with connected(tables):
            with_sockets = server.rss_kb()
            await settle(tables, plan.rate, seconds)
            say(f"Measuring the floor for {seconds:g} s: pid {server.servers[0].pid}")
            window = await measure(server, tables, plan.rate, seconds)
    return Run(window, without_sockets, with_sockets)


async def _prime(server: Running, hand_moves: int) -> None:
    """One table plays and leaves, so that modules, templates and catalogues are loaded."""
    tables = await crowd.seat_tables(server.urls, 1)
    async with connected(tables):
        await crowd.start_and_play(tables, [crowd.SHORT_GAME_HANDS * hand_moves])


@asynccontextmanager
async def connected(tables: Sequence[Table | FloorTable]) -> AsyncIterator[None]:
    try:
        await crowd.few_at_once(table.connect() for table in tables)
        yield
    finally:
        await asyncio.gather(*(line.close() for table in tables for line in table.lines))


def say(news: str) -> None:
    print(news, file=sys.stderr)
