"""When the site was last in trouble, so that nobody loses a turn, or a seat, to its faults."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Final

from django.conf import settings
from django.core.cache import cache
from django.db import transaction
from django.db.models import Expression, F, Max, OuterRef, Q, Subquery, Value
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce, Greatest, Least
from django.utils import timezone

from accounts import locks
from games.chat import audience
from games.live.models import Server
from games.play.deadlines import OUTAGE, Calm, renew_clocks
from games.play.models import Game
from games.rooms.api import REMATCH_WAIT
from games.rooms.models import Removal, Room, RoomSeat, Watcher
from games.tournaments import rounds

NAME: Final = secrets.token_hex(8)
"""Of this process."""
BEAT_SECONDS: Final = 0.5
SLOW_SECONDS: Final = 2
"""A database that takes this long to answer is as good as absent."""
RECOVERY: Final = timedelta(seconds=30)
"""After trouble, the time that every server gets to say who is still there."""
_FORGOTTEN_AFTER: Final = timedelta(minutes=10)
_CLOCK_SLACK: Final = timedelta(seconds=1)
_NEVER: Final = datetime.min.replace(tzinfo=UTC)


@dataclass(slots=True)
class _Own:
    troubled_at: datetime | None = None
    beat_at: datetime | None = None
    excused_until: datetime | None = None
    """All time before this was either served well, or is held against nobody."""


_own: Final = _Own()


def note_trouble(now: datetime | None = None) -> None:
    """May be called from any thread."""
    _own.troubled_at = now or timezone.now()


def resume(started_at: datetime, now: datetime) -> None:
    """This process begins to serve. Like the functions below, it runs on the database thread."""
    _forget_servers_ahead_of(now)
    if is_alone(now):
        # The site was last known to be up then. Should this fail, the next beat tries again.
        _own.excused_until = last_sign_of_life(before=started_at)
        _excuse(now)
        audience.forget_nameless(before=started_at)
        renew_clocks(now)
    beat(now)


def _forget_servers_ahead_of(now: datetime) -> None:
    """They last beat before the clock was set back. One that lives will write its row again."""
    if settings.REDIS_URL:
        Server.objects.filter(beat_at__gt=now + OUTAGE).delete()


def _excuse(now: datetime) -> None:
    excuse(_own.excused_until or now, now)
    _own.excused_until = now


def _keep_time(now: datetime) -> None:
    """A laptop sleeps, a database stays away, a clock is set: none of it is the players' doing."""
    if _own.beat_at and now < _own.beat_at - _CLOCK_SLACK:
        note_trouble(now)
        _forget_servers_ahead_of(now)
        _excuse(now)
        renew_clocks(now)
        if not settings.REDIS_URL:
            cache.clear()  # Each limit would last until the clock had caught up.
    elif _is_stalled(now):
        note_trouble(now)
    if now - (_own.excused_until or now) > RECOVERY:
        _excuse(now)
    elif now - (_own.troubled_at or _NEVER) > RECOVERY or _own.excused_until is None:
        _own.excused_until = now


def beat(now: datetime) -> None:
    """This process is serving."""
    _keep_time(now)
    if settings.REDIS_URL:
        signs = {"beat_at": now, "troubled_at": _own.troubled_at}
        if not Server.objects.filter(name=NAME).update(**signs):
            Server.objects.filter(beat_at__lt=now - _FORGOTTEN_AFTER).delete()
            Server.objects.create(name=NAME, **signs)
    _own.beat_at = now


def is_beating(now: datetime) -> bool:
    return _own.beat_at is not None and not _is_stalled(now)


def _is_stalled(now: datetime) -> bool:
    return _own.beat_at is not None and now - _own.beat_at > OUTAGE


def _others() -> list[Server]:
    return list(Server.objects.exclude(name=NAME)) if settings.REDIS_URL else []


def is_alone(now: datetime) -> bool:
    return all(now - other.beat_at > OUTAGE for other in _others())


def calm(now: datetime) -> Calm:
    """Another server vouches for itself up to its last beat; one that has gone quiet died then."""
    since = now if _is_stalled(now) else _own.troubled_at or _NEVER
    until = now
    for other in _others():
        if now - other.beat_at > OUTAGE:
            since = max(since, other.beat_at + timedelta(seconds=BEAT_SECONDS))
        else:
            since, until = max(since, other.troubled_at or _NEVER), min(until, other.beat_at)
    return Calm(since, until)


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
    rounds.excuse(gap, now)
