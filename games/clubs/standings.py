"""Reading the notebook. Nothing here grows with the number of a club's games."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import Final, NamedTuple

from django.db.models import Count, F, Prefetch, Q, QuerySet, Sum

from games.clubs.models import ALL_TIME, Club, Entry, Meeting, Member, Score, Total
from games.clubs.notebook import WHOLE, evening_at
from games.play.models import Seat
from games.ratings.standings import Line, Row, in_order, places

EVEN_GAMES: Final = 10
"""Everyone starts with so many at 50, so that a lucky game or two lead nowhere."""
STILL_TONIGHT: Final = timedelta(hours=3)
"""After the last game of a night that has run into the next day."""
BEST_PAIRS: Final = 5
MONTHS_A_PAGE: Final = 12
GAMES_A_PAGE: Final = 20


class Standing(NamedTuple):
    place: int
    """Shared by those who are level."""
    player_id: int
    name: str
    games: int
    wins: int
    score: float

    @property
    def row(self) -> Row:
        return Row(self.place, self.player_id, (self.name,), self.score, self.games, self.wins)


class Evening(NamedTuple):
    day: date
    is_tonight: bool
    lines: tuple[Line, ...]


class Pair(NamedTuple):
    names: tuple[str, str]
    games: int
    wins: int
    score: float


def score_of(games: int, twelfths: int) -> float:
    """The mean share of opponents beaten, from 0 to 100, to the tenth that is shown."""
    return round(100 * (twelfths / WHOLE + EVEN_GAMES / 2) / (games + EVEN_GAMES), 1)


def this_month(club: Club, now: datetime) -> date:
    return evening_at(club, now).replace(day=1)


def ranked(totals: Iterable[Total]) -> tuple[Standing, ...]:
    rows = [
        Standing(
            0,
            t.member.player_id,
            t.member.player.name,
            t.games,
            t.wins,
            score_of(t.games, t.twelfths),
        )
        for t in totals
    ]
    rows.sort(key=lambda row: (-row.score, -row.games, row.name.casefold()))
    placed = zip(rows, places(row.score for row in rows), strict=True)
    return tuple(row._replace(place=place) for row, place in placed)


def _totals(club: Club) -> QuerySet[Total]:
    return club.totals.filter(games__gt=0).select_related("member__player")


def standings(club: Club, month: date = ALL_TIME) -> tuple[Standing, ...]:
    """Of those who are still in the club."""
    return ranked(_totals(club).filter(month=month, member__left_at=None))


def by_month(club: Club, since: date, before: date) -> list[tuple[date, tuple[Standing, ...]]]:
    """The latest first. A month ranks those who were in the club at its end, or are now."""
    totals = _totals(club).filter(month__gt=ALL_TIME, month__gte=since, month__lt=before)
    stayed = (
        total
        for total in totals.order_by("-month")
        if (left := total.member.left_at) is None or this_month(club, left) > total.month
    )
    months = groupby(stayed, key=lambda total: total.month)
    return [(month, ranked(some)) for month, some in months]


def every_month(club: Club) -> Iterator[tuple[date, tuple[Standing, ...]]]:
    """The latest first, and each read only when it is wanted."""
    months = club.totals.filter(month__gt=ALL_TIME).order_by("-month")
    before = date.max
    while month := months.filter(month__lt=before).values_list("month", flat=True).first():
        yield from by_month(club, month, before)
        before = month


def champions(club: Club, before: date) -> tuple[list[tuple[date, list[Standing]]], date | None]:
    """A page of months with their winners, and the `before` of the next page, if there is one."""
    played = _totals(club).filter(month__gt=ALL_TIME, month__lt=before).order_by("-month")
    months = list(played.values_list("month", flat=True).distinct()[: MONTHS_A_PAGE + 1])
    shown = months[:MONTHS_A_PAGE]
    tables = by_month(club, shown[-1], before) if shown else []
    winners = [(month, [row for row in rows if row.place == 1]) for month, rows in tables]
    return winners, shown[-1] if months != shown else None


def last_evening(club: Club, now: datetime) -> Evening | None:
    """Everyone's games in it, those against bots too."""
    last = club.last_entry()
    if last is None:
        return None
    evening = club.entries.filter(evening=last.evening, struck_at=None)
    people = Score.objects.filter(entry__in=evening).values("member")
    sums = people.annotate(n=Count("pk"), wins=Count("pk", filter=Q(won=True)), sum=Sum("points"))
    rows = sums.values_list("member__player", "member__player__name", "n", "wins", "sum")
    lately = now - (last.game.ended_at or now) < STILL_TONIGHT
    is_tonight = lately or last.evening == evening_at(club, now)
    return Evening(last.evening, is_tonight, in_order(map(Line._make, rows)))


def _meetings(club: Club) -> QuerySet[Meeting]:
    staying = club.meetings.filter(member__left_at=None, other__left_at=None)
    return staying.select_related("member__player", "other__player")


def best_pairs(club: Club) -> list[Pair]:
    form = (F("twelfths") + WHOLE * EVEN_GAMES / 2) / (F("together") + EVEN_GAMES)
    pairs = _meetings(club).filter(together__gt=0, member__lt=F("other")).alias(form=form)
    return [
        Pair(
            (pair.member.player.name, pair.other.player.name),
            pair.together,
            pair.wins,
            score_of(pair.together, pair.twelfths),
        )
        for pair in pairs.order_by("-form", "-together", "pk")[:BEST_PAIRS]
    ]


def head_to_head(member: Member) -> list[Meeting]:
    """With those whom they have faced most first."""
    met = _meetings(member.club).filter(member=member)
    faced = met.alias(games=F("ahead") + F("level") + F("behind")).filter(games__gt=0)
    return list(faced.order_by("-games", "pk"))


def with_people(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    scores = Score.objects.select_related("member__player").order_by("-side_points", "side", "pk")
    return entries.select_related("game", "struck_by__player").prefetch_related(
        Prefetch("scores", scores),
        Prefetch("game__seats", Seat.objects.exclude(bot_level="").filter(replaced=False), "bots"),
    )


def games(club: Club, before: Entry | None) -> list[Entry]:
    """A page of them, the latest first, and one more if there are older ones."""
    entries = club.entries.order_by("-evening", "-pk")
    if before:
        entries = entries.filter(evening__lte=before.evening)
        entries = entries.exclude(evening=before.evening, pk__gte=before.pk)
    return list(with_people(entries)[: GAMES_A_PAGE + 1])
