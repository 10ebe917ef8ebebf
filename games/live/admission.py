"""Whether a socket may open, and for whom."""

from typing import Final

from django.utils import timezone

from accounts.limits import Limit, LimitReachedError, network_of
from accounts.players import player_in_session
from games.live.handshake import Handshake
from games.live.hub import hub
from games.live.viewer import Viewer, load_viewer
from games.rooms.finding import find_room
from games.rooms.snapshots import RoomSnapshot

OPENINGS: Final = Limit("sockets", most=240, seconds=60)
MOST_SOCKETS_PER_PLAYER: Final = 12
MOST_SOCKETS_PER_ROOM: Final = 500
MOST_WATCHING_PER_ADDRESS: Final = 200


def admit(handshake: Handshake) -> tuple[RoomSnapshot | None, Viewer | None]:
    """Runs on the database thread. No room means no socket."""
    player = player_in_session(handshake.session_key) if handshake.session_key else None
    try:
        OPENINGS.spend(str(player.pk) if player else network_of(handshake.address))
        room = find_room(handshake.code, handshake.address)
    except LimitReachedError:
        return None, None
    return room, load_viewer(player.pk, timezone.now()) if room and player else None


def has_space(room: RoomSnapshot, player_id: int | None, network: str | None) -> bool:
    """A crowd of spectators never keeps a player out, not even a crowd on their own address."""
    if player_id is not None and len(hub.sockets_of(player_id)) >= MOST_SOCKETS_PER_PLAYER:
        return False
    return room.sitter(player_id) is not None or (
        len(hub.sockets_in(room.code)) < MOST_SOCKETS_PER_ROOM
        and hub.watching_from(network) < MOST_WATCHING_PER_ADDRESS
    )
