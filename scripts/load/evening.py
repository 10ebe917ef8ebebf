"""A real evening: people who come, play at their own pace, tap cards, chat, watch, read and go."""

import asyncio
import math
import random
import re
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any, Final, NamedTuple

from games.rules import STANDARD

from .line import Line
from .player import TAP_SECONDS, Player
from .processes import Running
from .session import Session, SiteError
from .table import LANGUAGES, PATIENCE_SECONDS, PEOPLE
from .traffic import Traffic
from .window import SETTLING_SECONDS, Window, metered

# For each table. Four who press Play count as one, however the site seats them.
ALONE: Final = 0.7
FRIENDS: Final = 0.2
PRESSING_PLAY: Final = 0.1
SPECTATORS: Final = 0.1
READERS: Final = 0.2

MEMBERS: Final = 0.3
WIDE_SCREENS: Final = 0.25
"""These list the hand's plays beside the table."""
THINKING_SECONDS: Final = (1, 4)
_NEARLY_ALL: Final = 0.97
# Means of exponential waits.
STAY_SECONDS: Final = 600
FRIENDS_STAY_SECONDS: Final = 1800
CHAT_SECONDS: Final = 120
READING_SECONDS: Final = 30
PAGES: Final = ("/", "/leaderboard/", "/games/", "/daily/", "/rules/", "/clubs/", "/tournaments/")


def people_at(tables: int) -> int:
    in_fours = PEOPLE * (round(FRIENDS * tables) + round(PRESSING_PLAY * tables))
    return in_fours + sum(round(share * tables) for share in (ALONE, SPECTATORS, READERS))


class _Visitor(NamedTuple):
    session: Session
    server: str
    language: str

    async def load(self, path: str) -> str:
        return (await self.session.load(self.server, path)).text


class Evening:
    """Whoever leaves is replaced at once, so the crowd stays the same size."""

    def __init__(self, servers: Sequence[str], build: str, members: list[Session]) -> None:
        self.traffic = Traffic()
        self.window = Window()
        """What happens now is counted here."""
        self._servers, self._build, self._members = servers, build, members
        self._chance = random.Random(0)
        self._numbers = count()
        self._seated = 0
        self._seqs: dict[str, int] = {}
        self._friends_rooms: list[str] = []
        self._lines: set[Line] = set()
        self._counted: Counter[str] = Counter()
        """By the lines that have closed."""

    async def measure(self, server: Running, seconds: float, traced_seconds: float) -> Window:
        window = self.window = Window()
        counted = self._counts()
        self.traffic.begin(traced_seconds)
        async with metered(server, window, seconds):
            await asyncio.sleep(traced_seconds)
            self.traffic.moves = window.moves
            await asyncio.sleep(seconds - traced_seconds)
        self.window = Window()
        window.counts += self._counts() - counted
        return window

    def _counts(self) -> Counter[str]:
        return sum((line.counts for line in self._lines), self._counted)

    @asynccontextmanager
    async def going_on(self, tables: int, arriving_seconds: float) -> AsyncIterator[None]:
        """Everyone comes within the seconds, so that their games are at different points."""
        parts = (
            (ALONE, lambda: self._play_alone("/practice/")),
            (FRIENDS, self._play_with_friends),
            (PEOPLE * round(PRESSING_PLAY * tables) / tables, lambda: self._play_alone("/play/")),
            (SPECTATORS, self._watch),
            (READERS, self._read),
        )

        async def again_and_again(visit: Any) -> None:
            await asyncio.sleep(self._chance.uniform(0, arriving_seconds))
            while True:
                try:
                    await visit()
                except* (SiteError, OSError) as errors:
                    self.window.setbacks[f"page: {errors.exceptions[0]!r}"] += 1
                    await asyncio.sleep(1)

        async with asyncio.TaskGroup() as crowd:
            visits = [visit for share, visit in parts for _ in range(round(share * tables))]
            tasks = [crowd.create_task(again_and_again(visit)) for visit in visits]
            await asyncio.sleep(arriving_seconds)
            await self._until_all_are_in(tables)
            yield
            for task in tasks:
                task.cancel()

    async def _until_all_are_in(self, tables: int) -> None:
        """The gate lets in only so many a second. At any time, a few are between two games."""
        seats = people_at(tables) - round(READERS * tables) - round(SPECTATORS * tables)
        async with asyncio.timeout(PATIENCE_SECONDS + seats):
            while self._seated < math.floor(_NEARLY_ALL * seats):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
        await asyncio.sleep(SETTLING_SECONDS)

    @asynccontextmanager
    async def _visitor(self) -> AsyncIterator[_Visitor]:
        is_member = bool(self._members) and self._chance.random() < MEMBERS
        session, number = self._members.pop() if is_member else Session(), next(self._numbers)
        language = LANGUAGES[number % len(LANGUAGES)]
        session.headers |= {"Accept-Encoding": "gzip", "Accept-Language": language}
        session.on_answer = self.traffic.note_page
        yield _Visitor(session, self._servers[number % len(self._servers)], language)
        if is_member:
            self._members.insert(0, session)

    async def _browse(self, visitor: _Visitor, path: str, seconds: float) -> None:
        await visitor.load(path)
        if path != "/" and not visitor.session.is_known:
            await asyncio.sleep(seconds)  # Such a page opens no socket.
            return
        query = f"stage={'home' if path == '/' else ''}&build={self._build}&lang={visitor.language}"
        cookies = visitor.session.cookie_header
        line = Line(
            [visitor.server], f"/ws/site/?{query}", cookies=cookies, on_frame=lambda _: None
        )
        async with self._opened(line):
            await asyncio.sleep(seconds)

    async def _press(self, visitor: _Visitor, button: str) -> str:
        await self._browse(visitor, "/", self._chance.uniform(*THINKING_SECONDS))
        room = await visitor.session.post(
            visitor.server,
            button,
            mode=self._chance.choice(("teams", "solo")),
            table=self._chance.choice(("4-quick", "4-full")),
            offer=secrets.token_hex(16),
            seed=secrets.token_hex(16),
        )
        if not room.startswith("/r/"):  # Such as a member who has abandoned rated games.
            raise SiteError("sent home")
        return room

    async def _read(self) -> None:
        async with self._visitor() as visitor:
            await self._browse(visitor, self._chance.choice(PAGES), self._wait(READING_SECONDS))

    async def _play_alone(self, button: str) -> None:
        async with self._visitor() as visitor:
            room = await self._press(visitor, button)
            await self._sit(visitor, room, self._wait(STAY_SECONDS), chats=button == "/play/")

    async def _play_with_friends(self) -> None:
        stay, seated = self._wait(FRIENDS_STAY_SECONDS), asyncio.Barrier(PEOPLE)

        async def friend(room: str) -> None:
            async with self._visitor() as visitor:
                await visitor.load(room)
                await visitor.session.post(visitor.server, f"{room}join/")
                await self._sit(visitor, room, stay, chats=True, seated=seated)

        async with self._visitor() as host, asyncio.TaskGroup() as friends:
            room = await self._press(host, "/rooms/")
            for _ in range(PEOPLE - 1):
                friends.create_task(friend(room))
            self._friends_rooms.append(room)
            try:
                await self._sit(host, room, stay, chats=True, seated=seated, hosts=True)
            finally:
                self._friends_rooms.remove(room)

    async def _watch(self) -> None:
        await asyncio.sleep(1)
        if self._friends_rooms:
            room = self._chance.choice(self._friends_rooms)
            async with self._visitor() as visitor, self._in_room(visitor, room):
                await asyncio.sleep(self._wait(STAY_SECONDS))

    async def _sit(
        self,
        visitor: _Visitor,
        room: str,
        seconds: float,
        *,
        chats: bool,
        seated: asyncio.Barrier | None = None,
        hosts: bool = False,
    ) -> None:
        async with self._in_room(visitor, room) as player:
            if seated:
                await seated.wait()
            if hosts:
                await player.line.send("start")
            taps = count(1)
            doings: list[Coroutine[Any, Any, None]] = [self._take_turns(player, taps)]
            doings += [self._chat(player, taps, typing=bool(seated))] if chats else []
            self._seated += 1
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await asyncio.gather(*doings)
            self._seated -= 1
        await visitor.session.post(visitor.server, f"{room}leave/", for_good="")

    @asynccontextmanager
    async def _in_room(self, visitor: _Visitor, room: str) -> AsyncIterator[Player]:
        page = await visitor.load(room)
        stage = re.findall(r'data-stage="([^"]*)"', page)[0]
        code, query = room.split("/")[2], f"&stage={stage}&build={self._build}"
        player = Player(visitor.session, [visitor.server], code, visitor.language, query)
        player.screen.read(page)
        async with self._opened(player.line, code):
            if self._chance.random() < WIDE_SCREENS:
                await player.line.send("show-plays")
            yield player

    @asynccontextmanager
    async def _opened(self, line: Line, room: str = "") -> AsyncIterator[None]:
        self.traffic.follow(line, room)
        self._lines.add(line)
        try:
            await line.open()
            yield
        finally:
            self._lines.remove(line)
            self._counted += line.counts
            await line.close()

    async def _take_turns(self, player: Player, taps: Iterator[int]) -> None:
        screen, changed = player.screen, asyncio.Event()

        def note_change() -> None:
            self._count_moves(player)
            changed.set()

        async def until_next_push() -> None:
            changed.clear()
            await changed.wait()

        player.on_change = note_change
        while True:
            while not screen.my_turn:
                await until_next_push()
            before, cards = screen.position, player.choose(STANDARD)
            thinking = self._chance.uniform(*THINKING_SECONDS)
            due = time.monotonic() + max(0, thinking - TAP_SECONDS * len(cards))
            await asyncio.sleep(due - time.monotonic())
            self.window.lateness.append(time.monotonic() - due)
            await player.tap(cards)
            player.setbacks.clear()
            sent_at = time.perf_counter()
            await player.play(cards, tap=next(taps))
            with suppress(TimeoutError):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    while screen.position == before and not player.setbacks:
                        await until_next_push()
            if player.setbacks or screen.position == before:
                self.window.setbacks[next(iter(player.setbacks), "unanswered")] += 1
            else:
                self.window.latencies.append(time.perf_counter() - sent_at)

    def _count_moves(self, player: Player) -> None:
        """Each once, whoever made it and however many saw it."""
        (game, seq), counts = player.screen.position, self.window.counts
        if (new := seq - self._seqs.setdefault(game, seq)) > 0:
            self._seqs[game] = seq
            self.window.moves += new
            counts["hands_ended"] += player.screen.phase in ("between", "over")
            counts["games_ended"] += player.screen.phase == "over"

    async def _chat(self, player: Player, taps: Iterator[int], *, typing: bool) -> None:
        while True:
            await asyncio.sleep(self._wait(CHAT_SECONDS))
            words = {"text": f"Well then, {secrets.token_hex(8)}"} if typing else {"phrase": "nice"}
            await player.line.send("say", tap=next(taps), **words)
            self.window.counts["said"] += 1

    def _wait(self, mean: float) -> float:
        return self._chance.expovariate(1 / mean)
