"""Whom a player follows, where those are, and whom they have met lately."""

from typing import Final

from django.db import transaction

from accounts import locks
from accounts.models import Follow, Player
from games.play.policies import kinds
from games.ratings.models import Pairing
from games.rooms.models import RoomSeat

MOST_FOLLOWED: Final = 200


@transaction.atomic
def follow(follower: Player, followed: Player) -> bool:
    """False if the follower has reached the limit."""
    locks.take(locks.Lock.LISTS, follower.pk)
    others = Follow.objects.filter(follower=follower).exclude(followed=followed)
    if others.count() >= MOST_FOLLOWED:
        return False
    Follow.objects.get_or_create(follower=follower, followed=followed)
    return True


def unfollow(follower: Player, followed: Player) -> None:
    Follow.objects.filter(follower=follower, followed=followed).delete()


def follows(follower: Player, followed: Player) -> bool:
    return Follow.objects.filter(follower=follower, followed=followed).exists()


def followed_by(player: Player) -> list[Player]:
    rows = player.follows.filter(followed__user__isnull=False).select_related("followed")
    return sorted((row.followed for row in rows), key=lambda other: other.name.casefold())


def at_public_tables(follower: Player) -> list[RoomSeat]:
    """Any other room's code is the key to it."""
    seats = RoomSeat.objects.filter(
        player__in=follower.follows.values("followed"),
        online=True,
        room__kind__in=kinds(lambda policy: policy.public),
        room__closed_at=None,
        room__game__ended_at=None,
    )
    return list(seats.select_related("player", "room").order_by("player__name"))


def recent_mates(player: Player, most: int) -> list[Player]:
    """Registered players whom they do not block, the latest first."""
    blocked = player.avoidances.filter(blocked=True).values("avoided")
    pairings = Pairing.objects.filter(player=player, other__user__isnull=False)
    pairings = pairings.exclude(other__in=blocked)
    return [row.other for row in pairings.select_related("other").order_by("-met_at")[:most]]
