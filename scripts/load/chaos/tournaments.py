"""The tournaments that go on through the faults, and the kills that are aimed at them."""

import asyncio
import random
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from itertools import cycle
from typing import Final, TypeVar

from django.db import connection

from games.tournaments.models import Table, Tournament

from ..entrant import Entrant, Organiser, Plan, enter_all
from ..player import Player
from ..session import Session
from ..site import Site
from .audit import BreachError
from .people import THINKING_SECONDS, Notes, Witness, rotated
from .tripwires import DRAW, LAST_TABLE, OPENING, SCORING, Wire

PLAIN: Final = (Plan(7, rounds=2, hands=2), Plan(6, rounds=3, hands=1, pairs=True))
DUPLICATE: Final = (
    Plan(8, rounds=2, hands=2, pairs=True, duplicate=True),
    Plan(7, rounds=2, hands=2, duplicate=True),
)
"""Of each kind one goes on at a time. Seven make a table of three, or in duplicate need a bot."""
PATIENCE_SECONDS: Final = 180
IN_A_ROUND: Final = "in_a_round"
MOMENTS: Final = (DRAW.name, OPENING.name, IN_A_ROUND, LAST_TABLE.name, SCORING.name)

_T = TypeVar("_T")


class _NotedEntrant(Entrant):
    def __init__(
        self, servers: Sequence[str], think: Callable[[], Awaitable[None]], notes: Notes
    ) -> None:
        super().__init__(Session(), servers, think)
        self._notes = notes

    def _sit(self, code: str, language: str, query: str) -> Player:
        return Witness(self.session, self.servers, code, self._notes, query)


class Tournaments:
    """They are made and entered between faults: a guest whose answer is lost would stay a ghost."""

    def __init__(self, site: Site, notes: Notes, chance: random.Random) -> None:
        self.kills: Counter[str] = Counter(dict.fromkeys(MOMENTS, 0))
        self._site, self._notes, self._chance = site, notes, chance
        self._plans = {False: cycle(PLAIN), True: cycle(DUPLICATE)}
        self._people: list[asyncio.Task[None]] = []
        self._held: list[tuple[Plan, list[Entrant]]] = []
        self._is_awaited = False

    async def replenish(self) -> None:
        """Start one of each kind that has none going on."""
        going = await _ask(_kinds_going_on)
        made = [await self._make(next(self._plans[kind])) for kind in {False, True} - going]
        for plan, organiser, entrants in made:
            self._held.append((plan, entrants))
            parts = [one.take_part(organiser.path, plan.rules) for one in entrants]
            self._people += map(asyncio.create_task, [*parts, organiser.run(skips_breaks=True)])

    async def _make(self, plan: Plan) -> tuple[Plan, Organiser, list[Entrant]]:
        urls = self._site.urls
        organiser = Organiser(Session(), urls)
        entrants: list[Entrant] = [
            _NotedEntrant(rotated(urls, n), self._think, self._notes) for n in range(plan.people)
        ]
        await organiser.create("Chaos", plan)
        await enter_all(entrants, organiser.path, plan)
        return plan, organiser, entrants

    async def _think(self) -> None:
        await asyncio.sleep(0 if self._is_awaited else random.uniform(*THINKING_SECONDS) / 2)

    async def kill_at(self, *wires: Wire) -> None:
        """A server dies at each of them, and is started again at once."""
        folder = self._site.servers[0].data_dir
        laid = {wire: self._chance.random() < 0.5 for wire in wires}
        for wire, committed in laid.items():
            wire.lay(folder, committed=committed)
        async for _ in self._hurry(f"no tournament came to its {wires[0].name}"):
            # Asked first: a kill that follows a tournament's last commit is then not overlooked.
            going = await _ask(_kinds_going_on)
            for wire in list(laid):
                if victim := wire.take_victim(folder):
                    server = next(one for one in self._site.servers if one.pid == victim)
                    await asyncio.to_thread(server.kill)
                    server.launch()
                    self.kills[wire.name] += 1
                    when = "after" if laid.pop(wire) else "before"
                    print(f"- killed in the {wire.name}, {when} its commit", file=sys.stderr)
            if not laid:
                break
            if not going:
                await self._until_all_serve()
                await self.replenish()
        self._is_awaited = False
        await self._until_all_serve()

    async def _until_all_serve(self) -> None:
        for server in self._site.servers:
            await asyncio.to_thread(server.wait_until_healthy)

    async def until_in_a_round(self) -> None:
        async for _ in self._hurry("no tournament came to a round"):
            if await _ask(_is_in_a_round):
                break
            if not await _ask(_kinds_going_on):
                await self.replenish()
        self._is_awaited = False

    async def finish(self) -> None:
        async for _ in self._hurry("a tournament did not finish, or its people never heard"):
            if all(person.done() for person in self._people):
                break
        for plan, entrants in self._held:
            if any(len(one.visits) != plan.rounds for one in entrants):
                raise BreachError(f"someone was not called to one table in each round of {plan}")

    async def _hurry(self, breach: str) -> AsyncIterator[None]:
        """Nobody thinks before a move meanwhile. A scripted person's own failure is raised."""
        self._is_awaited, began = True, time.monotonic()
        while time.monotonic() - began < PATIENCE_SECONDS:
            for person in filter(asyncio.Task.done, self._people):
                person.result()
            yield
            await asyncio.sleep(0.1)
        raise BreachError(breach)


async def _ask(question: Callable[[], _T]) -> _T:
    def ask() -> _T:
        try:
            return question()
        finally:
            connection.close()

    return await asyncio.to_thread(ask)


def _kinds_going_on() -> set[bool]:
    return set(Tournament.objects.filter(ended_at=None).values_list("duplicate", flat=True))


def _is_in_a_round() -> bool:
    """Its end is then seconds away at least, since a table first shows its result."""
    return Table.objects.filter(room__game__ended_at=None, room__game__seq__gt=0).exists()
