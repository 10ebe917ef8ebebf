"""Four sockets on the floor's server, which is asked for the bytes that the site sent."""

import asyncio
import time
from collections import Counter
from collections.abc import Iterator

from .line import Line
from .table import PATIENCE_SECONDS, PEOPLE, Outcome


class FloorTable:
    def __init__(self, server: str, number: int, sizes: Iterator[list[int]]) -> None:
        self.lines = [Line([server], f"/{number}/", on_frame=self._hear) for _ in range(PEOPLE)]
        self.counts: Counter[str] = Counter()
        self._sizes = sizes
        self._moves = self._unheard = 0
        self._heard_at = 0.0
        self._all_heard = asyncio.Event()

    async def connect(self) -> None:
        for line in self.lines:
            await line.open()

    async def ready(self) -> None:
        """There is nothing to deal."""

    async def move(self) -> Outcome:
        self._moves += 1
        self._unheard = len(self.lines)
        self._all_heard.clear()
        sent_at = time.perf_counter()
        mover = self.lines[self._moves % len(self.lines)]
        await mover.send("play", seq=self._moves, sizes=next(self._sizes))
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._all_heard.wait()
        except TimeoutError:
            return Outcome(PATIENCE_SECONDS, "unanswered")
        return Outcome(self._heard_at - sent_at)

    def _hear(self, _frame: str) -> None:
        self._unheard -= 1
        if not self._unheard:
            self._heard_at = time.perf_counter()
            self._all_heard.set()
