"""The sockets of this process by room, each room with its latest snapshot."""

import asyncio
import time
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Final, Protocol

from django.utils import timezone

from games.invitations.notices import Notice
from games.live import presence
from games.live.cluster.relay import relay
from games.live.database import in_database
from games.live.tasks import spawn
from games.lobby.calls import Call
from games.play.snapshots import GameSnapshot
from games.rooms.snapshots import RoomSnapshot, Spoken, load_room
from games.table.fragments import Region

CROWD: Final = 16
"""Sockets in one room. Beyond that, its spectators are served in the gaps between other work."""
SLICE_SECONDS: Final = 0.0005
GAP_SECONDS: Final = 0.002
ROUND_GAP_SECONDS: Final = 0.25


class Socket(Protocol):
    token: str
    session_key: str | None
    session_digest: str
    watches_from: str | None
    """A spectator's network."""
    called: Region | None

    @property
    def player_id(self) -> int | None: ...

    @property
    def invitation(self) -> Notice | None: ...

    @property
    def may_be_called(self) -> bool: ...

    @property
    def is_in_play(self) -> bool: ...

    async def call(self, call: Call | None) -> None: ...
    async def reload_viewer(self) -> None: ...
    async def push(self) -> None: ...
    async def beat(self) -> None: ...
    async def end_session(self) -> None: ...


@dataclass(slots=True)
class Feed:
    room: RoomSnapshot
    sockets: set[Socket] = field(default_factory=set)
    floor: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Spectators speak one at a time, so that their queue is not the database thread's."""
    _serving: asyncio.Task[None] | None = None
    _shown_to_crowd: RoomSnapshot | None = None
    _reloading: asyncio.Lock = field(default_factory=asyncio.Lock)
    _reads: int = 0
    _rests_until: float = 0

    def update(self, room: RoomSnapshot) -> None:
        """Snapshots may arrive out of order; the newer of each part is kept."""
        newer, older = (
            (room, self.room) if room.revision >= self.room.revision else (self.room, room)
        )
        self.room = newer
        if older.game:
            self.update_game(older.game)

    def update_game(self, game: GameSnapshot) -> None:
        shown = self.room.game
        if shown and shown.id == game.id and shown.revision < game.revision:
            self.room = self.room.with_game(game)

    def holds(self, player_id: int) -> bool:
        return any(socket.player_id == player_id for socket in self.sockets)

    async def push(self) -> None:
        sockets = list(self.sockets)
        if len(sockets) > CROWD:
            sockets = [socket for socket in sockets if self.room.sitter(socket.player_id)]
            if self._serving is None or self._serving.done():
                self._serving = spawn(self._serve_crowd())
        for socket in sockets:
            await socket.push()

    async def _serve_crowd(self) -> None:
        """Each gets, in one frame, all that has happened since their last."""
        while self._shown_to_crowd is not self.room:
            self._shown_to_crowd, pause_at = self.room, 0.0
            for socket in list(self.sockets):
                if time.monotonic() > pause_at:
                    await asyncio.sleep(GAP_SECONDS)
                    pause_at = time.monotonic() + SLICE_SECONDS
                await socket.push()
            await asyncio.sleep(ROUND_GAP_SECONDS)

    async def reload(self) -> None:
        """Show the room as it is now. Changes that come in a crowd share one read and one push.

        A crowded room rests for twice as long as that took, to leave time for the others.
        """
        reads = self._reads
        async with self._reloading:
            if self._reads != reads:
                return
            if len(self.sockets) > CROWD:
                await asyncio.sleep(self._rests_until - time.monotonic())
            self._reads += 1
            began = time.monotonic()
            if room := await in_database(load_room, self.room.code):
                self.update(room)
                await self.push()
                self._rests_until = time.monotonic() + 2 * (time.monotonic() - began)


class Hub:
    """Used on the event loop alone."""

    def __init__(self) -> None:
        self._feeds: dict[str, Feed] = {}
        self._by_player: dict[int, set[Socket]] = {}
        self._joined_as: dict[Socket, int] = {}
        self._watching: Counter[str] = Counter()

    def join(self, room: RoomSnapshot, socket: Socket) -> Feed:
        if room.code not in self._feeds:
            relay.follow(room.code)
            self._feeds[room.code] = Feed(room)
        feed = self._feeds[room.code]
        feed.update(room)
        feed.sockets.add(socket)
        if socket.player_id is not None:
            self._joined_as[socket] = socket.player_id
            self._by_player.setdefault(socket.player_id, set()).add(socket)
        if socket.watches_from:
            self._watching[socket.watches_from] += 1
        return feed

    def leave(self, feed: Feed, socket: Socket) -> None:
        feed.sockets.discard(socket)
        if not feed.sockets:
            self._feeds.pop(feed.room.code, None)
            relay.unfollow(feed.room.code)
        if (player_id := self._joined_as.pop(socket, None)) is not None:
            self._by_player[player_id].discard(socket)
            if not self._by_player[player_id]:
                del self._by_player[player_id]
        if socket.watches_from:
            self._watching -= Counter([socket.watches_from])

    def sockets_of(self, player_id: int) -> set[Socket]:
        return self._by_player.get(player_id, set())

    def players(self) -> Collection[int]:
        return self._by_player.keys()

    def watching_from(self, network: str | None) -> int:
        return self._watching[network] if network else 0

    def sockets_in(self, code: str) -> set[Socket]:
        return self._feeds[code].sockets if code in self._feeds else set()

    def sockets(self) -> Iterator[tuple[str, Socket]]:
        for code, feed in list(self._feeds.items()):
            for socket in list(feed.sockets):
                yield code, socket

    def feeds(self) -> Mapping[str, Feed]:
        return self._feeds

    async def show_game(self, code: str, game: GameSnapshot) -> None:
        """Show a committed move, with no further read."""
        if feed := self._feeds.get(code):
            feed.update_game(game)
            await feed.push()

    def show_message(self, code: str, spoken: Spoken) -> bool:
        """Likewise; False if more than that has changed."""
        feed = self._feeds.get(code)
        if feed is None or feed.room.revision != spoken.revision - 1:
            return False
        feed.room = feed.room.with_message(spoken)
        spawn(feed.push())
        return True

    async def reload(self, code: str) -> None:
        if feed := self._feeds.get(code):
            await feed.reload()
            # Another server has seen their last socket close, of those that it holds.
            for seat in feed.room.people:
                if not seat.online and seat.player_id and feed.holds(seat.player_id):
                    await in_database(presence.confirm, [(code, seat.player_id)], timezone.now())

    async def reload_viewer(self, player_id: int) -> None:
        for socket in list(self.sockets_of(player_id)):
            await socket.reload_viewer()

    async def end_session(self, digest: str) -> None:
        for _, socket in self.sockets():
            if socket.session_digest == digest:
                await socket.end_session()


hub: Final = Hub()
