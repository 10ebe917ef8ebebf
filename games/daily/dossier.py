"""What becomes of daily games at a log-in, a download and a deletion."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player
from games.daily.attempts import room_of
from games.daily.models import Attempt
from games.play.models import Ending
from games.play.streaming import batched
from games.rooms import api


class DailyDeals:
    def hand_over(self, guest: Player, heir: Player) -> None:
        counted = Attempt.objects.filter(counted=True).select_related("game")
        heirs = counted.filter(player=heir)
        for own in counted.filter(player=guest, day__in=heirs.values("day")):
            later = max(own, heirs.get(day=own.day_id), key=_lateness)
            Attempt.objects.filter(pk=later.pk).update(counted=False, score=None)
            if later.is_running:  # Or it could be used to scout for the other.
                api.close(room_of(later).code, Ending.DESERTED, timezone.now())
        Attempt.objects.filter(player=guest).update(player=heir)

    def export(self, player: Player) -> dict[str, Iterable[object]]:
        own = batched(Attempt.objects.filter(player=player).select_related("game"))
        return {
            "daily_deals": (
                {
                    "day": one.day_id,
                    "game": one.game.public_id,
                    "counted": one.counted,
                    "points": one.points if one.places else None,
                }
                for one in own
            )
        }

    def erase(self, player: Player) -> None:
        """Their scores stay in the spread, since others' places rest on them. No line has one."""

    def unneeded(self, guests: QuerySet[Player], now: datetime) -> QuerySet[Player]:
        """Whoever has an attempt has a seat in its game, and is kept for that."""
        return guests

    def clean(self, now: datetime, batch: int) -> None:
        """The archive is kept for good."""


def _lateness(attempt: Attempt) -> tuple[bool, bool, datetime]:
    """The earlier result stands. With no result, a game that is on does, the first begun."""
    game = attempt.game
    at = game.ended_at if attempt.is_finished and game.ended_at else game.started_at
    return not attempt.is_finished, not attempt.is_running, at
