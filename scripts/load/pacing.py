"""Moves at a set rate, whether or not the server has answered the earlier ones."""

import asyncio
import random
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count, takewhile
from typing import Protocol, TypeVar

from .line import Line
from .table import Outcome


class Playable(Protocol):
    counts: Counter[str]

    @property
    def lines(self) -> Sequence[Line]: ...

    async def ready(self) -> None: ...
    async def move(self) -> Outcome: ...


_P = TypeVar("_P", bound=Playable)


def moments(tables: int, rate: float, seconds: float) -> Iterator[float]:
    """One for each table in every period, at random phases: people's moves come in clumps."""
    period, chance = tables / rate, random.Random(0)
    phases = sorted(chance.uniform(0, period) for _ in range(tables))
    endless = (lap * period + phase for lap in count() for phase in phases)
    return takewhile(lambda moment: moment < seconds, endless)


async def keep_pace(
    tables: Sequence[_P], rate: float, seconds: float, on_move: Callable[[_P, Outcome], None]
) -> list[float]:
    """Give each moment to the table that has waited longest. Returns how late each was served.

    A table between hands thus costs no moves; a moment is lost only if no table can move.
    """
    loop = asyncio.get_running_loop()
    able: deque[_P] = deque()
    waits: dict[_P, asyncio.Task[None]] = {}

    async def queue_up(table: _P) -> None:
        await table.ready()
        able.append(table)

    async def move(table: _P) -> None:
        on_move(table, await table.move())
        waits[table] = loop.create_task(queue_up(table))

    waits |= {table: loop.create_task(queue_up(table)) for table in tables}
    began, lateness = loop.time(), []
    try:
        async with asyncio.TaskGroup() as moves:
            for moment in moments(len(tables), rate, seconds):
                await asyncio.sleep(began + moment - loop.time())
                lateness.append(loop.time() - began - moment)
                if able:
                    moves.create_task(move(able.popleft()))
            await asyncio.sleep(began + seconds - loop.time())
    finally:
        for wait in waits.values():
            wait.cancel()
    return lateness
