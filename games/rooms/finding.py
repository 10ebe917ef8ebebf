"""Finding a room by its code, which is all that guards a private one."""

from typing import Final

from django.http import HttpRequest

from accounts.limits import Limit, LimitReachedError, network_of
from accounts.players import find_player
from games.rooms import codes
from games.rooms.models import RoomSeat, Visit
from games.rooms.snapshots import RoomSnapshot, load_room, revisions_of

WRONG_CODES: Final = Limit("wrong-codes", most=500, seconds=3600)
"""Different ones. A dozen typing errors for each of forty phones in a café."""


def room_asked_for(request: HttpRequest, typed: str) -> RoomSnapshot | None:
    player = find_player(request)
    address = request.META.get("REMOTE_ADDR")
    return find_room(codes.read_code(typed), address, player.pk if player else None)


def find_room(
    code: str | None, address: str | None, player_id: int | None, known: RoomSnapshot | None = None
) -> RoomSnapshot | None:
    """Whoever has guessed wrong too often is refused right codes too, or they could go on.

    Nobody is refused a room that they are already in. A snapshot that is `known` saves reading
    the room, unless it is behind.
    """
    if code is None:
        return None
    network = network_of(address)
    try:
        WRONG_CODES.check(network)
    except LimitReachedError:
        if WRONG_CODES.was_spent_on(network, code):
            return None
        if not is_in_room(code, player_id):
            raise
    if known and not any(known.is_behind(*row[1:]) for row in revisions_of([known.code])):
        return known
    room = load_room(code)
    if room is None:
        WRONG_CODES.spend_once(network, code)
    return room


def is_in_room(code: str | None, player_id: int | None) -> bool:
    """They have a seat there, or have come to it before."""
    own = {"room__code": code, "player": player_id}
    return player_id is not None and (
        RoomSeat.objects.filter(**own).exists() or Visit.objects.filter(**own).exists()
    )
