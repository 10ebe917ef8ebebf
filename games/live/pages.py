"""This process's open pages other than rooms', and what each is told.

No page has a timer or a query of its own: whatever is read, is read for many at once.
"""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Final, Protocol

from django.utils import timezone

from accounts import online
from games.live.database import in_database
from games.live.hub import hub
from games.live.tasks import spawn, spread
from games.lobby.calls import Call, calls_for, news_of
from games.table.fragments import Worded, render

MOST_PAGES: Final = 20_000
MOST_PAGES_PER_PLAYER: Final = 12
MOST_PAGES_PER_ADDRESS: Final = 500
PEOPLE_AT_ONCE: Final = 250

Parts = dict[str, Worded]


class Page(Protocol):
    player_id: int | None
    session_key: str | None
    session_digest: str
    network: str | None
    language: str
    is_home: bool

    async def show(self, parts: Parts) -> None: ...
    async def tell(self, html: str) -> None: ...
    async def beat(self) -> None: ...
    async def end_session(self) -> None: ...


class Pages:
    """Used on the event loop alone."""

    def __init__(self) -> None:
        self.open: set[Page] = set()
        self._by_player: defaultdict[int, set[Page]] = defaultdict(set)
        self._from: Counter[str | None] = Counter()
        self._calls: dict[int, Call] = {}
        """Of those with a page here who have a seat."""
        self._stale: set[int] = set()
        self._drawing: asyncio.Task[None] | None = None
        self._present: set[int] = set()

    def has_space(self, page: Page) -> bool:
        return (
            len(self.open) < MOST_PAGES
            and len(self._by_player.get(page.player_id or 0, ())) < MOST_PAGES_PER_PLAYER
            and (page.network is None or self._from[page.network] < MOST_PAGES_PER_ADDRESS)
        )

    async def join(self, page: Page) -> None:
        self.open.add(page)
        self._from[page.network] += 1
        if page.player_id is None:
            await page.show(self.nobodys(page))
        else:
            self._by_player[page.player_id].add(page)
            self.redraw([page.player_id])

    def leave(self, page: Page) -> None:
        if page not in self.open:
            return
        self.open.remove(page)
        self._from[page.network] -= 1
        if not self._from[page.network]:
            del self._from[page.network]
        if page.player_id is not None:
            self._by_player[page.player_id].remove(page)
            if not self._by_player[page.player_id]:
                del self._by_player[page.player_id]
                self._calls.pop(page.player_id, None)

    def nobodys(self, page: Page) -> Parts:
        return _personal(None)

    def redraw(self, player_ids: Iterable[int]) -> None:
        """Read their personal parts again. Those who ask meanwhile share the next read."""
        self._stale.update(filter(self._by_player.__contains__, player_ids))
        if self._stale and (self._drawing is None or self._drawing.done()):
            self._drawing = spawn(self._draw())

    async def _draw(self) -> None:
        while self._stale:
            some = [self._stale.pop() for _ in range(min(len(self._stale), PEOPLE_AT_ONCE))]
            try:
                calls = await in_database(calls_for, some)
            except Exception:
                self._stale.update(some)
                raise
            for player_id in filter(self._by_player.__contains__, some):
                self._calls.pop(player_id, None)
                if call := calls.get(player_id):
                    self._calls[player_id] = call
                for page in list(self._by_player[player_id]):
                    await page.show(_personal(call))

    async def heal(self, seconds: float) -> None:
        """News of a person may have been lost."""
        async for some in spread(list(self._by_player), seconds, PEOPLE_AT_ONCE):
            self.redraw(some)

    async def call_to_tables(self) -> None:
        """A table starts without a word to anyone but its own sockets, so this looks."""
        elsewhere = [socket for _, socket in hub.sockets() if socket.may_be_called]
        watched = {*self._calls, *(socket.player_id or 0 for socket in elsewhere)}
        calls = await in_database(calls_for, watched) if watched else {}
        self.redraw([key for key, call in self._calls.items() if calls.get(key) != call])
        for socket in elsewhere:
            await socket.call(calls.get(socket.player_id or 0))

    async def note_arrivals(self) -> None:
        here = {*self._by_player, *hub.players()}
        await _renew(here - self._present, 0)
        self._present = here

    async def renew_presence(self, seconds: float) -> None:
        await _renew(self._present, seconds)

    async def send_heartbeats(self, seconds: float) -> None:
        async for some in spread(list(self.open), seconds, PEOPLE_AT_ONCE):
            for page in some:
                await page.beat()

    async def end_session(self, digest: str) -> None:
        for page in [page for page in self.open if page.session_digest == digest]:
            await page.end_session()


def _personal(call: Call | None) -> Parts:
    return {"call": Worded(render, news_of(call))}


async def _renew(player_ids: Collection[int], seconds: float) -> None:
    async for some in spread(list(player_ids), seconds, PEOPLE_AT_ONCE):
        await in_database(online.renew, some, timezone.now())


pages: Final = Pages()
