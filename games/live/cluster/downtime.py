"""Time in which the site did not serve is held against no room and no player."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Expression, F, Max, OuterRef, Q, Subquery, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, Greatest, Least

from accounts import locks
from games.play.models import Game
from games.rooms.api import REMATCH_WAIT
from games.rooms.models import Removal, Room, RoomSeat, Watcher


def last_sign_of_life(*, before: datetime) -> datetime:
    """The site was up then. It may have been up for longer, with nobody there."""
    rooms = Room.objects.filter(closed_at=None)
    signs = rooms.aggregate(
        room=Max("active_at", filter=Q(active_at__lt=before)),
        move=Max("game__turn_began_at", filter=Q(game__turn_began_at__lt=before)),
        socket=Max("seats__seen_at", filter=Q(seats__seen_at__lt=before)),
    )
    return max(filter(None, signs.values()), default=before)


@transaction.atomic
def excuse(since: datetime, now: datetime) -> None:
    """Move all that counts idleness on by the time since `since`.

    Nothing is left in the future, so this also mends a clock that has been set back.
    """
    gap = max(now - since, timedelta(0))

    def moved(time: Combinable, latest: datetime = now) -> Expression:
        # SQLite makes NULL of a time that does not parse, which would fail the whole statement.
        return Coalesce(Least(time + Value(gap), Value(latest)), Value(latest))

    locks.take(locks.Lock.SEATING)
    rooms = Room.objects.filter(closed_at=None)
    last_move = Subquery(Game.objects.filter(pk=OuterRef("game")).values("turn_began_at"))
    rooms.update(active_at=moved(Greatest("active_at", Coalesce(last_move, "active_at"))))
    rooms.filter(starts_at__isnull=False).update(
        starts_at=moved(F("starts_at"), now + REMATCH_WAIT), revision=F("revision") + 1
    )
    games = Game.objects.filter(room__in=rooms, ended_at=None)
    games.filter(deserted_at__isnull=False).update(
        deserted_at=moved(F("deserted_at")), revision=F("revision") + 1
    )
    # A turn with a deadline is left to `renew_clocks`. These get one when a bot stands in.
    games.filter(deadline=None, turn_began_at__gt=now).update(
        turn_began_at=now, revision=F("revision") + 1
    )
    RoomSeat.objects.update(seen_at=moved(F("seen_at")))
    Watcher.objects.filter(seen_at__gt=now).update(seen_at=now)
    Removal.objects.filter(at__gt=now).update(at=now)
