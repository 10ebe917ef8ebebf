"""The two runs of a benchmark: the site, and then the floor."""

import asyncio
import math
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Final, NamedTuple

from . import crowd
from .audience import Audience, staged
from .evening import MEMBERS, Evening, people_at
from .floor_table import FloorTable
from .pacing import keep_pace
from .processes import Running, running
from .profiling import profiled
from .rush import Rush, rushing
from .table import PEOPLE, Table
from .traffic import Replay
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
    spectators: int


class Run(NamedTuple):
    window: Window
    rss_kb_without_sockets: float
    rss_kb_connected: float
    """With every socket open, and nothing played on them yet."""
    sockets: int
    rush: Rush | None = None
    audience: Audience | None = None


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
            async with _beside_an_audience(server, tables, plan) as audience:
                with _measuring("the site", server, plan.seconds, plan.profile):
                    async with rushing(server.urls, plan.newcomers) as rush:
                        window = await measure(server, tables, plan.rate, plan.seconds)
    sockets = PEOPLE * plan.tables + plan.spectators
    return Run(window, without_sockets, with_sockets, sockets, rush, audience)


@asynccontextmanager
async def _beside_an_audience(
    server: Running, tables: Sequence[Table], plan: Plan
) -> AsyncIterator[Audience | None]:
    if not plan.spectators:
        yield None
        return
    async with staged(server, plan.tables) as audience:
        with _measuring("the neighbours alone", server, plan.seconds):
            audience.alone = await measure(server, tables, plan.rate, plan.seconds)
        say(f"Letting in {plan.spectators} spectators")
        going_on = asyncio.create_task(keep_pace(tables, plan.rate, math.inf, lambda *_: None))
        async with audience.watching(plan.spectators):
            going_on.cancel()
            await settle(tables, plan.rate, plan.seconds)
            yield audience


async def run_evening(plan: Plan) -> tuple[Run, Run]:
    """The site, at its real pace, and then the floor with the traffic of its first minute."""
    floor_seconds, people = min(plan.seconds, LONGEST_FLOOR_SECONDS), people_at(plan.tables)
    with running(plan.processes, shared=plan.shared, pace=1) as server:
        members = server.people(math.ceil(MEMBERS * people), 0)
        evening = Evening(server.urls, await server.build(), members)
        without_sockets = server.rss_kb()
        say(f"Letting in {people} people over {plan.warm_up} s")
        async with evening.going_on(plan.tables, plan.warm_up):
            with_sockets = server.rss_kb()
            with _measuring("the site", server, plan.seconds, plan.profile):
                window = await evening.measure(server, plan.seconds, floor_seconds)
    sockets = len(evening.traffic.open_at_start) or 1
    site = Run(window, without_sockets, with_sockets, sockets)
    with running(program=FLOOR) as server:
        replay, without_sockets = Replay(server, evening.traffic), server.rss_kb()
        try:
            await replay.connect()
            with_sockets = server.rss_kb()
            with _measuring("the floor", server, floor_seconds):
                window = await replay.measure(floor_seconds)
        finally:
            await replay.close()
    return site, Run(window, without_sockets, with_sockets, sockets)


def _measuring(
    what: str, server: Running, seconds: float, profile: Path | None = None
) -> AbstractContextManager[None]:
    say(f"Measuring {what} for {seconds:g} s: pid {server.servers[0].pid}")
    return profiled(server.servers[0].pid, profile)


async def run_floor(plan: Plan, sizes: Sequence[list[int]]) -> Run:
    seconds = min(plan.seconds, LONGEST_FLOOR_SECONDS)
    with running(program=FLOOR) as server:
        supply = cycle(sizes)
        tables = [FloorTable(server.urls[0], number, supply) for number in range(plan.tables)]
        without_sockets = server.rss_kb()
        async with connected(tables):
            with_sockets = server.rss_kb()
            await settle(tables, plan.rate, seconds)
            with _measuring("the floor", server, seconds):
                window = await measure(server, tables, plan.rate, seconds)
    return Run(window, without_sockets, with_sockets, PEOPLE * plan.tables)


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
