"""People in a tournament, who go from its page to their tables and back as a browser does."""

import asyncio
import html
import random
import re
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Final, NamedTuple

from games.rules import STANDARD, Rules

from .line import RETRY_SECONDS, Line
from .player import Player
from .session import Answer, Session

_HEAD: Final = re.compile(r'<header id="head" data-phase="(\w+)" data-round="(\d+)"')
_CALL: Final = re.compile(r'<div id="call-news"[^>]*>\s*<a href="/r/(\w+)/" data-fetches')
_OWN_TABLE: Final = re.compile(r'href="/r/(\w+)/" data-action="return"')
_SITE_SOCKET: Final = re.compile(r'data-socket="([^"]+)"')
_ROOM_SOCKET: Final = re.compile(r'ws-connect="[^"?]+\?lang=(\w+)([^"]*)"')
_STAGE: Final = re.compile(r'data-stage="([^"]*)"')
_PARTNER_LINK: Final = re.compile(r"/tournaments/\w+/partner/[\w-]+/")
ANSWER_SECONDS: Final = 5
"""A move that has changed nothing by then is sent again."""
TAP_SECONDS: Final = 10
"""A page that shows their table, and has not gone there by itself by then, gets a tap."""


class Plan(NamedTuple):
    people: int
    rounds: int
    hands: int
    pairs: bool = False
    duplicate: bool = False

    @property
    def rules(self) -> Rules:
        return replace(STANDARD, teams=self.pairs, hands=self.hands)


@dataclass(slots=True)
class Visit:
    """To one table. The times are those of `time.time`, as the database's are."""

    told_at: float
    tapped: bool
    """The page did not go there by itself."""
    seated_at: float | None = None
    """The room's page has loaded, and its socket has shown their cards."""
    playing_at: float | None = None
    """They are seated, and their page has been told that the round is on."""


class Visitor:
    """Has the tournament's page open. They stay with one server for as long as it answers."""

    def __init__(self, session: Session, servers: Sequence[str]) -> None:
        self.session, self.servers = session, list(servers)
        self.phase, self.round = "", 0
        self.failed_loads = 0
        self.is_listening = False
        self._called_to = self._own_table = ""
        self._changed = asyncio.Event()

    async def _load(self, path: str, form: dict[str, str] | None = None) -> Answer:
        """Only for what may be asked twice."""
        while True:
            with suppress(OSError):
                answer = await self.session.open(self.servers[0], path, form)
                # A server that dies may have sent half a page.
                if answer.status == HTTPStatus.FOUND or (
                    answer.status == HTTPStatus.OK and "</html>" in answer.text
                ):
                    return answer
                if HTTPStatus.OK < answer.status < HTTPStatus.INTERNAL_SERVER_ERROR:
                    raise RuntimeError(f"{path} gave {answer.status}")
            self.failed_loads += 1
            self.servers.append(self.servers.pop(0))
            await asyncio.sleep(random.uniform(*RETRY_SECONDS))

    async def _listen(self, path: str) -> Line:
        page = (await self._load(path)).text
        self._read(page)
        self._called_to = ""  # As js/call.js, only on the socket's word.

        def hear(frame: str) -> None:
            self.is_listening = True
            self._read(frame)

        line = Line(
            self.servers,
            html.unescape(_found(_SITE_SOCKET, page)[1]),
            cookies=self.session.cookie_header,
            headers=self.session.headers,
            on_frame=hear,
        )
        line.start()
        return line

    def _read(self, frame: str) -> None:
        if head := _HEAD.search(frame):
            self.phase, self.round = head[1], int(head[2])
        if call := _CALL.search(frame):
            self._called_to = call[1]
        if '<div id="own"' in frame:
            self._own_table = own[1] if (own := _OWN_TABLE.search(frame)) else ""
        self._changed.set()

    async def _until(self, holds: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not holds():
                    self._changed.clear()
                    await self._changed.wait()


class Organiser(Visitor):
    path = ""
    pressed_at = 0.0

    async def create(self, name: str, plan: Plan) -> None:
        form = {"name": name, "rounds": str(plan.rounds), "hands": str(plan.hands)}
        form |= {box: "on" for box in ("pairs", "duplicate") if getattr(plan, box)}
        self.path = await self.session.post(self.servers[0], "/tournaments/", **form)

    async def run(self, *, skips_breaks: bool) -> None:
        """Start it, and watch until it has ended."""
        line = await self._listen(self.path)
        try:
            self.pressed_at = time.time()
            while self.phase != "ended":
                if self.phase == "waiting" or (self.phase == "between" and skips_breaks):
                    await self._load(f"{self.path}run/", {"start": str(self.round + 1)})
                await self._until_it_moves_on()
        finally:
            await line.close()

    async def _until_it_moves_on(self) -> None:
        shown = (self.phase, self.round)
        await self._until(lambda: (self.phase, self.round) != shown)


class Entrant(Visitor):
    """`think` is awaited before each move."""

    def __init__(
        self, session: Session, servers: Sequence[str], think: Callable[[], Awaitable[None]]
    ) -> None:
        super().__init__(session, servers)
        self.visits: dict[str, Visit] = {}
        """By the room's code."""
        self._think = think

    async def enter(self, path: str, name: str, partner: "Entrant | None" = None) -> None:
        """With a `partner`, who has entered, by the link on their page."""
        link = _found(_PARTNER_LINK, (await partner._load(path)).text)[0] if partner else ""
        await self._load(link or path)
        await self.session.post(self.servers[0], link or f"{path}enter/", name=name)

    async def take_part(self, path: str, rules: Rules) -> None:
        """Until the tournament's page says that it has ended."""
        while code := await self._wait_for_table(path):
            while (answer := await self._load(f"/r/{code}/")).status == HTTPStatus.OK:
                await self._play(code, answer.text, rules)
            if answer.headers["Location"] != path:
                raise RuntimeError(f"Room {code} leads to {answer.headers['Location']}")

    async def _wait_for_table(self, path: str) -> str:
        line = await self._listen(path)
        try:
            while self.phase != "ended":
                await self._until(
                    lambda: self._called_to or self._own_table or self.phase == "ended"
                )
                told_at = time.time()
                await self._until(lambda: self._called_to or not self._own_table, TAP_SECONDS)
                if code := self._called_to or self._own_table:
                    self.visits.setdefault(code, Visit(told_at, tapped=not self._called_to))
                    return code
            return ""
        finally:
            self.is_listening = False
            await line.close()

    def _sit(self, code: str, language: str, query: str) -> Player:
        return Player(self.session, self.servers, code, language, query)

    async def _play(self, code: str, page: str, rules: Rules) -> None:
        """Until the table leads away."""
        language, query = _found(_ROOM_SOCKET, page).groups()
        query = f"{html.unescape(query)}&stage={_found(_STAGE, page)[1]}"
        player, visit = self._sit(code, language, query), self.visits[code]
        screen, player.wants_rematches = player.screen, False
        screen.read(page)

        def note_change() -> None:
            if visit.seated_at is None and player.is_connected and screen.hand:
                visit.seated_at = time.time()
            if visit.playing_at is None and visit.seated_at and not screen.is_held:
                visit.playing_at = time.time()
            self._changed.set()

        def may_move() -> bool:
            return (
                player.is_connected
                and screen.my_turn
                and not (screen.is_held or player.is_led_away)
            )

        async def move() -> None:
            before = (screen.position, len(player.setbacks))
            await player.play(player.choose(rules))
            await self._until(
                lambda: (screen.position, len(player.setbacks)) != before, ANSWER_SECONDS
            )
            if len(player.setbacks) > before[1]:
                await asyncio.sleep(min(RETRY_SECONDS))

        player.on_change = note_change
        player.line.start()
        try:
            while not player.is_led_away:
                if may_move():
                    await self._think()
                if may_move():
                    await move()
                await self._until(lambda: may_move() or player.is_led_away)
        finally:
            await player.line.close()


async def enter_all(entrants: Sequence[Entrant], path: str, plan: Plan) -> None:
    """All at once. In pairs, the first two are partners, and so on."""

    async def enter(first: int) -> None:
        await entrants[first].enter(path, _name(first))
        if plan.pairs:
            await entrants[first + 1].enter(path, _name(first + 1), entrants[first])

    await asyncio.gather(*map(enter, range(0, len(entrants), 2 if plan.pairs else 1)))


def _name(number: int) -> str:
    return f"Load{number:b}".replace("0", "m").replace("1", "n")


def _found(pattern: re.Pattern[str], page: str) -> re.Match[str]:
    if found := pattern.search(page):
        return found
    raise RuntimeError(f"The page has no {pattern.pattern}")
