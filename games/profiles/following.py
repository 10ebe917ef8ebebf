"""Whom a player follows, and whom they have met lately."""

from typing import Final

from django.db import transaction
from django.utils.translation import gettext as _

from accounts import locks
from accounts.models import Follow, Player
from games.conduct.blocks import Distance, distance_kept
from games.ratings.models import Pairing
from games.table.broadcast import announce_player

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
    announce_player(follower.pk)


def unfollow(follower: Player, followed: Player) -> None:
    Follow.objects.filter(follower=follower, followed=followed).delete()
    announce_player(follower.pk)


def follows(follower: Player, followed: Player) -> bool:
    return Follow.objects.filter(follower=follower, followed=followed).exists()


def followed_by(player: Player) -> list[Player]:
    rows = player.follows.filter(followed__user__isnull=False).select_related("followed")
    return sorted((row.followed for row in rows), key=lambda other: other.name.casefold())


def recent_mates(player: Player, most: int) -> list[Player]:
    """Registered players whom they do not block, the latest first."""
    blocked = player.avoidances.filter(blocked=True).values("avoided")
    pairings = Pairing.objects.filter(player=player, other__user__isnull=False)
    pairings = pairings.exclude(other__in=blocked)
    return [row.other for row in pairings.select_related("other").order_by("-met_at")[:most]]
