"""Muting and blocking someone, for oneself."""

from enum import StrEnum
from typing import Final

from django.db import transaction

from accounts.models import Avoidance, Player
from games.rooms.problems import Problem, RoomError
from games.table.broadcast import announce_player

MOST_AVOIDED: Final = 500


class Distance(StrEnum):
    NONE = "none"
    MUTE = "mute"
    BLOCK = "block"
    """Muted, and never seated together by quick play."""


@transaction.atomic
def keep_distance(player_id: int, other_id: int, distance: Distance) -> None:
    own = Avoidance.objects.filter(player=player_id)
    if distance is Distance.NONE:
        own.filter(avoided=other_id).delete()
    elif other_id == player_id or not Player.objects.filter(pk=other_id).exists():
        raise RoomError(Problem.NOBODY)
    elif own.exclude(avoided=other_id).count() >= MOST_AVOIDED:
        raise RoomError(Problem.AVOIDS_TOO_MANY)
    else:
        Avoidance.objects.update_or_create(
            {"blocked": distance is Distance.BLOCK}, player_id=player_id, avoided_id=other_id
        )
    announce_player(player_id)
