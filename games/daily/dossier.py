"""What becomes of daily games at a log-in, a download and a deletion."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Player
from games.daily.attempts import room_of
from games.daily.models import Attempt
from games.play.models import Ending, Mover
from games.play.streaming import batched
from games.ratings.rebuilding import discount
from games.rooms import api
from games.table.problems import RoomError


class DailyDeals:
    def hand_over(self, guest: Player, heir: Player) -> None:
        counted = Attempt.objects.filter(counted=True).select_related("game")
        heirs = counted.filter(player=heir)
        for own in counted.filter(player=guest, day__in=heirs.values("day")):
            heirs_own = heirs.get(day=own.day_id)
            later = heirs_own if _displaces(own, heirs_own) else own
            Attempt.objects.filter(pk=later.pk).update(counted=False, score=None)
            discount(later.game)
            if later.is_running:  # Or it could be used to scout for the other.
                with suppress(RoomError):  # It was damaged, and has been set aside.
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


def _displaces(guests: Attempt, accounts: Attempt) -> bool:
    """It must be the earlier in every way, so that logging out gives no second try.

    Only a game without a move of its player's gives way to a later one.
    """
    if _is_untouched(guests) or not (guests.is_finished or guests.is_running):
        return False
    begun_first = guests.game.started_at < accounts.game.started_at
    return _is_untouched(accounts) or (begun_first and _finish(guests) <= _finish(accounts))


def _finish(attempt: Attempt) -> datetime:
    return (attempt.is_finished and attempt.game.ended_at) or datetime.max.replace(tzinfo=UTC)


def _is_untouched(attempt: Attempt) -> bool:
    """Begun, as by a stray tap, and no more."""
    return attempt.is_running and not attempt.game.moves.filter(by=Mover.PLAYER).exists()
