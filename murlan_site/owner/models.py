"""A row of counts for each day, the latest errors, and how backups and mail last went."""

from collections import Counter
from collections.abc import Mapping
from datetime import date

from django.db import models


class Day(models.Model):
    """Its counts only grow. Meeting and coming back count on the newcomer's first day."""

    date = models.DateField(primary_key=True)
    people = models.PositiveIntegerField(default=0)
    newcomers = models.PositiveIntegerField(default=0)
    met = models.PositiveIntegerField(default=0)
    came_back = models.PositiveIntegerField(default=0)
    games = models.PositiveIntegerField(default=0)
    shared_games = models.PositiveIntegerField(default=0, help_text="Two people or more.")
    turned_away = models.PositiveIntegerField(default=0, help_text="Waiting pages.")
    waits = models.JSONField(default=dict, help_text="Counts, by the most seconds that they took.")
    delays = models.JSONField(default=dict, help_text="As for waits.")

    def __str__(self) -> str:
        return str(self.date)


def add_to_day(day: date, gains: Mapping[str, int | Mapping[str, int]]) -> None:
    """Inside a transaction. Servers may add at once, each to its days in their order."""
    row, _ = Day.objects.select_for_update().get_or_create(date=day)
    for name, gain in gains.items():
        had = getattr(row, name)
        setattr(row, name, had + gain if isinstance(gain, int) else Counter(had) + Counter(gain))
    row.save(update_fields=list(gains))


class Bookmark(models.Model):
    """The one row that says how far seats have been counted."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    seat = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"after seat {self.seat}"


class Error(models.Model):
    """All those of one kind, at one place in the code. `errors.Kind` explains the first three."""

    cause = models.CharField(max_length=10)
    name = models.CharField(max_length=200)
    place = models.CharField(max_length=200, blank=True)
    route = models.CharField(max_length=200, blank=True, help_text="The latest, as its pattern.")
    times = models.PositiveBigIntegerField(default=0)
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()

    class Meta:
        constraints = (models.UniqueConstraint(name="error_once", fields=["name", "place"]),)

    def __str__(self) -> str:
        return self.name


class Job(models.Model):
    """When a backup or a mail last succeeded, and when and why it last failed."""

    BACKUP, MAIL = "backup", "mail"

    name = models.CharField(max_length=10, primary_key=True)
    done_at = models.DateTimeField(null=True, blank=True)
    file = models.TextField(blank=True)
    size = models.PositiveBigIntegerField(default=0)
    failed_at = models.DateTimeField(null=True, blank=True)
    cause = models.CharField(max_length=10, blank=True)
    detail = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_failing(self) -> bool:
        return self.failed_at is not None and (not self.done_at or self.done_at < self.failed_at)
