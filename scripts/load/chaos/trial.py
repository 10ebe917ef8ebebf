"""One fault after another, with the checks in between."""

import asyncio
import random
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import Final

from django.db import connection

from ..site import Site
from ..table import Table
from . import audit, tournament_audit
from .cast import Cast, assemble, play_for_ever
from .faults import Fault, Occasion, faults_for, kill_all_servers, kill_server
from .tournaments import IN_A_ROUND, Tournaments
from .tripwires import DRAW, LAST_TABLE, OPENING, SCORING

RECOVERY_SECONDS: Final = 60
FAULTS_A_TOURNAMENT: Final = 10
"""About as many pass during one, so a later start would only prolong the run."""


async def run(site: Site, given: Namespace) -> dict[str, object]:
    chance = random.Random(given.seed)
    cast = await assemble(site.urls, given.tables, given.clock, given.target)
    playing = [asyncio.create_task(play_for_ever(table)) for table in cast.tables]
    tournaments = Tournaments(site, cast.notes, random.Random(given.seed))
    injected: Counter[str] = Counter()
    settled: set[str] = set()
    coming: list[Fault] = []
    recoveries: list[float] = []
    kinds = len(faults_for(site))

    async def recover(what: str) -> None:
        recoveries.append(took := await _all_go_on(cast.tables))
        await _audit(cast, settled)
        print(f"{what}: all played on within {took:.1f} s", file=sys.stderr)

    for number in range(1, given.faults + 1):
        if not coming:
            coming = faults_for(site)
            chance.shuffle(coming)
            await tournaments.kill_at(DRAW, OPENING)
            await recover("- kills in pairing")
        elif given.faults - number >= FAULTS_A_TOURNAMENT:
            await tournaments.replenish()
        fault = coming.pop()
        seconds = chance.uniform(0.1, given.longest)
        if fault in (kill_server, kill_all_servers):
            await tournaments.until_in_a_round()
            tournaments.kills[IN_A_ROUND] += 1
        await fault(Occasion(site, cast, random.Random(chance.random()), seconds))
        injected[fault.__name__] += 1
        await recover(f"{number} {fault.__name__}")
        if len(coming) == kinds // 2:
            await tournaments.kill_at(LAST_TABLE, SCORING)
            await recover("- kills at a round's end")
    await asyncio.gather(tournaments.finish(), _all_go_on([cast.idle]), cast.deaf_are_dropped())
    for task in playing:
        task.cancel()
    await _audit(cast, settled, finished=True)
    return {
        "faults": injected.total(),
        "by_kind": dict(sorted(injected.items())),
        "positions_seen": len(cast.notes.checked),
        **await asyncio.to_thread(audit.totals),
        "tournaments": await asyncio.to_thread(tournament_audit.totals),
        "kills_in_tournaments": dict(tournaments.kills),
        "slowest_recovery_seconds": round(max(recoveries), 1),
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


async def _audit(cast: Cast, settled: set[str], *, finished: bool = False) -> None:
    seen = cast.notes.take()

    def check() -> None:
        try:
            audit.check(seen, cast.notes.sent, cast.idle.code, settled)
            tournament_audit.check(settled, finished=finished)
        finally:
            connection.close()

    await asyncio.to_thread(check)
