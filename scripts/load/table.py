"""Four players in a private room, playing one game after another."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Final, NamedTuple

from games.rules import STANDARD, Rules

from .line import Line
from .player import Player
from .session import Session

PEOPLE: Final = STANDARD.seats
"""At each table: a full one is the most work for a move."""
LANGUAGES: Final = ("sq", "en", "it")
CLOCK_SECONDS: Final = 60
PATIENCE_SECONDS: Final = 30


class Outcome(NamedTuple):
    seconds: float
    """From sending the move until the last of the four sockets had it."""
    setback: str | None = None
    """Why it was not seen: the server's reason, `dropped` or `unanswered`."""


class Table:
    def __init__(self, code: str, rules: Rules, players: Sequence[Player]) -> None:
        self.code = code
        self.rules = rules
        self.players = players
        self.taps = False
        """Whether each card is selected, with a message, before it is played."""
        self.counts: Counter[str] = Counter()
        """Of `hands_ended` and `games_ended` by a player's move."""
        self._changed = asyncio.Event()
        self._changed_at = 0.0
        for player in players:
            player.on_change = self._note_change

    @property
    def lines(self) -> Sequence[Line]:
        return [player.line for player in self.players]

    async def connect(self) -> None:
        """The host comes first, and sets the room up."""
        host, *guests = self.lines
        await host.open()
        await host.send("set", setting="clock", value=CLOCK_SECONDS)
        if self.rules.target != STANDARD.target:
            await host.send("set", setting="target", value=self.rules.target)
        for guest in guests:
            await guest.open()
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self._until(lambda: all(player.is_connected for player in self.players))

    async def start(self) -> None:
        await self.lines[0].send("start")
        async with asyncio.timeout(PATIENCE_SECONDS):
            await self.ready()

    async def ready(self) -> None:
        """Wait through any pause, deal or rematch, until someone can move."""
        await self._until(lambda: self._mover() is not None)

    async def move(self) -> Outcome:
        while (mover := self._mover()) is None:
            await self.ready()
        before, setbacks = mover.screen.position, len(mover.setbacks)
        cards = mover.choose(self.rules)
        if self.taps:
            await mover.tap(cards)
        codes = [card.code for card in cards]
        sent_at = time.perf_counter()
        await mover.line.send("play" if cards else "pass", cards=codes, **before._asdict())
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                await self._until(
                    lambda: (
                        len(mover.setbacks) > setbacks
                        or all(player.screen.position != before for player in self.players)
                    )
                )
        except TimeoutError:
            return Outcome(PATIENCE_SECONDS, "unanswered")
        if len(mover.setbacks) > setbacks:
            return Outcome(self._changed_at - sent_at, mover.setbacks[setbacks])
        self.counts["hands_ended"] += mover.screen.phase in ("between", "over")
        self.counts["games_ended"] += mover.screen.phase == "over"
        return Outcome(self._changed_at - sent_at)

    def _mover(self) -> Player | None:
        """Nobody, until all four see the same position."""
        position = self.players[0].screen.position
        if all(p.is_connected and p.screen.position == position for p in self.players):
            return next((player for player in self.players if player.screen.my_turn), None)
        return None

    def _note_change(self) -> None:
        self._changed_at = time.perf_counter()
        self._changed.set()

    async def _until(self, holds: Callable[[], bool]) -> None:
        while not holds():
            self._changed.clear()
            await self._changed.wait()


async def seat_table(servers: Sequence[str], number: int, rules: Rules) -> Table:
    """Four new guests sit down through the site's forms. Players take the servers in turn."""
    players: list[Player] = []
    room = ""
    for person in range(PEOPLE * number, PEOPLE * (number + 1)):
        first = person % len(servers)
        session, own = Session(), [*servers[first:], *servers[:first]]
        if room:
            await session.post(own[0], f"{room}join/")
        else:
            room = await session.post(own[0], "/rooms/", mode="teams" if rules.teams else "solo")
        code = room.split("/")[2]
        players.append(Player(session, own, code, LANGUAGES[person % len(LANGUAGES)]))
    return Table(code, rules, players)
