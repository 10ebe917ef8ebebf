"""What a higher layer says of a kind of room: whose it is, or what it is a part of."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Final, NamedTuple

from games.play.policies import Policy
from games.ratings.standings import Line
from games.rooms.models import Room
from games.table.fragments import Region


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


class Part(NamedTuple):
    """A table's place in something larger, such as a tournament's round."""

    page: str
    """Its path."""
    regions: Mapping[str, Region]
    """These take the place of the table's own."""
    after: Region
    """Under the result of the room's game."""
    held_until: datetime | None
    """While its game waits for the others' start."""
    audience: frozenset[int] | None
    """The players who may watch, if that is not everyone."""


Keeper = Callable[[int], Keep | None]
"""It is given a room's `link_id`."""

_keepers: Final[dict[str, Keeper]] = {}
_parts: Final[dict[str, Callable[[Room], Part | None]]] = {}


def register_part(policy: Policy, read: Callable[[Room], Part | None]) -> None:
    _parts[policy.kind] = read


def part_of(room: Room) -> Part | None:
    return _parts[room.kind](room) if room.kind in _parts else None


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
