"""A player's two ratings, each with the geometry of its chart."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from accounts.models import Player
from games.ratings.models import Rating

CHARTED_GAMES: Final = 200
# The plot's edges inside the viewBox of templates/profiles/rating.html.
_LEFT, _RIGHT, _TOP, _BOTTOM = 36, 294, 8, 92
# The axis is a multiple of this, so that its middle line is a round number too.
_STEP: Final = 20


@dataclass(frozen=True, slots=True)
class Chart:
    """Games are evenly spaced, so that an evening of ten is as readable as a month of ten."""

    ratings: Sequence[int]
    """The rating before the first game, and after each."""
    since: datetime
    until: datetime

    @property
    def lowest(self) -> int:
        return min(self.ratings)

    @property
    def highest(self) -> int:
        return max(self.ratings)

    @property
    def grid(self) -> list[tuple[int, int]]:
        """Each line's rating and height."""
        floor, ceiling = self._axis()
        return [(floor, _BOTTOM), ((floor + ceiling) // 2, (_TOP + _BOTTOM) // 2), (ceiling, _TOP)]

    @property
    def points(self) -> str:
        # Written here, because a template would give decimal commas in all languages but English.
        floor, ceiling = self._axis()
        across = (_RIGHT - _LEFT) / (len(self.ratings) - 1)
        up = (_BOTTOM - _TOP) / (ceiling - floor)
        return " ".join(
            f"{_LEFT + game * across:.1f},{_BOTTOM - (rating - floor) * up:.1f}"
            for game, rating in enumerate(self.ratings)
        )

    def _axis(self) -> tuple[int, int]:
        floor = self.lowest // _STEP * _STEP
        return floor, max(math.ceil(self.highest / _STEP) * _STEP, floor + _STEP)


@dataclass(frozen=True, slots=True)
class ModeRating:
    teams: bool
    rating: Rating | None
    chart: Chart | None


def ratings_of(player: Player) -> list[ModeRating]:
    ratings = {rating.teams: rating for rating in player.ratings.all()}
    return [ModeRating(teams, ratings.get(teams), _chart(player, teams)) for teams in (True, False)]


def _chart(player: Player, teams: bool) -> Chart | None:
    # `teams=True` would be written as a bare column, for which SQLite uses no index.
    rated = player.results.filter(teams__in=[teams], rating__isnull=False).order_by("-settlement")
    rows = list(rated.values_list("rating", "change", "ended_at")[:CHARTED_GAMES])[::-1]
    if not rows:
        return None
    after = [rating or 0 for rating, _, _ in rows]
    before = after[0] - (rows[0][1] or 0)
    return Chart([round(rating) for rating in (before, *after)], rows[0][2], rows[-1][2])
