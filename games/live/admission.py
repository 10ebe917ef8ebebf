"""Whether a socket may open, and for whom."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Final

from django.utils import timezone

from accounts.limits import Limit, LimitReachedError, network_of
from accounts.players import player_in_session
from games.live.database import in_database
from games.live.handshake import Handshake
from games.live.hub import hub
from games.live.outages import note_trouble
from games.live.viewer import Viewer, viewer_of
from games.rooms.finding import find_room
from games.rooms.snapshots import RoomSnapshot

OPENINGS: Final = Limit("sockets", most=240, seconds=60)
MOST_SOCKETS_PER_PLAYER: Final = 12
MOST_SOCKETS_PER_ROOM: Final = 500
MOST_WATCHING_PER_ADDRESS: Final = 200
MOST_QUEUING: Final = 10_000
SHORT_WAIT_SECONDS: Final = 0.5
REASSURE_SECONDS: Final = 2

# After a restart everyone comes at once. A few at a time leave the database thread to the moves.
_door: Final = asyncio.Semaphore(4)

_Admission = tuple[RoomSnapshot | None, Viewer | None]
_queuing: Final[set[asyncio.Task[_Admission]]] = set()


async def admit(handshake: Handshake, reassure: Callable[[], Awaitable[None]]) -> _Admission:
    """No room means no socket.

    A browser that hears nothing hangs up and queues again. In a crowd, every turn would then go to
    one that has left, so those who must wait are reassured.
    """
    if len(_queuing) >= MOST_QUEUING:
        return None, None
    _queuing.add(turn := asyncio.create_task(_pass_door(handshake)))
    try:
        await asyncio.wait([turn], timeout=SHORT_WAIT_SECONDS)
        while not turn.done():
            await reassure()
            if not (await asyncio.wait([turn], timeout=REASSURE_SECONDS))[0]:
                note_trouble()  # Their clock may be running.
        return turn.result()
    finally:
        turn.cancel()
        _queuing.discard(turn)


async def _pass_door(handshake: Handshake) -> _Admission:
    async with _door:
        feed = hub.feeds().get(handshake.code)
        return await in_database(_look_up, handshake, feed.room if feed else None)


def _look_up(handshake: Handshake, known: RoomSnapshot | None) -> _Admission:
    player = player_in_session(handshake.session_key) if handshake.session_key else None
    try:
        OPENINGS.spend(str(player.pk) if player else network_of(handshake.address))
        room = find_room(handshake.code, handshake.address, known)
    except LimitReachedError:
        return None, None
    return room, viewer_of(player, timezone.now()) if room and player else None


def has_space(room: RoomSnapshot, player_id: int | None, network: str | None) -> bool:
    """A crowd of spectators never keeps a player out, not even a crowd on their own address."""
    if player_id is not None and len(hub.sockets_of(player_id)) >= MOST_SOCKETS_PER_PLAYER:
        return False
    return room.sitter(player_id) is not None or (
        len(hub.sockets_in(room.code)) < MOST_SOCKETS_PER_ROOM
        and hub.watching_from(network) < MOST_WATCHING_PER_ADDRESS
    )
