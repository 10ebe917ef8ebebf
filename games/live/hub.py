"""The sockets of this process by room, each room with its latest snapshot."""

import asyncio
import logging
from collections import Counter
from collections.abc import Coroutine, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Final, Protocol

from games.live.database import in_database
from games.play.snapshots import GameSnapshot
from games.rooms.models import Room
from games.rooms.snapshots import RoomSnapshot, load_room
from games.table.broadcast import Announcement

logger = logging.getLogger(__name__)


class Socket(Protocol):
    session_key: str | None
    watches_from: str | None
    """A spectator's network."""

    @property
    def player_id(self) -> int | None: ...

    async def reload_viewer(self) -> None: ...
    async def push(self) -> None: ...
    async def beat(self) -> None: ...
    async def end_session(self) -> None: ...


@dataclass(slots=True)
class Feed:
    room: RoomSnapshot
    sockets: set[Socket] = field(default_factory=set)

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
            self.room = replace(self.room, game=game)

    async def push(self) -> None:
        for socket in list(self.sockets):
            await socket.push()


class Hub:
    """Used on the event loop alone, but for the two methods that say otherwise."""

    def __init__(self) -> None:
        self._feeds: dict[str, Feed] = {}
        self._by_player: dict[int, set[Socket]] = {}
        self._joined_as: dict[Socket, int] = {}
        self._watching: Counter[str] = Counter()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    def join(self, room: RoomSnapshot, socket: Socket) -> Feed:
        self._loop = asyncio.get_running_loop()
        feed = self._feeds.setdefault(room.code, Feed(room))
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
        if (player_id := self._joined_as.pop(socket, None)) is not None:
            self._by_player[player_id].discard(socket)
            if not self._by_player[player_id]:
                del self._by_player[player_id]
        if socket.watches_from:
            self._watching -= Counter([socket.watches_from])

    def sockets_of(self, player_id: int) -> set[Socket]:
        return self._by_player.get(player_id, set())

    def watching_from(self, network: str | None) -> int:
        return self._watching[network] if network else 0

    def sockets_in(self, code: str) -> set[Socket]:
        return self._feeds[code].sockets if code in self._feeds else set()

    def sockets(self) -> Iterator[tuple[str, Socket]]:
        for code, feed in list(self._feeds.items()):
            for socket in list(feed.sockets):
                yield code, socket

    async def publish_game(self, code: str, game: GameSnapshot) -> None:
        """Show a committed move, with no further read."""
        if feed := self._feeds.get(code):
            feed.update_game(game)
            await feed.push()

    async def reload(self, code: str) -> None:
        room = await in_database(load_room, code) if code in self._feeds else None
        if room and (feed := self._feeds.get(code)):
            feed.update(room)
            await feed.push()

    async def heal(self) -> None:
        """Catch up with any change whose announcement was lost, or made by another process."""
        if not self._feeds:
            return
        rows = Room.objects.filter(code__in=list(self._feeds))
        revisions = rows.values_list("code", "revision", "game__revision")
        for code, revision, game_revision in await in_database(lambda: list(revisions)):
            if feed := self._feeds.get(code):
                shown = feed.room.game.revision if feed.room.game else 0
                if (revision, game_revision or 0) > (feed.room.revision, shown):
                    await self.reload(code)

    def hear(self, announcement: Announcement) -> None:
        """May be called from any thread."""
        topic, key = announcement
        if self._loop and topic == "room" and key in self._feeds:
            self._loop.call_soon_threadsafe(self._spawn, self.reload(key))
        elif self._loop and topic == "player" and int(key) in self._by_player:
            self._loop.call_soon_threadsafe(self._spawn, self._reload_viewer(int(key)))

    async def _reload_viewer(self, player_id: int) -> None:
        for socket in list(self.sockets_of(player_id)):
            await socket.reload_viewer()

    def session_ended(self, session_key: str | None) -> None:
        """May be called from any thread."""
        if self._loop and session_key:
            self._loop.call_soon_threadsafe(self._spawn, self._end_session(session_key))

    async def _end_session(self, session_key: str) -> None:
        for _, socket in self.sockets():
            if socket.session_key == session_key:
                await socket.end_session()

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            logger.error("A room's sockets were not updated", exc_info=error)


hub: Final = Hub()
