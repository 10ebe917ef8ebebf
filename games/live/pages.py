"""This process's open pages other than rooms', and what each is told.

No page has a timer or a query of its own: whatever is read, is read for many at once.
"""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from datetime import datetime
from functools import cache
from typing import Final, NamedTuple, Protocol

from django.utils import timezone

from accounts import online
from games.invitations import notices
from games.live.database import in_database
from games.live.hub import hub
from games.live.tasks import spawn, spread
from games.lobby.calls import Call, calls_for, news_of, summoned
from games.lobby.panels import Board, Own, Parts, read_board, read_own
from games.table.fragments import Worded, render

MOST_PAGES: Final = 20_000
MOST_PAGES_PER_PLAYER: Final = 12
MOST_PAGES_PER_ADDRESS: Final = 500
PEOPLE_AT_ONCE: Final = 250
PUSHES_AT_ONCE: Final = 100
BOARD_SECONDS: Final = 2
BOARD_SECONDS_A_PAGE: Final = 0.005
"""Each page costs a send, so a crowd hears a little later."""
_NO_CALL: Final = Call("", starting=False, playing=False)


class Page(Protocol):
    player_id: int | None
    session_key: str | None
    session_digest: str
    network: str | None
    language: str
    origin: str
    is_home: bool
    club: str
    """The id of the club whose page it is."""
    tournament: str
    """The code of the tournament whose page it is."""
    is_projector: bool

    async def show(self, parts: Parts) -> None: ...
    async def share(self, html: str) -> None: ...
    async def beat(self) -> None: ...
    async def end_session(self) -> None: ...


class Personal(NamedTuple):
    call: Call | None = None
    invitation: notices.Notice | None = None
    own: Own | None = None
    """Read only for someone with the home page open."""

    def parts(self, page: Page) -> Parts:
        parts = {
            "call-news": Worded(render, news_of(self.call)),
            "invitation": Worded(notices.render, self.invitation),
        }
        return parts | (self.own or Own()).card if page.is_home else parts


def read_personal(ids: Collection[int], at_home: list[int], now: datetime) -> dict[int, Personal]:
    calls, invitations = calls_for(ids), notices.waiting_for(ids, now)
    own = read_own(at_home) if at_home else {}
    return {key: Personal(calls.get(key), invitations.get(key), own.get(key)) for key in ids}


class Homes:
    """The home pages among them. The board is read only while someone may look at it."""

    def __init__(self) -> None:
        self._own: dict[Page, Own] = {}
        self._behind: set[Page] = set()
        """They get the next board whole. The last may be older than what their page came with."""
        self._due = 0.0

    def note(self, page: Page, own: Own) -> None:
        old, self._own[page] = self._own.get(page), own
        if old is None or (old.company, old.follows) != (own.company, own.follows):
            self._behind.add(page)

    def leave(self, page: Page) -> None:
        self._own.pop(page, None)
        self._behind.discard(page)

    async def refresh(self) -> None:
        if not (self._own or Board.asked_for):
            Board.latest = None
        elif time.monotonic() >= self._due:
            # Less half a tick of the timer that calls this.
            rest = BOARD_SECONDS + BOARD_SECONDS_A_PAGE * len(self._own) - 0.5
            self._due, Board.asked_for = time.monotonic() + rest, False
            await self._show(await in_database(read_board, timezone.now()))

    async def _show(self, board: Board) -> None:
        old, Board.latest = Board.latest or board, board
        behind, self._behind = self._behind, set()
        moved = board.moved_since(old)
        listed = {table.code for table in (*old.tables, *old.games, *board.tables, *board.games)}

        @cache
        def news(language: str, without: str, whole: bool) -> str:
            known = {} if whole else old.lists(without)
            fresh = (part for key, part in board.lists(without).items() if known.get(key) != part)
            return "".join(part.function(part.value, language) for part in fresh)

        async for some in spread(list(self._own.items()), 0, PUSHES_AT_ONCE):
            for page, own in some:
                whole = page in behind
                without = own.company if own.company in listed else ""
                if shared := news(page.language, without, whole):
                    await page.share(shared)
                if whole or not own.follows.keys().isdisjoint(moved):
                    await page.show(board.friends(own))


class Pages:
    """Used on the event loop alone."""

    def __init__(self) -> None:
        self.open: set[Page] = set()
        self.homes = Homes()
        self._by_player: defaultdict[int, set[Page]] = defaultdict(set)
        self._from: Counter[str | None] = Counter()
        self._told: dict[int, Personal] = {}
        """Of those with a page here who have a seat or an invitation."""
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
            await self._show(page, Personal())
        else:
            self._by_player[page.player_id].add(page)
            self.redraw([page.player_id])

    def leave(self, page: Page) -> None:
        if page not in self.open:
            return
        self.open.remove(page)
        self.homes.leave(page)
        self._from[page.network] -= 1
        if not self._from[page.network]:
            del self._from[page.network]
        if page.player_id is not None:
            self._by_player[page.player_id].remove(page)
            if not self._by_player[page.player_id]:
                del self._by_player[page.player_id]
                self._told.pop(page.player_id, None)

    def redraw(self, player_ids: Iterable[int]) -> None:
        """Read their personal parts again. Those who ask meanwhile share the next read."""
        self._stale.update(filter(self._by_player.__contains__, player_ids))
        if self._stale and (self._drawing is None or self._drawing.done()):
            self._drawing = spawn(self._draw())

    async def _draw(self) -> None:
        while self._stale:
            some = [self._stale.pop() for _ in range(min(len(self._stale), PEOPLE_AT_ONCE))]
            shown = [page for key in some for page in self._by_player.get(key, ())]
            at_home = [page.player_id or 0 for page in shown if page.is_home]
            try:
                read = await in_database(read_personal, some, at_home, timezone.now())
            except Exception:
                self._stale.update(some)  # Whoever asks next, within 2 s, tries again.
                raise
            for page in filter(self.open.__contains__, shown):
                await self._show(page, read[page.player_id or 0])

    async def _show(self, page: Page, personal: Personal) -> None:
        if page.player_id and (personal.call or personal.invitation):
            self._told[page.player_id] = personal._replace(own=None)
        elif page.player_id:
            self._told.pop(page.player_id, None)
        if page.is_home:
            self.homes.note(page, personal.own or Own())
        await page.show(personal.parts(page))

    async def heal(self, seconds: float) -> None:
        """News of a seat or an invitation may have been lost."""
        async for some in spread(list(self._by_player), seconds, PEOPLE_AT_ONCE):
            read = await in_database(read_personal, some, [], timezone.now())
            self.redraw(key for key in some if read[key] != self._told.get(key, Personal()))

    async def redraw_all(self, seconds: float) -> None:
        """For what nobody announces, such as a friend's new name."""
        async for some in spread(list(self._by_player), seconds, PEOPLE_AT_ONCE // 10):
            self.redraw(some)

    async def call_to_tables(self) -> None:
        """A table starts without a word to anyone but its own sockets, so this looks."""
        sockets = [(code, socket, socket.may_be_called) for code, socket in hub.sockets()]
        watched = {*self._told, *(socket.player_id or 0 for _, socket, free in sockets if free)}
        calls = await in_database(calls_for, watched) if watched else {}
        summons = await in_database(summoned) if sockets else {}
        self.redraw([key for key, told in self._told.items() if calls.get(key) != told.call])
        for code, socket, free in sockets:
            if free:
                await socket.call(calls.get(socket.player_id or 0))
            elif (call := summons.get(socket.player_id or 0)) and call.code != code:
                # Nobody is taken out of a game with others.
                await socket.call(call._replace(fetches=call.fetches and not socket.is_in_play))
            elif socket.called:
                await socket.call(_NO_CALL)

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


async def _renew(player_ids: Collection[int], seconds: float) -> None:
    async for some in spread(list(player_ids), seconds, PEOPLE_AT_ONCE):
        await in_database(online.renew, some, timezone.now())


pages: Final = Pages()
