"""When the site was last in trouble, so that nobody loses a turn, or a seat, to its faults."""

import secrets
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Final

from django.conf import settings
from django.utils import timezone

from games.live.models import Server
from games.play.deadlines import OUTAGE, Calm

NAME: Final = secrets.token_hex(8)
"""Of this process."""
BEAT_SECONDS: Final = 0.5
SLOW_SECONDS: Final = 2
"""A database that takes this long to answer is as good as absent."""
_FORGOTTEN_AFTER: Final = timedelta(minutes=10)
_NEVER: Final = datetime.min.replace(tzinfo=UTC)


@dataclass(slots=True)
class _Own:
    troubled_at: datetime | None = None
    beat_at: datetime | None = None


_own: Final = _Own()


def note_trouble() -> None:
    """May be called from any thread."""
    _own.troubled_at = timezone.now()


def beat(now: datetime) -> None:
    """This process is serving. Like the functions below, it runs on the database thread."""
    if _is_stalled(now):
        note_trouble()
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
