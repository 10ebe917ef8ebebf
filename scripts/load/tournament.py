"""Scripted guests from one address play a tournament on a scratch site. For each round it times,
from the draw, until each has been told their table and until each is seated: the room's page has
loaded, and its socket has shown their cards. From the round's start it times until each is seated
and may play. Exits with 1 if that took anyone over 5 s.
"""

import argparse
import asyncio
import json
import random
import sys
import time
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any, Final

import psutil

from games.rules import STANDARD

from .entrant import Entrant, Organiser, Plan, enter_all
from .processes import allow_open_files
from .profiling import profiled
from .rush import THINKING_SECONDS
from .session import Session
from .site import Site, running_site
from .table import LANGUAGES, Table, seat_table

TARGET_SECONDS: Final = 5
ADDRESS: Final = "203.0.113.7"
"""Kept for documentation. It is only named in a header, since no limit applies to loopback."""
OTHER_TABLES: Final = 2
TICK_SECONDS: Final = 0.1
AFTER_A_ROUND_SECONDS: Final = 3
"""Its standings are pushed within this time."""
LONGEST_HAND_SECONDS: Final = 360
LOG_EXCERPT: Final = 4000


@dataclass(slots=True)
class Evening:
    plan: Plan
    organiser: Organiser
    entrants: list[Entrant] = field(default_factory=list)
    entering_seconds: float = 0
    moves: list[tuple[float, float]] = field(default_factory=list)
    """At the other tables: when each was sent, and how long it took."""
    cpu: list[tuple[float, float]] = field(default_factory=list)
    """The servers' seconds so far, by the time."""

    def is_seating(self) -> bool:
        counts = {
            sum(v.playing_at is not None for v in one.visits.values()) for one in self.entrants
        }
        return len(counts) > 1

    def cpu_between(self, start: float, end: float) -> float:
        first, last = bisect(self.cpu, (start,)) - 1, bisect(self.cpu, (end,))
        return round(self.cpu[min(last, len(self.cpu) - 1)][1] - self.cpu[first][1], 2)

    def slowest_move_ms(self, start: float, end: float) -> int | None:
        during = [took for sent, took in self.moves if sent <= end and sent + took >= start]
        return round(1000 * max(during)) if during else None


async def hold(site: Site, plan: Plan, thinking: float, profile: Path | None = None) -> Evening:
    evening = Evening(plan, Organiser(_session(0), site.urls))
    organiser, entrants, seating = evening.organiser, evening.entrants, False

    async def think() -> None:
        await asyncio.sleep(THINKING_SECONDS if seating else random.uniform(0, 2 * thinking))

    async def watch() -> None:
        nonlocal seating
        servers = [psutil.Process(server.pid) for server in site.servers]
        while True:
            evening.cpu.append((time.time(), sum(sum(one.cpu_times()[:2]) for one in servers)))
            seating = evening.is_seating()
            await asyncio.sleep(TICK_SECONDS)

    for number in range(plan.people):
        first = number % len(site.urls)
        entrants.append(Entrant(_session(number), site.urls[first:] + site.urls[:first], think))
    others = [await seat_table(site.urls, number, STANDARD) for number in range(OTHER_TABLES)]
    for table in others:
        await table.connect()
        await table.start()
    beside = [asyncio.create_task(_play_beside(table, evening)) for table in others]
    beside.append(asyncio.create_task(watch()))
    await organiser.create("Load", plan)
    began = time.monotonic()
    await enter_all(entrants, organiser.path, plan)
    longest = LONGEST_HAND_SECONDS * plan.rounds * plan.hands
    async with asyncio.timeout(longest), asyncio.TaskGroup() as people:
        for entrant in entrants:
            people.create_task(entrant.take_part(organiser.path, plan.rules))
        while not all(entrant.is_listening for entrant in entrants):  # noqa: ASYNC110
            await asyncio.sleep(TICK_SECONDS)
        evening.entering_seconds = time.monotonic() - began
        await asyncio.sleep(AFTER_A_ROUND_SECONDS)
        people.create_task(organiser.run(skips_breaks=False))
        with profiled(site.servers[0].pid, profile):
            while not all(any(v.seated_at for v in one.visits.values()) for one in entrants):  # noqa: ASYNC110
                await asyncio.sleep(TICK_SECONDS)
    for task in beside:
        task.cancel()
    await asyncio.gather(*(line.close() for table in others for line in table.lines))
    return evening


def _session(number: int) -> Session:
    session, language = Session(), LANGUAGES[number % len(LANGUAGES)]
    session.headers = {"X-Forwarded-For": ADDRESS, "Accept-Language": language}
    return session


async def _play_beside(table: Table, evening: Evening) -> None:
    while True:
        await table.ready()
        sent_at = time.time()
        evening.moves.append((sent_at, (await table.move()).seconds))
        await asyncio.sleep(TICK_SECONDS)


def figures(evening: Evening) -> dict[str, Any]:
    from games.play.models import Move, Mover  # noqa: PLC0415 (Django is set up by now)
    from games.tournaments.models import Round, Seating  # noqa: PLC0415

    rounds = []
    for round_ in Round.objects.filter(scored=True).order_by("number"):
        codes = set(round_.tables.values_list("room__code", flat=True))
        visits = [v for one in evening.entrants for code, v in one.visits.items() if code in codes]
        told, seated = [v.told_at for v in visits], [v.seated_at for v in visits if v.seated_at]
        assert round_.ended_at
        playing = [visit.playing_at for visit in visits if visit.playing_at]
        start, end = round_.drawn_at.timestamp(), round_.ended_at.timestamp()
        closing = (end - 1, end + AFTER_A_ROUND_SECONDS)
        one = {
            "round": round_.number,
            "seated": len(playing),
            "tapped": sum(visit.tapped for visit in visits),
            **_spread("told", told, start),
            **_spread("seated", seated, start),
            "starts_after_s": (round_.starts_at - round_.drawn_at).total_seconds(),
            **_spread("playing", playing, round_.starts_at.timestamp()),
            "server_cpu_s": evening.cpu_between(start, max(seated)),
            "other_move_max_ms_opening": evening.slowest_move_ms(start, max(playing)),
            "other_move_max_ms_ending": evening.slowest_move_ms(*closing),
        }
        if round_.number == 1:
            one |= _spread("told_from_press", told, evening.organiser.pressed_at)
            one |= _spread("seated_from_press", seated, evening.organiser.pressed_at)
        rounds.append(one)
    plan, entrants = evening.plan, evening.entrants
    return {
        **plan._asdict(),
        "entering_s": round(evening.entering_seconds, 1),
        "asked_to_wait": sum(one.session.was_asked_to_wait for one in entrants),
        "failed_loads": sum(one.failed_loads for one in entrants),
        "timeouts": Move.objects.filter(by=Mover.CLOCK).count(),
        "hands_missed": sum(Seating.objects.values_list("missed", flat=True)),
        "other_move_p50_ms": round(1000 * median(took for _, took in evening.moves), 1),
        "other_move_max_ms": evening.slowest_move_ms(0, time.time()),
        "load_average": round(psutil.getloadavg()[0], 1),
        "by_round": rounds,
        "met": meets_target(plan, rounds),
    }


def meets_target(plan: Plan, rounds: Sequence[dict[str, Any]]) -> bool:
    return len(rounds) == plan.rounds and all(
        one["seated"] == plan.people and one["playing_max_s"] <= TARGET_SECONDS for one in rounds
    )


def _spread(name: str, times: Sequence[float], start: float) -> dict[str, float]:
    return {
        f"{name}_p50_s": round(median(times) - start, 2),
        f"{name}_max_s": round(max(times) - start, 2),
    }


def _print(found: dict[str, Any]) -> None:
    for name, value in found.items():
        if name != "by_round":
            print(f"{name:<28}{value}")
    for name in found["by_round"][0] if found["by_round"] else ():
        print(f"{name:<28}" + "".join(f"{one.get(name, '')!s:<8}" for one in found["by_round"]))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/bench-tournament", description=__doc__)
    for name, default, meaning in (
        ("--players", 256, "4 to 256"),
        ("--rounds", 3, "1 to 9"),
        ("--hands", 3, "in a round, 1 to 6"),
        ("--processes", 1, "1 runs on SQLite, more on PostgreSQL and Redis"),
        ("--thinking", 0.3, f"mean seconds a move; {THINKING_SECONDS} while others are seated"),
    ):
        help_text = f"{meaning} (default: %(default)s)"
        parser.add_argument(name, type=type(default), default=default, metavar="N", help=help_text)
    parser.add_argument("--pairs", action="store_true", help="fixed pairs")
    parser.add_argument("--duplicate", action="store_true", help="duplicate scoring")
    parser.add_argument("--profile", type=Path, metavar="FILE", help="py-spy, as round 1 opens")
    parser.add_argument("--json", action="store_true", help="print one line of JSON")
    return parser


def main() -> None:
    parser = _parser()
    given = parser.parse_args()
    plan = Plan(given.players, given.rounds, given.hands, given.pairs, given.duplicate)
    if not (4 <= plan.people <= 256 and 1 <= plan.rounds <= 9 and 1 <= plan.hands <= 6):
        parser.error("--players, --rounds or --hands is out of range")
    if given.processes < 1 or not 0 <= given.thinking <= THINKING_SECONDS:
        parser.error(f"--processes must be at least 1, and --thinking 0 to {THINKING_SECONDS}")
    if plan.pairs and plan.people % 2:
        parser.error("--pairs takes an even number of players")
    allow_open_files(4 * plan.people + 256)
    trusting = {"MURLAN_TRUSTED_PROXIES": "127.0.0.1"}
    with running_site(given.processes, shared=given.processes > 1, settings=trusting) as site:
        try:
            evening = asyncio.run(hold(site, plan, given.thinking, given.profile))
        finally:
            logs = "\n".join(server.log for server in site.servers)
            if (first := logs.find("ERROR")) >= 0:
                print(f"A server logged:\n{logs[first : first + LOG_EXCERPT]}", file=sys.stderr)
        if "X-Forwarded-For" in logs:
            sys.exit(f"The site did not take the players to come from {ADDRESS}.")
        site.set_up_django()
        found = {"processes": given.processes, **figures(evening)}
    if given.json:
        print(json.dumps(found))
    else:
        _print(found)
    sys.exit(0 if found["met"] else 1)


if __name__ == "__main__":
    main()
