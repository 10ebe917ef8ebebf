"""How a day came out: the spread of scores, and the lines that one viewer may read."""

from dataclasses import dataclass
from datetime import date
from typing import Final, NamedTuple

from django.db.models import Count, Q, QuerySet

from accounts.models import Player
from accounts.privacy import Fact, hidden
from games.daily.models import MOST_POINTS, Attempt

PAGE: Final = 20


class Bar(NamedTuple):
    points: int
    people: int
    height: int
    """In hundredths of the tallest."""


@dataclass(frozen=True, slots=True)
class Spread:
    """Of everyone, named or not, so that all count the same places."""

    people: dict[int, int]
    """By score."""

    @property
    def total(self) -> int:
        return sum(self.people.values())

    def place_of(self, points: int) -> int:
        """Equal scores share one."""
        return 1 + sum(count for score, count in self.people.items() if score > points)

    @property
    def bars(self) -> list[Bar]:
        most = max(self.people.values(), default=1)
        counts = (self.people.get(points, 0) for points in range(MOST_POINTS + 1))
        return [Bar(points, n, -(-100 * n // most)) for points, n in enumerate(counts)]


class Line(NamedTuple):
    public_id: str
    """Of the attempt."""
    place: int
    points: int
    member: Player | None
    """None for a guest, who is not named."""
    own: bool
    comparable: bool


def spread_of(day: date) -> Spread:
    results = Attempt.objects.scored().filter(day=day)
    return Spread(dict(results.values_list("score").annotate(people=Count("*")).order_by()))


def followed(day: date, viewer: Player, spread: Spread) -> list[Line]:
    """With the viewer's own line among them."""
    people = [viewer.pk, *viewer.follows.values_list("followed", flat=True)]
    lines = _lines(_listed(Attempt.objects.of(people, day), viewer), viewer, spread)
    if all(line.own for line in lines):
        return []
    return sorted(lines, key=lambda line: (line.place, str(line.member).casefold()))


def page_of(day: date, viewer: Player | None, spread: Spread, after: str) -> list[Line]:
    """The best first, from the line `after` an attempt's. It has one too many if more follow."""
    results = Attempt.objects.scored().filter(day=day)
    if last := after.isalnum() and results.filter(public_id=after).first():
        results = results.filter(score__lte=last.score).exclude(score=last.score, pk__lte=last.pk)
    return _lines(_listed(results, viewer).order_by("-score", "pk")[: PAGE + 1], viewer, spread)


def _listed(attempts: QuerySet[Attempt], viewer: Player | None) -> QuerySet[Attempt]:
    shown = attempts.filter(player__deleted_at=None).exclude(
        hidden(Fact.RANK, viewer) & ~Q(player=viewer)
    )
    return shown.select_related("player").annotate(private=hidden(Fact.HISTORY, viewer))


def _lines(listed: QuerySet[Attempt], viewer: Player | None, spread: Spread) -> list[Line]:
    return [
        Line(
            public_id=one.public_id,
            place=spread.place_of(one.score),
            points=one.score,
            member=one.player if one.player and one.player.user_id else None,
            own=one.player == viewer,
            comparable=one.player != viewer and not one.private,  # type: ignore[attr-defined]
        )
        for one in listed
        if one.score is not None
    ]
