"""The one way to show a date or a time: in the reader's language and time zone.

Only the browser knows the zone, and only the server has every language's months. A reader's day is
UTC's, the one before or the one after, so all three are written here and `js/dates.js` picks one.
The markup is thus the same for everyone and may be cached, but cannot stand in an attribute or SVG.
"""

from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Final

from babel.dates import format_date, format_timedelta
from django import template
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import get_language, gettext

register = template.Library()

# Babel's patterns, in which "%" stands for the time of day.
_DAY: Final = "d MMM y"
_DAY_AND_TIME: Final = f"{_DAY}, %"
_OWN_DAYS: Final = {"de": "d. MMM y"}


@register.filter
def year(when: datetime | None) -> str:
    return _element(when, "y")


@register.filter
def day(when: datetime | None) -> str:
    return _element(when, _DAY)


@register.filter
def day_and_time(when: datetime | None) -> str:
    return _element(when, _DAY_AND_TIME)


@register.filter
def time_of_day(when: datetime | None) -> str:
    return _element(when, "%")


@register.filter
def calendar_day(when: date | None) -> str:
    """A date with no time, which is the same for every reader."""
    return _words(when, _DAY, get_language()) if when else ""


@register.filter
def evening(when: date | None) -> str:
    """As `calendar_day`, with its weekday."""
    return _words(when, f"EEEE, {_DAY}", get_language()) if when else ""


@register.filter
def month(when: date | None) -> str:
    return _words(when, "LLLL y", get_language()) if when else ""


@register.filter
def from_now(when: datetime | None) -> str:
    """Such as "in 5 minutes" or "3 days ago", with the exact time as a tooltip."""
    if when is None:
        return ""
    gap = when - timezone.now()
    if timedelta(minutes=-1) < gap <= timedelta(0):
        return _element(when, _DAY_AND_TIME, gettext("just now"))
    words = format_timedelta(gap, "minute", 2, add_direction=True, locale=get_language())
    return _element(when, _DAY_AND_TIME, words)


def _element(when: datetime | None, pattern: str, words: str = "") -> str:
    if when is None:  # As a damaged time is read.
        return ""
    utc = when.astimezone(UTC)
    days = _days_around(utc.date(), pattern, get_language())
    in_utc = days[1].replace("%", f"{utc:%H:%M}\N{NO-BREAK SPACE}UTC")
    # A browser runs a module once however often it is named, and pages without dates go without.
    return format_html(
        '<time datetime="{}" data-days="{}"{}>{}<script type="module" src="{}"></script></time>',
        utc.isoformat(timespec="seconds"),
        "|".join(days),
        format_html(' title="{}"', in_utc) if words else "",
        words or in_utc,
        static("js/dates.js"),
    )


@lru_cache(maxsize=1024)
def _days_around(middle: date, pattern: str, language: str) -> tuple[str, ...]:
    numbers = (min(max(middle.toordinal() + step, 1), date.max.toordinal()) for step in (-1, 0, 1))
    return tuple(_words(date.fromordinal(n), pattern, language) for n in numbers)


def _words(when: date, pattern: str, language: str) -> str:
    """Through Babel, since Django gives every month a capital."""
    return format_date(when, pattern.replace(_DAY, _OWN_DAYS.get(language, _DAY)), locale=language)
