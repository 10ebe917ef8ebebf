"""Newcomers who all press Play within seconds, and play on once they are seated."""

import asyncio
import random
import re
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import Final

from games.rules import STANDARD

from . import counted_server
from .player import Player
from .processes import running
from .session import Session, SiteError

ARRIVING_SECONDS: Final = 10
THINKING_SECONDS: Final = 3
COUNTED_NEWCOMERS: Final = 40
_RULES: Final = replace(STANDARD, teams=True)


@dataclass(slots=True)
class Rush:
    waits: list[float] = field(default_factory=list)
    """Of each who was seated: from opening the home page until their socket showed the seat."""
    sessions: list[Session] = field(default_factory=list)
    errors: Counter[str] = field(default_factory=Counter)
    players: list[Player] = field(default_factory=list)

    async def sit_down(self, server: str) -> Player:
        session, began = Session(), time.monotonic()
        self.sessions.append(session)
        await session.load(server, "/")
        form = {"mode": "teams", "offer": secrets.token_hex(16), "seed": secrets.token_hex(16)}
        room = await session.post(server, "/play/", **form)
        page = (await session.load(server, room)).text
        if 'class="mine"' not in page and 'data-action="pass"' not in page:
            raise SiteError("no seat")
        self.players.append(player := Player(session, [server], room.split("/")[2], "sq"))
        shown = asyncio.Event()
        player.on_change = shown.set
        await player.line.open()
        await shown.wait()
        self.waits.append(time.monotonic() - began)
        return player

    async def come_and_play(self, server: str, after: float) -> None:
        await asyncio.sleep(after)
        try:
            player = await self.sit_down(server)
        except (SiteError, OSError) as error:
            self.errors[str(error) or type(error).__name__] += 1
            return
        player.on_change = (changed := asyncio.Event()).set
        while True:
            if player.screen.my_turn:
                await asyncio.sleep(THINKING_SECONDS)
            if player.screen.my_turn:
                await player.play(player.choose(_RULES))
            changed.clear()
            await changed.wait()

    async def leave(self) -> None:
        await asyncio.gather(*(player.line.close() for player in self.players))


@asynccontextmanager
async def rushing(servers: Sequence[str], newcomers: int) -> AsyncIterator[Rush]:
    rush, chance = Rush(), random.Random(0)
    people = [
        asyncio.create_task(
            rush.come_and_play(servers[number % len(servers)], chance.uniform(0, ARRIVING_SECONDS))
        )
        for number in range(newcomers)
    ]
    try:
        yield rush
    finally:
        for person in people:
            person.cancel()
        await rush.leave()


async def queries_per_newcomer() -> float:
    """On a site where nothing else happens: the press, the room's page, its socket and pushes."""
    with running(program=counted_server.PROGRAM) as server:
        rush, url = Rush(), server.urls[0]

        async def queries() -> float:
            answer = await Session().ask(url, "/metrics", token=counted_server.TOKEN)
            return float(re.findall(r"^queries_total (.+)$", answer.text, re.MULTILINE)[0])

        try:
            before = await queries()
            for _ in range(COUNTED_NEWCOMERS):
                await rush.sit_down(url)
            return (await queries() - before) / COUNTED_NEWCOMERS
        finally:
            await rush.leave()
