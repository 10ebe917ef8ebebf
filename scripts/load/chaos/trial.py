"""One fault after another, with the checks in between."""

import asyncio
import random
import sys
import time
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import Final, NamedTuple

from django.db import connection

from ..site import Site
from . import audit, kinds_audit, tournament_audit
from .cast import SEATING_SECONDS, Cast, Scene
from .faults import Fault, Occasion, faults_for, kill_all_servers, kill_server
from .people import Witness
from .tournaments import IN_A_ROUND, Tournaments
from .tripwires import DRAW, LAST_TABLE, OPENING, SCORING

RECOVERY_SECONDS: Final = 60
AIMED_EVERY: Final = 48
"""Faults from one set of kills in tournaments to the next, since each waits for a round's end."""
FAULTS_A_TOURNAMENT: Final = 10
"""About as many pass during one, so a later start would only prolong the run."""


class _Passed(NamedTuple):
    """What has ended and passed each audit, and need not be read again."""

    logs: set[str]
    promises: set[str]
    tournaments: set[str]


async def run(site: Site, given: Namespace) -> dict[str, object]:
    chance = random.Random(given.seed)
    cast = Cast(site.urls, given.clock, given.target)
    began = time.monotonic()
    try:
        await asyncio.wait_for(cast.assemble(given.tables), SEATING_SECONDS)
    except TimeoutError:
        raise audit.BreachError("the site is too slow here to seat everyone") from None
    print(f"[{time.monotonic() - began:4.0f} s] {len(cast.scenes)} tables play", file=sys.stderr)
    tournaments = Tournaments(site, cast.notes, random.Random(given.seed))
    injected: Counter[str] = Counter()
    passed = _Passed(set(), set(), set())
    coming: list[Fault] = []
    recoveries: list[float] = []
    kinds = len(faults_for(site))

    async def recover(what: str) -> None:
        recoveries.append(took := await _all_go_on(cast, cast.scenes))
        await _audit(cast, passed)
        at = time.monotonic() - began
        print(f"[{at:4.0f} s] {what}: all played on within {took:.1f} s", file=sys.stderr)

    for number in range(1, given.faults + 1):
        if not coming:
            coming = faults_for(site)
            chance.shuffle(coming)
        if number % AIMED_EVERY == 1:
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
        if number % AIMED_EVERY == kinds // 2:
            await tournaments.kill_at(LAST_TABLE, SCORING)
            await recover("- kills at a round's end")
    await asyncio.gather(
        tournaments.finish(),
        _all_go_on(cast, [cast.idle]),
        _all_end_a_game(cast),
        cast.deaf_are_dropped(),
    )
    for task in cast.tasks:
        task.cancel()
    await _audit(cast, passed, finished=True)
    by_kind = await asyncio.to_thread(audit.games_by_kind)
    audit.require(all(by_kind.values()), f"not every kind of game was played: {by_kind}")
    return {
        "faults": injected.total(),
        "by_kind": dict(sorted(injected.items())),
        "positions_seen": len(cast.notes.checked),
        **await asyncio.to_thread(audit.totals),
        "games_by_table": cast.games_by_table(),
        "tournaments": await asyncio.to_thread(tournament_audit.totals),
        "kills_in_tournaments": dict(tournaments.kills),
        "slowest_recovery_seconds": round(max(recoveries), 1),
        "seconds": round(time.monotonic() - began),
    }


async def _all_go_on(cast: Cast, scenes: Sequence[Scene]) -> float:
    """Every player sees two more positions: the first may only be what they had missed."""
    began = time.monotonic()

    async def go_on(scene: Scene, player: Witness) -> None:
        for _ in range(2):
            was = player.screen.position
            while player.screen.position == was and player in scene.players:
                cast.raise_failures()
                if time.monotonic() - began > RECOVERY_SECONDS:
                    where = f"{scene.name} {player.code}, {player.screen.phase} at {was}"
                    raise audit.BreachError(f"{where}, stands still: {player.setbacks[-5:]}")
                await asyncio.sleep(0.05)

    await asyncio.gather(*(go_on(scene, one) for scene in scenes for one in scene.players))
    cast.raise_failures()
    return time.monotonic() - began


async def _all_end_a_game(cast: Cast) -> None:
    """Or a short run would say nothing of what follows a game. It lasts as long as they move."""
    while waiting := [scene for scene in cast.scenes if not scene.games]:
        await asyncio.gather(_all_go_on(cast, waiting), asyncio.sleep(0.1))


async def _audit(cast: Cast, passed: _Passed, *, finished: bool = False) -> None:
    seen = cast.notes.take()

    def check() -> None:
        try:
            audit.check(seen, cast.notes.sent, cast.idle.players[0].code, passed.logs)
            kinds_audit.check(passed.promises, finished=finished)
            tournament_audit.check(passed.tournaments, finished=finished)
        finally:
            connection.close()

    await asyncio.to_thread(check)
