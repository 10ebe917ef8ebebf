"""Muting and blocking someone, for oneself."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, Final

from django.db import transaction
from django.db.models import Q, QuerySet

from accounts import locks
from accounts.models import Avoidance, Follow, Player
from games.table.broadcast import announce_player
from games.table.problems import Problem, RoomError

MOST_AVOIDED: Final = 500


class Distance(StrEnum):
    NONE = "none"
    MUTE = "mute"
    BLOCK = "block"
    """Muted, and never seated together by quick play."""


@transaction.atomic
def keep_distance(player_id: int, other_id: int, distance: Distance) -> None:
    """A block includes a mute, so muting leaves it in place. Only NONE undoes either."""
    locks.take(locks.Lock.LISTS, player_id)
    own = Avoidance.objects.filter(player=player_id)
    if distance is Distance.NONE:
        own.filter(avoided=other_id).delete()
    elif other_id == player_id or not Player.objects.filter(pk=other_id).exists():
        raise RoomError(Problem.NOBODY)
    elif own.exclude(avoided=other_id).count() >= MOST_AVOIDED:
        raise RoomError(Problem.AVOIDS_TOO_MANY)
    else:
        Avoidance.objects.get_or_create(player_id=player_id, avoided_id=other_id)
        if distance is Distance.BLOCK:
            own.filter(avoided=other_id).update(blocked=True)
            end_follows(player_id, other_id)
    announce_player(player_id)
    announce_player(other_id)  # Their home page may list the blocker as online.


def distance_kept(player_id: int, other_id: int) -> Distance:
    avoidance = Avoidance.objects.filter(player=player_id, avoided=other_id).first()
    if avoidance is None:
        return Distance.NONE
    return Distance.BLOCK if avoidance.blocked else Distance.MUTE


def end_follows(blocker_id: int, blocked_id: int) -> None:
    """Only the blocker's own: the other would see theirs go. accounts.privacy makes it blind."""
    Follow.objects.filter(follower=blocker_id, followed=blocked_id).delete()


def blocks_between(player_id: int, others: Iterable[Any]) -> QuerySet[Avoidance]:
    """In either direction."""
    either = Q(player=player_id, avoided__in=others) | Q(player__in=others, avoided=player_id)
    return Avoidance.objects.filter(either, blocked=True)


def unwelcome(together: Sequence[int], *, first_stays: bool = False) -> set[int]:
    """Who must go so that no block is left among these players.

    The one who blocks stays, unless `first_stays`: then nobody can put out those who came before.
    """
    blocks = Avoidance.objects.filter(player__in=together, avoided__in=together, blocked=True)
    going: set[int] = set()
    for pair in blocks.order_by("pk").values_list("player", "avoided"):
        stays, goes = sorted(pair, key=together.index) if first_stays else pair
        if stays not in going:
            going.add(goes)
    return going
