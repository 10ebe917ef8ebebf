"""A table of friends that a crowd watches and chats at, beside the tables that are timed."""

import asyncio
import json
import math
import os
import random
import sys
import time
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from typing import Final

from . import crowd
from .line import Line
from .pacing import keep_pace
from .processes import Running
from .table import LANGUAGES, PATIENCE_SECONDS, Table, seat_table
from .window import Window

CHAT_SECONDS: Final = 30
"""The mean of the wait between one spectator's messages."""
MOVES_PER_SECOND: Final = 1 / 3
_NICENESS: Final = 10


@dataclass(slots=True)
class Audience:
    server: Running
    table: Table
    alone: Window = field(default_factory=Window)
    """The neighbours, before the crowd came."""
    latencies: list[float] = field(default_factory=list)
    """Of the watched table's own moves."""
    chat_seconds: list[float] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)

    @asynccontextmanager
    async def watching(self, spectators: int) -> AsyncIterator[None]:
        """They are a process of their own, or their reading would count as the neighbours' wait."""
        people = await asyncio.to_thread(self.server.people, 0, spectators)
        order = (self.server.urls, self.table.code, [one.cookie_header for one in people])
        pipe = asyncio.subprocess.PIPE
        child = await asyncio.create_subprocess_exec(
            sys.executable, "-m", __name__, stdin=pipe, stdout=pipe
        )
        assert child.stdin
        assert child.stdout
        try:
            child.stdin.write(json.dumps(order).encode() + b"\n")
            if not await child.stdout.readline():
                raise SystemExit("The spectators did not all get in.")
            self.latencies.clear()
            yield
        finally:
            child.stdin.close()
            report, _ = await child.communicate()
        self.chat_seconds, self.counts = json.loads(report)


@asynccontextmanager
async def staged(server: Running, number: int) -> AsyncIterator[Audience]:
    table = await seat_table(server.urls, number, crowd.rules_for(1))
    audience = Audience(server, table)
    await table.connect()
    await table.start()
    playing = asyncio.create_task(
        keep_pace(
            [table],
            MOVES_PER_SECOND,
            math.inf,
            lambda _, outcome: audience.latencies.append(outcome.seconds),
        )
    )
    try:
        yield audience
    finally:
        playing.cancel()
        await asyncio.gather(*(line.close() for line in table.lines))


class _Spectator:
    def __init__(self, number: int, servers: Sequence[str], code: str, cookies: str) -> None:
        self.chat_seconds: list[float] = []
        self.unheard: dict[str, float] = {}
        self.is_in = asyncio.Event()
        self._number = number
        path = f"/ws/r/{code}/?lang={LANGUAGES[number % len(LANGUAGES)]}"
        server = servers[number % len(servers)]
        self.line = Line([server], path, cookies=cookies, on_frame=self._read)

    async def come(self) -> None:
        await self.line.open()
        await asyncio.wait_for(self.is_in.wait(), PATIENCE_SECONDS)

    async def chat(self) -> None:
        chance = random.Random(self._number)
        for tap in count(1):
            await asyncio.sleep(chance.expovariate(1 / CHAT_SECONDS))
            text = f"What a hand, says {self._number} for time {tap}."
            self.unheard[text] = time.perf_counter()
            await self.line.send("say", text=text, tap=tap)

    def _read(self, frame: str) -> None:
        self.is_in.set()
        for text in [text for text in self.unheard if text in frame]:
            self.chat_seconds.append(time.perf_counter() - self.unheard.pop(text))


async def _watch() -> None:
    """Takes its order from the first line of input, and reports when the input ends."""
    servers, code, cookies = json.loads(await asyncio.to_thread(sys.stdin.readline))
    people = [_Spectator(number, servers, code, own) for number, own in enumerate(cookies)]
    await crowd.few_at_once(one.come() for one in people)
    print("Everyone is in", flush=True)
    chatting = asyncio.gather(*(one.chat() for one in people))
    await asyncio.to_thread(sys.stdin.read)
    chatting.cancel()
    with suppress(asyncio.CancelledError):
        await chatting
    heard = [seconds for one in people for seconds in one.chat_seconds]
    lines = sum((one.line.counts for one in people), Counter[str]())
    counts = {
        "said": len(heard) + sum(len(one.unheard) for one in people),
        "said_and_heard": len(heard),
        "spectators_dropped": lines["drops"],
    }
    print(json.dumps([heard, counts]))


if __name__ == "__main__":
    os.nice(_NICENESS)
    asyncio.run(_watch())
