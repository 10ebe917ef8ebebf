"""Writing down what a server has timed, the errors that it met, and how backups and mail went.

Times are read off the histograms that `/metrics` serves, so a move pays nothing for this.
"""

import smtplib
import ssl
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Final

from django.db import Error as DatabaseFailure
from django.db import transaction
from django.utils import timezone
from prometheus_client import REGISTRY

from accounts import locks
from games.daily.days import day_at
from games.play import chores
from murlan_site.owner import errors
from murlan_site.owner.models import Error, Job, add_to_day

ERRORS_KEPT_FOR: Final = timedelta(days=14)
_TURNED_AWAY: Final = "murlan_waiting_pages_total"
_HISTOGRAMS: Final = {"murlan_wait_seconds_bucket": "waits", "murlan_move_seconds_bucket": "delays"}
# The first that fits. All but the last are OSErrors.
_MAIL_CAUSES: Final[dict[type[Exception], str]] = {
    smtplib.SMTPAuthenticationError: "login",
    smtplib.SMTPSenderRefused: "sender",
    smtplib.SMTPRecipientsRefused: "refused",
    smtplib.SMTPDataError: "refused",
    smtplib.SMTPNotSupportedError: "tls",
    ssl.SSLCertVerificationError: "trust",
    ssl.SSLError: "tls",
    OSError: "away",
    Exception: "refused",
}

_saved: Final[Counter[tuple[str, str]]] = Counter()
"""By a day's field, and a bucket's bound."""


@chores.every(seconds=10)
def save(now: datetime) -> None:
    """What cannot be saved waits for the next time."""
    _save_times(now)
    _save_errors(now)


def _save_times(now: datetime) -> None:
    gained = _measured() - _saved
    gains: dict[str, Any] = {}
    for (field, bound), count in gained.items():
        gains[field] = gains.get(field, {}) | {bound: count} if bound else count
    if gains:
        with transaction.atomic():
            add_to_day(day_at(now), gains)
        _saved.update(gained)


def _measured() -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for metric in REGISTRY.restricted_registry([_TURNED_AWAY, *_HISTOGRAMS]).collect():
        below = 0  # Each of Prometheus's buckets holds those before it too.
        for sample in metric.samples:
            field, total = _HISTOGRAMS.get(sample.name, "turned_away"), int(sample.value)
            counts[field, sample.labels.get("le", "")], below = total - below, total
    return counts


def _save_errors(now: datetime) -> None:
    if not (taken := errors.unsaved(take=True)):
        return
    try:
        with transaction.atomic():
            locks.take(locks.Lock.ERRORS)
            for row in _merged(taken, now):
                row.save()
            kept = Error.objects.filter(last_at__gt=now - ERRORS_KEPT_FOR).order_by("-last_at")
            Error.objects.exclude(pk__in=kept.values("pk")[: errors.MOST_KINDS]).delete()
    except DatabaseFailure:
        for kind, seen in taken.items():
            errors.remember(kind, seen)
        raise


def _merged(sightings: dict[errors.Kind, errors.Sighting], now: datetime) -> list[Error]:
    """The row of each kind, with these added to it."""
    stored, rows = {(row.name, row.place): row for row in Error.objects.all()}, []
    for kind, seen in sightings.items():
        row = stored.get((kind.name, kind.place)) or Error(**kind._asdict())
        if not row.last_at or row.last_at <= now - ERRORS_KEPT_FOR:
            row.times, row.first_at, row.last_at = 0, seen.first_at, seen.last_at
        row.times, row.route = row.times + seen.times, seen.route or row.route
        row.last_at = max(row.last_at, seen.last_at)
        rows.append(row)
    return rows


def recent_errors(now: datetime) -> list[Error]:
    """The latest first, with those that this server has yet to save: the disk may be full."""
    own = _merged(errors.unsaved(), now)
    stored = Error.objects.filter(last_at__gt=now - ERRORS_KEPT_FOR)
    rows = [*own, *stored.exclude(pk__in=[row.pk for row in own if row.pk])]
    return sorted(rows, key=lambda row: row.last_at, reverse=True)[: errors.MOST_KINDS]


def note_backup(file: Path, made_at: datetime) -> None:
    _note(Job.BACKUP, done_at=made_at, file=_text(file), size=file.stat().st_size)


def note_failed_backup(reason: str) -> None:
    _note(Job.BACKUP, failed_at=timezone.now(), detail=_text(reason))


def note_mail(error: Exception | None, **_: Any) -> None:
    """Not the mail server's words, which may quote an address."""
    if error is None:
        _note(Job.MAIL, done_at=timezone.now())
        return
    cause = next(cause for kind, cause in _MAIL_CAUSES.items() if isinstance(error, kind))
    code = getattr(error, "smtp_code", None) or getattr(error, "strerror", None)
    detail = f"{type(error).__name__}: {code}" if code else type(error).__name__
    _note(Job.MAIL, failed_at=timezone.now(), cause=cause, detail=detail)


def _note(name: str, **fields: Any) -> None:
    """The job stands even if the database is full, away, or older than this table."""
    with suppress(DatabaseFailure):
        Job.objects.update_or_create(fields, name=name)


def _text(path_or_words: object) -> str:
    """A file's name may hold bytes that are no text."""
    return str(path_or_words).encode(errors="replace").decode()
