"""Whether a socket may open, and for whom."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Final

from django.utils import timezone

from accounts.limits import Limit, LimitReachedError, network_of
from accounts.models import Player
from accounts.players import player_in_session
from accounts.standing import Standing, standing_of
from games.invitations.notices import Notice, waiting_for
from games.live.cluster.outages import note_trouble
from games.live.database import in_database
from games.live.hub import hub
from games.live.sockets.handshake import Handshake
from games.rooms.codes import read_code
from games.rooms.snapshots import RoomSnapshot, find_room, is_in_room
from games.tournaments.api import find_tournament

OPENINGS: Final = Limit("sockets", most=240, seconds=60)
NAMELESS_OPENINGS: Final = Limit("sockets-from", most=1200, seconds=60)
PAGES: Final = replace(OPENINGS, name="pages")
NAMELESS_PAGES: Final = replace(NAMELESS_OPENINGS, name="pages-from")
MOST_SOCKETS_PER_PLAYER: Final = 12
MOST_SOCKETS_PER_ROOM: Final = 600
MOST_WATCHING_PER_ADDRESS: Final = 200
MOST_QUEUING: Final = 10_000
SHORT_WAIT_SECONDS: Final = 0.5
REASSURE_SECONDS: Final = 2

# After a restart everyone comes at once. A few at a time leave the database thread to the moves.
_door: Final = asyncio.Semaphore(4)
_side_door: Final = asyncio.Lock()


@dataclass(frozen=True, slots=True, eq=False)
class Viewer:
    """The person at a socket. For showing alone: an action is judged from the database."""

    player_id: int
    guest: bool
    standing: Standing
    avoids: dict[int, bool]
    """Whom they have muted, and whether they have blocked them too."""
    invitation: Notice | None

    def is_outdated(self) -> bool:
        """Every socket asks this every second."""
        ban, mute = self.standing.ban, self.standing.mute
        return bool(ban or mute) and any(
            one and one.until and one.until <= timezone.now() for one in (ban, mute)
        )


_Admission = tuple[RoomSnapshot | None, Viewer | None]
_queuing: Final[set[asyncio.Task[_Admission]]] = set()
REFUSED: Final[_Admission] = (None, None)


class NoSuchRoomError(Exception):
    """Unlike a refusal, trying again will not help."""


async def admit(handshake: Handshake, reassure: Callable[[], Awaitable[None]]) -> _Admission:
    """No room means no socket.

    A browser that hears nothing hangs up and queues again. In a crowd, every turn would then go to
    one that has left, so those who must wait are reassured.
    """
    if len(_queuing) >= MOST_QUEUING:
        return REFUSED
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


async def admit_page(handshake: Handshake) -> int | None:
    """The player at a page that is no room's. Such pages queue apart, so they delay no table."""
    async with _side_door:
        return await in_database(_look_up_page, handshake)


async def admit_to_tournament(handshake: Handshake, code: str, player_id: int | None) -> bool:
    """A socket is no way around the limit on guessing codes."""
    try:
        return await in_database(find_tournament, code, handshake.address, player_id) is not None
    except LimitReachedError:
        return False


def _look_up_page(handshake: Handshake) -> int | None:
    player = player_in_session(handshake.session_key) if handshake.session_key else None
    if player is None:
        NAMELESS_PAGES.spend(network_of(handshake.address))
        return None
    PAGES.spend(str(player.pk))
    return player.pk


async def _pass_door(handshake: Handshake) -> _Admission:
    async with _door:
        feed = hub.feeds().get(handshake.code)
        return await in_database(_look_up, handshake, feed.room if feed else None)


def _look_up(handshake: Handshake, known: RoomSnapshot | None) -> _Admission:
    player = player_in_session(handshake.session_key) if handshake.session_key else None
    player_id, code = player.pk if player else None, read_code(handshake.code)
    try:
        _count_opening(code, handshake.address, player_id)
        room = find_room(code, handshake.address, player_id, known)
    except LimitReachedError:
        return REFUSED
    if room is None or room.code != handshake.code:
        raise NoSuchRoomError
    return room, viewer_of(player, timezone.now()) if player else None


def _count_opening(code: str | None, address: str | None, player_id: int | None) -> None:
    if player_id is None:
        NAMELESS_OPENINGS.spend(network_of(address))
        return
    try:
        OPENINGS.spend(str(player_id))
    except LimitReachedError:
        # Their other tabs must not use up their way to their own table.
        if not is_in_room(code, player_id):
            raise
        OPENINGS.spend(f"{player_id}:{code}")


def has_space(room: RoomSnapshot, player_id: int | None, network: str | None) -> bool:
    """No spectators keep a player out: not a crowd on their address, nor their own other tabs."""
    own = hub.sockets_of(player_id) if player_id is not None else set()
    if room.sitter(player_id):
        return len(own & hub.sockets_in(room.code)) < MOST_SOCKETS_PER_PLAYER
    return (
        len(own) < MOST_SOCKETS_PER_PLAYER
        and len(hub.sockets_in(room.code)) < MOST_SOCKETS_PER_ROOM
        and hub.watching_from(network) < MOST_WATCHING_PER_ADDRESS
    )


def viewer_of(player: Player, now: datetime) -> Viewer:
    avoids = dict(player.avoidances.values_list("avoided", "blocked"))
    standing, invitation = standing_of(player.pk, now), waiting_for([player.pk], now).get(player.pk)
    return Viewer(player.pk, player.user_id is None, standing, avoids, invitation)


def load_viewer(player_id: int, now: datetime) -> Viewer | None:
    player = Player.objects.filter(pk=player_id).first()
    return viewer_of(player, now) if player else None
