"""Asking for a review, within limits."""

from datetime import datetime, timedelta
from enum import Enum
from typing import Final

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from accounts import locks
from accounts.models import Player
from games.play.log import DamagedError
from games.play.models import Game
from games.reviews.decisions import decisions_of
from games.reviews.models import Review

MOST_A_DAY: Final = 30
MOST_WAITING: Final = 40
MOST_DECISIONS: Final = 2000


class Obstacle(Enum):
    ONE_AT_A_TIME = _("Another review of yours is still running. Ask again when it is done.")
    ENOUGH_TODAY = _("You have had a day's worth of reviews. Ask again tomorrow.")
    BUSY = _("Many reviews are waiting. Ask again in a few minutes.")
    TOO_LONG = _("This game is too long to review.")
    NOTHING = _("This game has no decisions to review.")


def ask_for_review(game: Game, player: Player, now: datetime) -> Obstacle | None:
    """Nothing stands in the way of a review that has been asked for already."""
    if Review.objects.filter(game=game).exists():
        return None
    if obstacle := _limit_reached(player, now):
        return obstacle
    try:
        count = len(decisions_of(game))
    except DamagedError:
        count = 0
    if not 0 < count <= MOST_DECISIONS:
        return Obstacle.TOO_LONG if count else Obstacle.NOTHING
    with transaction.atomic():
        locks.take(locks.Lock.REVIEWS)
        # Counting the decisions took a while, and no lock was held meanwhile.
        if obstacle := _limit_reached(player, now):
            return None if Review.objects.filter(game=game).exists() else obstacle
        asked = {"asked_by": player, "asked_at": now, "decisions": count}
        Review.objects.get_or_create(asked, game=game)
    return None


def _limit_reached(player: Player, now: datetime) -> Obstacle | None:
    own = Review.objects.filter(asked_by=player)
    if own.filter(finished_at=None).exists():
        return Obstacle.ONE_AT_A_TIME
    if own.filter(asked_at__gt=now - timedelta(days=1)).count() >= MOST_A_DAY:
        return Obstacle.ENOUGH_TODAY
    if Review.objects.filter(finished_at=None).count() >= MOST_WAITING:
        return Obstacle.BUSY
    return None
