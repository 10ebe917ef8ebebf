"""What idle home pages cost beside tables. One server is measured in five states, in turn."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager
from itertools import cycle
from typing import Final

from . import crowd
from .line import Line
from .pacing import keep_pace
from .processes import Running, cpu_seconds, running
from .profiling import profiled
from .runs import Plan, connected, say
from .session import Session
from .table import LANGUAGES, PATIENCE_SECONDS
from .window import SETTLING_SECONDS

MEMBERS: Final = 0.4
GUESTS: Final = 0.3
"""Shares of the pages. The rest are visitors without a player."""
HOSTS: Final = 6
CHANGE_SECONDS: Final = 3


async def run_idle(plan: Plan, pages: int) -> dict[str, object]:
    with running(plan.processes, shared=plan.shared) as server:

        async def cost(state: str, meanwhile: Awaitable[object]) -> float:
            """CPU milliseconds a second."""
            await asyncio.sleep(min(plan.seconds, 2 * SETTLING_SECONDS))
            say(f"Measuring {state} for {plan.seconds:g} s: pid {server.servers[0].pid}")
            processes = [*server.servers, *server.stores]
            cpu, began = cpu_seconds(processes), time.monotonic()
            await meanwhile
            return 1000 * (cpu_seconds(processes) - cpu) / (time.monotonic() - began)

        sessions = server.people(HOSTS + round(MEMBERS * pages), round(GUESTS * pages))
        build = await server.build()
        homes = [
            _line(server, n, f"/ws/site/?stage=home&build={build}&lang={language}", session)
            for n, language, session in zip(
                range(pages), cycle(LANGUAGES), [*sessions[HOSTS:], *[Session()] * pages]
            )
        ]
        empty = await cost("an empty site", asyncio.sleep(plan.seconds))
        async with _opened(homes):
            quiet = await cost("pages on a quiet site", asyncio.sleep(plan.seconds))
            hosts = [await _host(server, n, one) for n, one in enumerate(sessions[:HOSTS])]
            await crowd.few_at_once(line.open() for line in hosts)
            for host in hosts:
                await host.send("open", value=True)
            with profiled(server.servers[0].pid, plan.profile):
                busy = await cost("pages while tables change", _change(hosts, plan.seconds))
        changes = await cost("those changes alone", _change(hosts, plan.seconds))
        await asyncio.gather(*(line.close() for line in hosts))
        tables = await crowd.seat_tables(server.urls, plan.tables)
        async with connected(tables):
            await crowd.start_and_play(tables, crowd.spread_depths(tables, plan.warm_up))
            playing = await cost(
                f"{plan.tables} tables", keep_pace(tables, plan.rate, plan.seconds, lambda *_: None)
            )
    found = {
        "moves_per_second": plan.rate,
        "empty_ms_per_s": empty,
        "tables_ms_per_s": playing - empty,
        "quiet_pages_ms_per_s": quiet - empty,
        "busy_pages_ms_per_s": busy - changes,
        "quiet_ratio": (quiet - empty) / max(playing - empty, 0.01),
        "busy_ratio": (busy - changes) / max(playing - empty, 0.01),
    }
    return {
        "pages": pages,
        "tables": plan.tables,
        "drops": sum(line.counts["drops"] for line in homes),
        **{name: round(figure, 2) for name, figure in found.items()},
    }


def _line(server: Running, number: int, path: str, session: Session) -> Line:
    url = server.urls[number % len(server.urls)]
    return Line([url], path, cookies=session.cookie_header, on_frame=lambda _: None)


async def _host(server: Running, number: int, session: Session) -> Line:
    room = await session.post(server.urls[0], "/rooms/")
    return _line(server, number, f"/ws{room}?lang=en", session)


@asynccontextmanager
async def _opened(lines: Sequence[Line]) -> AsyncIterator[None]:
    try:
        await crowd.few_at_once(map(_served, lines))
        yield
    finally:
        await asyncio.gather(*(line.close() for line in lines))


async def _served(line: Line) -> None:
    await line.open()
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not line.counts["pushes"]:  # noqa: ASYNC110 (a line has no event for this)
            await asyncio.sleep(0.02)


async def _change(hosts: Sequence[Line], seconds: float) -> None:
    """Tables leave the list one by one and then come back, so no two boards are alike."""
    turns = cycle([(host, value) for value in (False, True) for host in hosts])
    ends = time.monotonic() + seconds
    while (left := ends - time.monotonic()) > 0:
        host, value = next(turns)
        await host.send("open", value=value)
        await asyncio.sleep(min(left, CHANGE_SECONDS))
    for host in hosts:
        await host.send("open", value=True)
