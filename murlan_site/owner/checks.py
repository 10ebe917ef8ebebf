"""What is wrong with the site, and what its owner can do about it."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Final, NamedTuple

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.admin_site import list_address
from accounts.mail import Delivery, delivery
from games.live.cluster.relay import relay
from games.play.models import Chore, Game
from murlan_site.owner import journal
from murlan_site.owner.models import Day, Error, Job
from murlan_site.owner.trends import DELAY_BANDS, WAIT_BANDS, between, duration, number, percent
from murlan_site.stores.disks import lack_of_room

BACKUP_LASTS: Final = timedelta(days=2)
"""A daily one may be late once."""
ERRORS_MATTER: Final = timedelta(days=1)
SPARE_BYTES: Final = 500 * 2**20
"""Beyond room for two copies of the database, which a restore needs."""
TOO_MANY: Final = 0.05
FEWEST_LATE: Final = 5
"""Fewer long waits, slow moves or waiting pages are chance."""

SMTP_URL: Final = "MURLAN_SMTP_URL=smtp://user:password@host:587?from=murlan@example.org"
_MAIL_ADVICE: Final = {
    "login": gettext_lazy(
        "The mail server refused the name or the password. Correct them, with any / ? # or % "
        "percent-encoded, and restart."
    ),
    "sender": gettext_lazy(
        "The mail server refused the sender. Set from= to an address that it lets you use, "
        "and restart."
    ),
    "refused": gettext_lazy(
        "The mail server refused the mail or its recipient. If a test mail goes out, that "
        "address was wrong. If not, ask your mail provider why."
    ),
    "tls": gettext_lazy(
        "The connection could not be encrypted. Use smtp:// with port 587 or smtps:// with "
        "port 465, and restart."
    ),
    "trust": gettext_lazy(
        "The mail server’s certificate is not trusted. Give the host name that it was issued "
        "for, and restart."
    ),
    "away": gettext_lazy(
        "The mail server did not answer. Check its host and port, and that your hosting "
        "provider lets mail out."
    ),
}
_ERROR_ADVICE: Final = {
    "disk": gettext_lazy("The disk was full. Free some space; the site then goes on by itself."),
    "database": gettext_lazy(
        "The database was away, locked or read-only. Check that it runs, and that no other "
        "program holds it. Games go on by themselves once it is back."
    ),
    "program": gettext_lazy(
        "This is a fault in Murlan or in a stored row. Upgrade, and if it comes again, report "
        "it with its lines from the server’s log."
    ),
}


class Problem(NamedTuple):
    key: str
    title: str
    advice: str
    command: str = ""
    """Or a setting."""
    link: str = ""


class Disk(NamedTuple):
    folder: Path
    free: int
    total: int
    database: int
    holds_database: bool
    """PostgreSQL's own disk cannot be seen from here."""
    is_full: bool

    @property
    def command(self) -> str:
        return f"du -sh {shlex.quote(str(self.folder))}/*"


def read_disk() -> Disk:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_database_size(current_database())")
            size = cursor.fetchone()[0]
        usage = shutil.disk_usage(settings.DATA_DIR)
        return Disk(settings.DATA_DIR, usage.free, usage.total, size, False, False)
    file, size = Path(connection.settings_dict["NAME"]), 0
    for part in (file, Path(f"{file}-wal")):
        with suppress(FileNotFoundError):
            size += part.stat().st_size
    usage = shutil.disk_usage(file.parent)
    return Disk(file.parent, usage.free, usage.total, size, True, bool(lack_of_room(file)))


@dataclass(frozen=True, kw_only=True)
class Health:
    now: datetime
    disk: Disk
    backup: Job
    mail: Job
    delivery: Delivery
    errors: list[Error]
    lately: Sequence[Day]
    """Yesterday and today."""

    @property
    def backup_command(self) -> str:
        """To where the last one went, or else to a folder that the server's user can write to."""
        file = self.backup.file or settings.DATA_DIR / "site.backup"
        return _command("backup", str(file))

    def problems(self) -> list[Problem]:
        """The gravest first."""
        checks = (_disk, _setup, _errors, _backup, _mail, _chores, _slowness)
        return [problem for check in checks for problem in check(self)]


def _command(*words: str) -> str:
    """As it can be pasted into any shell, or given to cron."""
    program = str(Path(sys.argv[0]).absolute())
    folder = shlex.quote(str(settings.DATA_DIR))
    return f"MURLAN_DATA_DIR={folder} {shlex.join([sys.executable, program, *words])}"


def read_health(days: Sequence[Day], now: datetime) -> Health:
    jobs = Job.objects.in_bulk()
    return Health(
        now=now,
        disk=read_disk(),
        backup=jobs.get(Job.BACKUP, Job()),
        mail=jobs.get(Job.MAIL, Job()),
        delivery=delivery(),
        errors=journal.recent_errors(now),
        lately=days[-2:],
    )


def _disk(health: Health) -> Iterator[Problem]:
    disk = health.disk
    if disk.is_full or disk.free < 2 * disk.database + SPARE_BYTES:
        yield Problem(
            "disk",
            _("The disk is full") if disk.is_full else _("The disk is nearly full"),
            _(
                "On a full disk no move can be stored. Move old backups off it, those in "
                "murlan-backups too, or make it larger. This shows what takes the room:"
            ),
            disk.command,
        )


def _setup(health: Health) -> Iterator[Problem]:
    if settings.REDIS_URL and not relay.is_up:
        yield Problem(
            "redis",
            _("Redis does not answer"),
            _("Games go on, more slowly. Check REDIS_URL, and start Redis:"),
            "sudo systemctl restart redis-server",
        )
    if settings.DEBUG and settings.MURLAN_PUBLIC_URL:
        yield Problem(
            "debug",
            _("Debugging is on"),
            _("Error pages may show secrets to anyone. Remove this setting, and restart:"),
            "MURLAN_DEBUG=1",
        )


def _errors(health: Health) -> Iterator[Problem]:
    fresh = [error for error in health.errors if health.now - error.last_at < ERRORS_MATTER]
    titles = {
        "disk": _("The disk was full in the last 24 hours"),
        "database": _("The database failed in the last 24 hours"),
        "program": _("There were errors in the last 24 hours"),
    }
    if health.disk.is_full:
        del titles["disk"]  # It has been said.
    for cause, title in titles.items():
        if latest := next((error for error in fresh if error.cause == cause), None):
            command = health.disk.command if cause == "disk" else _log_command(latest)
            yield Problem(f"{cause}-errors", title, str(_ERROR_ADVICE[cause]), command, "#errors")


def _log_command(error: Error) -> str:
    """For a site that runs as deploy/murlan.service. Any other has its log on standard error."""
    if "INVOCATION_ID" not in os.environ:  # Which systemd gives every service.
        return ""
    since = error.last_at - timedelta(minutes=1)
    return f'journalctl -u murlan --since "{since:%Y-%m-%d %H:%M} UTC"'


def _backup(health: Health) -> Iterator[Problem]:
    backup, command = health.backup, health.backup_command
    if backup.is_failing:
        advice = _("Mend what it says, and back up again:")
        yield Problem("backup", _("The last backup failed"), f"{backup.detail} {advice}", command)
        return
    advice = _(
        "Run this every day, from cron or a timer, as the server’s user and with its settings. "
        "Then copy the file to another machine."
    )
    if backup.done_at and health.now - backup.done_at > BACKUP_LASTS:
        title = _("The last backup is %(days)d days old")
        days = (health.now - backup.done_at).days
        yield Problem("backup", title % {"days": days}, advice, command)
    elif not backup.done_at and Game.objects.exists():
        yield Problem("backup", _("The games have no backup"), advice, command)


def _mail(health: Health) -> Iterator[Problem]:
    if health.delivery is Delivery.SENT and health.mail.is_failing:
        cause = health.mail.cause
        setting = "" if cause == "refused" else SMTP_URL
        advice = f"{_MAIL_ADVICE[cause]} {_('This note stays until a test mail goes out.')}"
        yield Problem("mail", _("The last mail failed"), advice, setting, "#mail")


def _chores(health: Health) -> Iterator[Problem]:
    if Chore.objects.filter(failures__gt=0).exists():
        yield Problem(
            "chores",
            _("An ended game could not be counted"),
            _(
                "The site keeps trying, at least daily, and the log says what fails. "
                "If it is the ratings, stop the site and count them afresh:"
            ),
            _command("rebuild_ratings"),
            list_address(Chore),
        )


def _slowness(health: Health) -> Iterator[Problem]:
    more_power = _(
        "Look for other programs that take the processor or the disk. If there are none, move "
        "to a faster machine, or run several servers with DATABASE_URL and REDIS_URL."
    )
    if late := _late([day.delays for day in health.lately], DELAY_BANDS[-1]):
        said = _("Since yesterday, %(share)s of moves took over %(time)s.") % late
        yield Problem("delays", _("Moves are slow"), f"{said} {more_power}", link="#delays")
    if (pages := sum(day.turned_away for day in health.lately)) >= FEWEST_LATE:
        said = _("Since yesterday, the waiting page was shown %(number)s times.")
        said %= {"number": number(pages)}
        yield Problem("crowd", _("People had to queue to get in"), f"{said} {more_power}")
    if late := _late([day.waits for day in health.lately], WAIT_BANDS[-1]):
        said = _("Since yesterday, %(share)s of waits took over %(time)s.") % late
        advice = _(
            "If moves are quick, people were waiting for the host of an open table, or this "
            "setting is above its usual value:"
        )
        title = _("People wait long for cards")
        yield Problem("waits", title, f"{said} {advice}", "MURLAN_PACE=1", "#waits")


def _late(days: list[dict[str, int]], seconds: float) -> dict[str, str]:
    """Empty unless too many took longer."""
    late, timed = (sum(between(times, over) for times in days) for over in (seconds, 0))
    if late < FEWEST_LATE or late <= TOO_MANY * timed:
        return {}
    return {"share": percent(late / timed), "time": duration(seconds)}
