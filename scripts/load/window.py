"""The measured stretch of a run, which is the same for the site and for the floor."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Final

from .pacing import Playable, keep_pace
from .processes import Running, cpu_seconds
from .table import Outcome

SETTLING_SECONDS: Final = 3


@dataclass(slots=True)
class Window:
    seconds: float = 0
    """With the wait for the last moves, which is long if the server has fallen behind."""
    lateness: list[float] = field(default_factory=list)
    """Of the client itself, for each move that was wanted."""
    latencies: list[float] = field(default_factory=list)
    """Of each move that a person made."""
    moves: int = 0
    """With those of bots."""
    sizes: list[list[int]] = field(default_factory=list)
    """For each move, the bytes pushed to each of its four sockets since their table's last."""
    setbacks: Counter[str] = field(default_factory=Counter)
    counts: Counter[str] = field(default_factory=Counter)
    """What the tables and their lines counted."""
    server_cpu_seconds: float = 0
    store_cpu_seconds: float = 0
    client_cpu_seconds: float = 0
    rss_kb_by_minute: list[float] = field(default_factory=list)
    """At the start, after each whole minute, and at the end."""


async def settle(tables: Sequence[Playable], rate: float, seconds: float) -> None:
    """Play unmeasured for a moment, so that heartbeats are in their stride."""
    await keep_pace(tables, rate, min(seconds, SETTLING_SECONDS), lambda *_: None)


async def measure(
    server: Running, tables: Sequence[Playable], rate: float, seconds: float
) -> Window:
    window = Window()
    pushed = {table: _bytes_pushed(table) for table in tables}

    def note(table: Playable, outcome: Outcome) -> None:
        if outcome.setback:
            window.setbacks[outcome.setback] += 1
            return
        window.latencies.append(outcome.seconds)
        before, pushed[table] = pushed[table], _bytes_pushed(table)
        window.sizes.append([now - then for now, then in zip(pushed[table], before, strict=True)])

    counted = _counts(tables)
    async with metered(server, window, seconds):
        window.lateness = await keep_pace(tables, rate, seconds, note)
    window.counts, window.moves = _counts(tables) - counted, len(window.latencies)
    return window


@asynccontextmanager
async def metered(server: Running, window: Window, seconds: float) -> AsyncIterator[None]:
    """Notes the time, CPU and memory that are used meanwhile."""

    async def watch_memory() -> None:
        for _ in range(0, round(seconds) or 1, 60):
            window.rss_kb_by_minute.append(server.rss_kb())
            await asyncio.sleep(60)

    store_cpu, watching = cpu_seconds(server.stores), asyncio.create_task(watch_memory())
    server_cpu = cpu_seconds(server.servers)
    client_cpu, began = time.process_time(), time.monotonic()
    try:
        yield
    finally:
        watching.cancel()
    window.seconds = time.monotonic() - began
    window.client_cpu_seconds = time.process_time() - client_cpu
    window.server_cpu_seconds = cpu_seconds(server.servers) - server_cpu
    window.store_cpu_seconds = cpu_seconds(server.stores) - store_cpu
    window.rss_kb_by_minute.append(server.rss_kb())
    if not window.latencies:
        raise SystemExit("No move was made. Raise --seconds or --rate.")


def _bytes_pushed(table: Playable) -> list[int]:
    return [line.counts["bytes"] for line in table.lines]


def _counts(tables: Sequence[Playable]) -> Counter[str]:
    total: Counter[str] = Counter()
    for table in tables:
        for part in (table.counts, *(line.counts for line in table.lines)):
            total.update(part)
    return total
