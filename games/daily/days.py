"""When a day begins and ends, and which days have a deal.

A day's secret is drawn when it is first needed, so nothing has to happen at midnight.
"""

from datetime import UTC, date, datetime, time, timedelta
from typing import Final
from zoneinfo import ZoneInfo

from django.urls import reverse

from games.daily.models import Day
from games.play import chores

ZONE: Final = ZoneInfo("Europe/Tirane")
ONE_DAY: Final = timedelta(days=1)
LEAST_ARCHIVE: Final = timedelta(days=30)
"""So that a new site has past days to play."""


def day_at(moment: datetime) -> date:
    return moment.astimezone(ZONE).date()


def end_of(day: date) -> datetime:
    """In UTC, where a difference between two times is right across a change of summer time."""
    return datetime.combine(day + ONE_DAY, time(), ZONE).astimezone(UTC)


def first_day(today: date) -> date:
    """Of the archive."""
    stored = Day.objects.order_by("date").values_list("date", flat=True).first()
    return min(stored or today, today - LEAST_ARCHIVE)


def address_of(day: date, today: date) -> str:
    return reverse("daily") if day == today else reverse("daily_day", args=[day])


def deal_of(day: date, now: datetime) -> Day:
    """Of today or a past day. Of two servers that draw its secret at once, one is kept."""
    assert day <= day_at(now)
    return Day.objects.get_or_create({"served": day == day_at(now)}, date=day)[0]


@chores.every(seconds=60)
def note_day(now: datetime) -> None:
    """A day on which nobody played still ends a streak, unless the site was off."""
    deal_of(day_at(now), now)
