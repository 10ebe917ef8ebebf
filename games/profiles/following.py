"""Whom a player follows, where those are, and whom they have met lately."""

from typing import Final

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from accounts import locks
from accounts.models import Follow, Player
from accounts.privacy import Fact, hidden
from games.conduct.blocks import Distance, distance_kept
from games.play.policies import kinds
from games.ratings.models import Pairing
from games.rooms.models import RoomSeat

MOST_FOLLOWED: Final = 200


class NotFollowedError(Exception):
    """Its text is for the follower."""


@transaction.atomic
def follow(follower: Player, followed: Player) -> None:
    """The blocked may follow too, since a refusal would tell them. It shows them nothing."""
    locks.take(locks.Lock.LISTS, follower.pk)
    if follower == followed:
        raise NotFollowedError(_("You cannot follow yourself."))
    if distance_kept(follower.pk, followed.pk) is Distance.BLOCK:
        raise NotFollowedError(_("You have blocked this player."))
    others = Follow.objects.filter(follower=follower).exclude(followed=followed)
    if others.count() >= MOST_FOLLOWED:
        refusal = _("You can follow up to %(most)d players. Unfollow someone first.")
        raise NotFollowedError(refusal % {"most": MOST_FOLLOWED})
    Follow.objects.get_or_create(follower=follower, followed=followed)


def unfollow(follower: Player, followed: Player) -> None:
    Follow.objects.filter(follower=follower, followed=followed).delete()


def follows(follower: Player, followed: Player) -> bool:
    return Follow.objects.filter(follower=follower, followed=followed).exists()


def followed_by(player: Player) -> list[Player]:
    rows = player.follows.filter(followed__user__isnull=False).select_related("followed")
    return sorted((row.followed for row in rows), key=lambda other: other.name.casefold())


def at_public_tables(follower: Player) -> list[RoomSeat]:
    """Any other room's code is the key to it. So is a neighbour's row to someone who hides."""
    hiding = RoomSeat.objects.filter(hidden(Fact.ONLINE, None), room=OuterRef("room"))
    seats = RoomSeat.objects.filter(
        player__in=follower.follows.values("followed"),
        online=True,
        room__kind__in=kinds(lambda policy: policy.public),
        room__closed_at=None,
        room__game__ended_at=None,
    ).exclude(hidden(Fact.ONLINE, follower) | Exists(hiding.exclude(player=follower)))
    return list(seats.select_related("player", "room").order_by("player__name"))


def recent_mates(player: Player, most: int) -> list[Player]:
    """Registered players whom they do not block, the latest first."""
    blocked = player.avoidances.filter(blocked=True).values("avoided")
    pairings = Pairing.objects.filter(player=player, other__user__isnull=False)
    pairings = pairings.exclude(other__in=blocked)
    return [row.other for row in pairings.select_related("other").order_by("-met_at")[:most]]
