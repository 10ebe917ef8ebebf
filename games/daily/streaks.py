"""One person's days: their streak, and a month of the calendar."""

from calendar import Calendar
from datetime import date
from typing import NamedTuple

from babel.dates import get_day_names
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import get_language

from accounts.models import Player
from games.daily.days import ONE_DAY, address_of
from games.daily.models import Attempt, Day
from games.play.models import Ending


class Square(NamedTuple):
    day: date
    address: str
    """Empty for a day without a deal."""
    attempt: Attempt | None
    """The counted one, or else the latest that was finished."""
    off: bool
    """The site had run before, but not on that day."""


class Month(NamedTuple):
    first: date
    weekdays: list[str]
    weeks: list[list[Square | None]]
    earlier: date | None
    later: date | None
    has_days_off: bool


def streak_of(player: Player, today: date) -> int:
    """Results since the last day that they missed. None is missed while it can still be won."""
    own = Attempt.objects.filter(player=player, counted=True)
    kept = own.filter(Q(game__ended_at=None) | Q(game__ending=Ending.WON), day=OuterRef("pk"))
    missed = Day.objects.filter(~Exists(kept), served=True, pk__lt=today)
    last = missed.order_by("-date").values_list("date", flat=True).first()
    return (own.filter(day__gt=last) if last else own).scored().count()


def month_of(player: Player | None, day: date, first_day: date, today: date) -> Month:
    weeks = Calendar().monthdatescalendar(day.year, day.month)
    days = [one for week in weeks for one in week if one.month == day.month]
    own = (
        Attempt.objects.filter(player=player, day__date__range=(days[0], days[-1]))
        if player
        else ()
    )
    finished = sorted((one for one in own if one.places), key=lambda one: (one.counted, one.pk))
    played = {one.day_id: one for one in finished}
    served = Day.objects.filter(served=True).order_by("date").values_list("date", flat=True)
    since, ran = served.first() or today, set(served.filter(date__range=(days[0], days[-1])))

    def square(one: date) -> Square:
        address = address_of(one, today) if first_day <= one <= today else ""
        return Square(one, address, played.get(one), off=since < one < today and one not in ran)

    squares = {one: square(one) for one in days}
    names = get_day_names("abbreviated", "stand-alone", get_language())
    return Month(
        first=days[0],
        weekdays=[names[number] for number in range(7)],
        weeks=[[squares.get(one) for one in week] for week in weeks],
        earlier=days[0] - ONE_DAY if days[0] > first_day else None,
        later=days[-1] + ONE_DAY if days[-1] < today else None,
        has_days_off=any(one.off for one in squares.values()),
    )
