"""The charts: stacked bars by day, each with a headline and what its figures mean."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import accumulate
from typing import Final, NamedTuple

from babel.numbers import format_decimal, format_percent
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from murlan_site.owner.census import FIRST_VISIT, TIME_TO_RETURN
from murlan_site.owner.models import Day

WAIT_BANDS: Final = (5, 15)
DELAY_BANDS: Final = (0.05, 0.25)
"""In seconds, each a bound of its histogram. Beyond the second is too long."""
HEIGHT: Final = 1000
"""Of the viewBox in templates/owner/chart.html, where each day is 10 wide."""
_ROOM_FOR_GAPS: Final = 90
"""Days."""


class Series(NamedTuple):
    label: str
    tone: str
    values: list[int]


@dataclass(frozen=True, kw_only=True)
class Chart:
    key: str
    title: str
    figure: str
    """The one to read first."""
    caption: str
    meaning: str
    days: Sequence[Day]
    series: Sequence[Series]
    """From the bottom up."""

    @property
    def totals(self) -> list[int]:
        return [sum(day) for day in zip(*(one.values for one in self.series), strict=True)]

    @property
    def top(self) -> int:
        """A round number with a whole half."""
        most = max(*self.totals, 2)
        scale: int = 10 ** max(len(str(most)) - 2, 0)
        tops = (2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100)
        return next(top * scale for top in tops if top * scale >= most)

    @property
    def levels(self) -> list[str]:
        return [number(self.top), number(self.top // 2), number(0)]

    @property
    def bars(self) -> list[tuple[str, str]]:
        """Each series' tone and its SVG path."""
        top, gap = self.top, int(len(self.days) <= _ROOM_FOR_GAPS)
        below, bars = [0] * len(self.days), []
        for one in self.series:
            path = ""
            for n, value in enumerate(one.values):
                if value:
                    foot = HEIGHT - HEIGHT * below[n] // top
                    below[n] += value
                    head = HEIGHT - HEIGHT * below[n] // top
                    path += f"M{10 * n + gap} {foot}V{head}h{10 - 2 * gap}V{foot}z"
            bars.append((one.tone, path))
        return bars

    @property
    def rows(self) -> list[tuple[date, list[str]]]:
        """The days that have a bar, the latest first."""
        by_day = zip(self.days, *(one.values for one in self.series), strict=True)
        return [(day.date, list(map(number, rest))) for day, *rest in by_day if any(rest)][::-1]


def days_until(today: date, count: int) -> list[Day]:
    dates = [today - timedelta(days=back) for back in reversed(range(count))]
    stored = {day.date: day for day in Day.objects.filter(date__range=(dates[0], today))}
    return [stored.get(one) or Day(date=one) for one in dates]


def charts(days: Sequence[Day]) -> list[Chart]:
    return [chart(days) for chart in (_people, _games, _met, _came_back, _waits, _delays)]


def _people(days: Sequence[Day]) -> Chart:
    return Chart(
        key="people",
        title=_("People"),
        figure=number(days[-2].people),
        caption=_("yesterday, and %(number)s so far today") % {"number": number(days[-1].people)},
        meaning=_(
            "Guests and members who got a seat in a game that day; never bots. A newcomer had "
            "their first game then, as does anyone who plays as a guest in a new browser."
        ),
        days=days,
        series=[
            Series(_("Played before"), "main", [day.people - day.newcomers for day in days]),
            Series(_("Newcomers"), "second", [day.newcomers for day in days]),
        ],
    )


def _games(days: Sequence[Day]) -> Chart:
    return Chart(
        key="games",
        title=_("Games"),
        figure=number(days[-2].games),
        caption=_("yesterday, and %(number)s so far today") % {"number": number(days[-1].games)},
        meaning=_("Games begun that day, finished or not. Practice counts; imports do not."),
        days=days,
        series=[
            Series(_("Two people or more"), "main", [day.shared_games for day in days]),
            Series(_("Alone with bots"), "second", [day.games - day.shared_games for day in days]),
        ],
    )


def _met(days: Sequence[Day]) -> Chart:
    figure, caption = _of_newcomers(days, lambda day: day.met)
    return Chart(
        key="met",
        title=_("Newcomers who met a person"),
        figure=figure,
        caption=caption,
        meaning=_(
            "They had a person as partner or opponent within %(hours)d hours of their first game."
        )
        % {"hours": _hours(FIRST_VISIT)},
        days=days,
        series=[
            Series(_("Met a person"), "main", [day.met for day in days]),
            Series(_("Only bots"), "faint", [day.newcomers - day.met for day in days]),
        ],
    )


def _came_back(days: Sequence[Day]) -> Chart:
    # Those who still have time would pull the share down.
    decided = days[: -TIME_TO_RETURN.days - 1]
    if any(day.newcomers for day in decided):
        figure, caption = _of_newcomers(decided, lambda day: day.came_back)
        caption = _("%(share)s who have had the time") % {"share": caption}
    else:
        figure, caption = _of_newcomers(days, lambda day: day.came_back)
        caption = caption and _("%(share)s so far") % {"share": caption}
        figure = figure if any(day.came_back for day in days) else ""  # Too early to say 0%.
    others = [day.newcomers - day.came_back for day in days]
    gone = others[: len(decided)] + [0] * (len(days) - len(decided))
    return Chart(
        key="came-back",
        title=_("Newcomers who came back"),
        figure=figure,
        caption=caption,
        meaning=_(
            "They played again between %(hours)d hours and %(days)d days after their first game. "
            "Each is shown on the day of that first game."
        )
        % {"hours": _hours(FIRST_VISIT), "days": TIME_TO_RETURN.days},
        days=days,
        series=[
            Series(_("Came back"), "main", [day.came_back for day in days]),
            Series(_("Did not"), "faint", gone),
            Series(_("Still may"), "second", [a - b for a, b in zip(others, gone, strict=True)]),
        ],
    )


def _of_newcomers(days: Sequence[Day], some_of: Callable[[Day], int]) -> tuple[str, str]:
    some, newcomers = sum(map(some_of, days)), sum(day.newcomers for day in days)
    if not newcomers:
        return "", ""
    words = _("%(some)s of %(all)s") % {"some": number(some), "all": number(newcomers)}
    return percent(some / newcomers), words


def _waits(days: Sequence[Day]) -> Chart:
    meaning = _(
        "Presses of Play, by the time from getting a seat to the deal. "
        "Whoever left before it is not counted."
    )
    return _times("waits", _("Waits"), meaning, days, WAIT_BANDS)


def _delays(days: Sequence[Day]) -> Chart:
    meaning = _(
        "People’s moves, by the time from reaching the server to being stored and sent to the "
        "table. The players’ own connections are not in it."
    )
    return _times("delays", _("Delays"), meaning, days, DELAY_BANDS)


def _times(
    field: str, title: str, meaning: str, days: Sequence[Day], bands: tuple[float, float]
) -> Chart:
    by_day = [getattr(day, field) for day in days]
    short, long = bands
    half, most = (_bound_of(share, sum(map(Counter, by_day), Counter())) for share in (0.5, 0.95))
    words = {"short": duration(short), "long": duration(long)}
    return Chart(
        key=field,
        title=title,
        figure=half,
        caption=most and _("for half of them; %(time)s for 19 in 20") % {"time": most},
        meaning=meaning,
        days=days,
        series=[
            Series(_("Up to %(short)s") % words, "main", [between(d, 0, short) for d in by_day]),
            Series(_("Up to %(long)s") % words, "second", [between(d, *bands) for d in by_day]),
            Series(_("Longer"), "bad", [between(d, long) for d in by_day]),
        ],
    )


def between(times: Mapping[str, int], over: float, up_to: float = math.inf) -> int:
    return sum(count for bound, count in times.items() if over < float(bound) <= up_to)


def _bound_of(share: float, times: Counter[str]) -> str:
    """Only buckets are known, so this says which one that share of the times ends in."""
    bounds = sorted(times, key=float)
    for bound, count in zip(bounds, accumulate(map(times.__getitem__, bounds)), strict=True):
        if count >= share * times.total():
            finite = math.isfinite(float(bound))
            return f"≤\N{NO-BREAK SPACE}{duration(float(bound))}" if finite else _("very long")
    return ""


def _hours(time: timedelta) -> int:
    return time // timedelta(hours=1)


def number(value: int) -> str:
    return format_decimal(value, locale=get_language())


def percent(share: float) -> str:
    return format_percent(share, locale=get_language())


def duration(seconds: float) -> str:
    value, unit = (round(seconds * 1000), "ms") if seconds < 1 else (round(seconds), "s")
    return f"{value}\N{NO-BREAK SPACE}{unit}"
