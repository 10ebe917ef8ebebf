"""Finding a room by its code, which is all that guards a private one."""

from typing import Final

from accounts.limits import Limit, network_of
from games.rooms.snapshots import RoomSnapshot, load_room, revisions_of

WRONG_CODES: Final = Limit("wrong-codes", most=100, seconds=600)


def find_room(
    code: str | None, address: str | None, known: RoomSnapshot | None = None
) -> RoomSnapshot | None:
    """Whoever has guessed wrong too often is refused right codes too, or they could go on.

    A snapshot that is `known` saves reading the room, unless it is behind.
    """
    network = network_of(address)
    WRONG_CODES.check(network)
    if known and not any(known.is_behind(*row[1:]) for row in revisions_of([known.code])):
        return known
    room = load_room(code) if code else None
    if room is None:
        WRONG_CODES.spend(network)
    return room
