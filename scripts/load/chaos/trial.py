"""One fault after another, with the checks in between."""

import asyncio
import random
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import Final

from ..site import Site
from ..table import Table
from . import audit
from .cast import Cast, assemble, play_for_ever
from .faults import Fault, Occasion, faults_for

RECOVERY_SECONDS: Final = 60


async def run(site: Site, given: Namespace) -> dict[str, object]:
    chance = random.Random(given.seed)
    cast = await assemble(site.urls, given.tables, given.clock, given.target)
    playing = [asyncio.create_task(play_for_ever(table)) for table in cast.tables]
    injected: Counter[str] = Counter()
    settled: set[str] = set()
    coming: list[Fault] = []
    slowest = 0.0
    for number in range(1, given.faults + 1):
        if not coming:
            coming = faults_for(site)
            chance.shuffle(coming)
        fault = coming.pop()
        seconds = chance.uniform(0.1, given.longest)
        await fault(Occasion(site, cast, random.Random(chance.random()), seconds))
        injected[fault.__name__] += 1
        took = await _all_go_on(cast.tables)
        slowest = max(slowest, took)
        await _audit(cast, settled)
        print(f"{number} {fault.__name__}: all played on within {took:.1f} s", file=sys.stderr)
    await _all_go_on([cast.idle])
    await cast.deaf_are_dropped()
    for task in playing:
        task.cancel()
    await _audit(cast, settled)
    return {
        "faults": injected.total(),
        "by_kind": dict(sorted(injected.items())),
        "positions_seen": len(cast.notes.checked),
        **await asyncio.to_thread(audit.totals),
        "slowest_recovery_seconds": round(slowest, 1),
    }


async def _all_go_on(tables: Sequence[Table]) -> float:
    """Every player sees two more positions: the first may only be what they had missed."""
    began = time.monotonic()
    for _ in range(2):
        waiting = {p: (table.code, p.screen.position) for table in tables for p in table.players}
        while waiting := {p: was for p, was in waiting.items() if p.screen.position == was[1]}:
            if time.monotonic() - began > RECOVERY_SECONDS:
                raise audit.BreachError(f"these tables stand still: {set(waiting.values())}")
            await asyncio.sleep(0.05)
    return time.monotonic() - began


async def _audit(cast: Cast, settled: set[str]) -> None:
    seen = cast.notes.take()
    await asyncio.to_thread(audit.check, seen, cast.notes.sent, cast.idle.code, settled)
