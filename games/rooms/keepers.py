"""A kind of room may have a keeper in a higher layer, which says whose it is: a club's."""

from collections.abc import Callable
from typing import Final, NamedTuple

from games.play.policies import Policy
from games.ratings.standings import Line
from games.rooms.models import Room


class Keep(NamedTuple):
    name: str
    page: str
    """Its path."""
    link: str
    """The path that invites people, in place of the room's own."""
    members: frozenset[int]
    """The players for whom its tables exist."""
    tally: tuple[Line, ...]
    """Tonight's."""


Keeper = Callable[[int], Keep | None]
"""It is given a room's `link_id`."""

_keepers: Final[dict[str, Keeper]] = {}


def register_keeper(policy: Policy, keeper: Keeper) -> None:
    _keepers[policy.kind] = keeper


def keep_of(room: Room) -> Keep | None:
    keeper = _keepers.get(room.kind)
    return keeper(room.link_id) if keeper else None


def is_member(room: Room, player_id: int) -> bool:
    """Of a room without a keeper, everyone is."""
    if room.kind not in _keepers:
        return True
    keep = keep_of(room)
    return keep is not None and player_id in keep.members
