"""Getting many tables seated, and each some way into its game."""

import asyncio
import random
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import replace
from typing import Final, TypeVar

from games.rules import STANDARD, Rules

from .table import CLOCK_SECONDS, PATIENCE_SECONDS, Table, seat_table

AT_ONCE: Final = 8
SHORT_TARGET: Final = 7
SHORT_GAME_HANDS: Final = 3
"""About as many as a game to the short target takes."""

_T = TypeVar("_T")


def rules_for(number: int) -> Rules:
    """Every other table is 2 vs 2, and every fifth plays short games."""
    target = STANDARD.target if number % 5 else SHORT_TARGET
    return replace(STANDARD, teams=number % 2 == 0, target=target)


async def few_at_once(jobs: Iterable[Awaitable[_T]]) -> list[_T]:
    """Enough to keep a server busy, and too few to fill its backlog of connections."""
    waiting = enumerate(jobs)
    results: dict[int, _T] = {}

    async def work() -> None:
        for number, job in waiting:
            results[number] = await job

    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    return [results[number] for number in sorted(results)]


async def seat_tables(servers: Sequence[str], count: int) -> list[Table]:
    return await few_at_once(seat_table(servers, n, rules_for(n)) for n in range(count))


def spread_depths(tables: Sequence[Table], hand_moves: int) -> list[int]:
    """Anywhere in the first hand or, for short games, anywhere in the game."""
    chance = random.Random(0)
    hands = (SHORT_GAME_HANDS if table.rules.target == SHORT_TARGET else 1 for table in tables)
    return [chance.randint(0, count * hand_moves) for count in hands]


async def start_and_play(tables: Sequence[Table], depths: Sequence[int]) -> None:
    """Start each table and make its number of moves, as fast as the server takes them."""
    gate = asyncio.Semaphore(AT_ONCE)
    all_there = asyncio.Event()
    under_way = len(tables)

    async def move(table: Table) -> None:
        await asyncio.wait_for(table.ready(), PATIENCE_SECONDS)
        async with gate:
            # On a slow machine the clock may have moved first.
            if (setback := (await table.move()).setback) not in (None, "stale"):
                raise RuntimeError(f"A move in room {table.code} failed: {setback}")

    async def play(table: Table, depth: int) -> None:
        nonlocal under_way
        async with gate:
            await table.start()
        for _ in range(depth):
            await move(table)
        under_way -= 1
        if not under_way:
            all_there.set()
        # While it waits for the others, a table must not run out of time.
        while not all_there.is_set():
            try:
                await asyncio.wait_for(all_there.wait(), CLOCK_SECONDS / 2)
            except TimeoutError:
                await move(table)

    await asyncio.gather(*(play(*both) for both in zip(tables, depths, strict=True)))
