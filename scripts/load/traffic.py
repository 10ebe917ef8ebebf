"""All that crossed the wire in a window, and its replay against the floor's server."""

import asyncio
import json
import math
import random
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from . import crowd
from .line import HEARTBEAT, Line
from .processes import Running
from .session import Session
from .window import SETTLING_SECONDS, Window, metered

SAME_PUSH_SECONDS: Final = 0.01
"""Frames to one room that lie closer than this are sent in one go."""
OWN_TIME_SECONDS: Final = 0.25
"""The site's bots move on a common beat. That is tuning, so the floor spreads their moves again."""
LONGEST_ANSWER_SECONDS: Final = 0.25


class Event(NamedTuple):
    at: float
    kind: str
    """`open`, `close`, `move`, `sent` for another message, `heard` or `page`."""
    line: int
    size: int


@dataclass(slots=True)
class Burst:
    """Frames that the floor sends in one go: each a line's number and a size."""

    at: float
    last_at: float
    frames: list[tuple[int, int]] = field(default_factory=list)

    def add(self, event: Event) -> None:
        self.frames.append((event.line, event.size))
        self.last_at = event.at


class Traffic:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.rooms: list[str] = []
        """By line; empty for a page's socket."""
        self.open_at_start: set[int] = set()
        self.moves = 0
        self._open: set[int] = set()
        self._began = self._ends = 0.0

    def begin(self, seconds: float) -> None:
        self._began = time.monotonic()
        self._ends, self.open_at_start = self._began + seconds, set(self._open)

    def follow(self, line: Line, room: str = "") -> None:
        number = len(self.rooms)
        self.rooms.append(room)
        line.on_wire = lambda kind, size: self._note(kind, number, size)

    def note_page(self, size: int) -> None:
        self._note("page", -1, size)

    def _note(self, kind: str, line: int, size: int) -> None:
        if kind == "open":
            self._open.add(line)
        elif kind == "close":
            self._open.discard(line)
        if (now := time.monotonic()) < self._ends:
            self.events.append(Event(now - self._began, kind, line, size))

    def bursts(self) -> tuple[dict[Event, Burst], list[Burst]]:
        """The answer to each message, and what came unasked: bots' moves, deals and heartbeats."""
        answers: dict[Event, Burst] = {}
        unasked: list[Burst] = []
        latest: dict[str, Burst] = {}
        beating, chance = Burst(-math.inf, -math.inf), random.Random(0)
        for event in self.events:
            room = self.rooms[event.line] if event.line >= 0 else ""
            if event.kind in ("move", "sent"):
                answers[event] = latest[room] = Burst(event.at, event.at)
            elif event.kind == "heard" and event.size == len(HEARTBEAT):
                if event.at - beating.last_at > SAME_PUSH_SECONDS:
                    unasked.append(beating := Burst(event.at, event.at))
                beating.add(event)
            elif event.kind == "heard":
                burst = latest.get(room)
                gap = SAME_PUSH_SECONDS if burst and burst.frames else LONGEST_ANSWER_SECONDS
                if burst is None or event.at - burst.last_at > gap:
                    at = event.at + chance.uniform(0, OWN_TIME_SECONDS)
                    unasked.append(burst := Burst(at, event.at))
                    latest[room] = burst
                burst.add(event)
        return answers, sorted(unasked, key=lambda burst: burst.at)


class Replay:
    """The same sockets open and close, and the same bytes cross them, at the same moments.

    The floor sends by its own timer whatever the site sent unasked, so it reads no more messages
    than the site did.
    """

    def __init__(self, server: Running, traffic: Traffic) -> None:
        self._server, self._traffic = server, traffic
        self._lines: dict[int, Line] = {}
        self._moved_at: dict[int, float] = {}
        self._window = Window(moves=traffic.moves)

    async def connect(self) -> None:
        await crowd.few_at_once(self._line(n).open() for n in self._traffic.open_at_start)

    async def close(self) -> None:
        await asyncio.gather(*(line.close() for line in self._lines.values()))

    async def measure(self, seconds: float) -> Window:
        answers, unasked = self._traffic.bursts()
        script = json.dumps([(SETTLING_SECONDS + one.at, one.frames) for one in unasked])
        await Session().ask(self._server.urls[0], "/script", {"bursts": script})
        await asyncio.sleep(SETTLING_SECONDS)
        began = time.monotonic()
        async with metered(self._server, self._window, seconds), asyncio.TaskGroup() as steps:
            for event in self._own_events():
                if (wait := began + event.at - time.monotonic()) > 0:
                    await asyncio.sleep(wait)
                if event.kind == "move":
                    self._window.lateness.append(time.monotonic() - began - event.at)
                steps.create_task(self._step(event, answers.get(event)))
            await asyncio.sleep(began + seconds - time.monotonic())
        self._window.counts = sum((line.counts for line in self._lines.values()), Counter())
        return self._window

    def _own_events(self) -> Iterator[Event]:
        return (event for event in self._traffic.events if event.kind != "heard")

    async def _step(self, event: Event, answer: Burst | None) -> None:
        if event.kind == "page":
            await Session().ask(self._server.urls[0], f"/bytes/{event.size}")
        elif event.kind == "open":
            self._line(event.line).start()
        elif event.kind == "close":
            await self._lines[event.line].close()
        elif answer:
            if event.kind == "move" and answer.frames:
                self._moved_at[event.line] = time.perf_counter()
            padding = "x" * (event.size - len(json.dumps(answer.frames)) - _ENVELOPE)
            await self._lines[event.line].send(padding, to=answer.frames)

    def _line(self, number: int) -> Line:
        def hear(_frame: str) -> None:
            if moved_at := self._moved_at.pop(number, None):
                self._window.latencies.append(time.perf_counter() - moved_at)

        kind = "table" if self._traffic.rooms[number] else "page"
        self._lines[number] = Line(self._server.urls, f"/replay/{kind}/{number}", on_frame=hear)
        return self._lines[number]


_ENVELOPE: Final = len(json.dumps({"action": "", "to": 0})) - 1
