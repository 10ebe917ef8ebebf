"""The notebook as spreadsheets."""

from collections.abc import Iterator
from itertools import chain
from typing import Final
from zoneinfo import ZoneInfo

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.limits import Limit
from games.clubs import standings
from games.clubs.models import Club
from games.play.streaming import batched
from games.table.spreadsheets import Cell

DOWNLOADS: Final = Limit("club-downloads", most=30, seconds=3600)

Sheet = tuple[list[str], Iterator[list[Cell]]]


def standings_sheet(club: Club) -> Sheet:
    """All time, and then each month."""
    head = [_("Month"), pgettext("in standings", "Place"), _("Player")]
    head += [pgettext("in a club's standings", "Score"), _("Games"), _("Wins")]
    months = ((f"{month:%Y-%m}", table) for month, table in standings.every_month(club))
    tables = chain([(_("All time"), standings.standings(club))], months)
    nameless = _("Deleted player")
    return head, (
        [period, row.place, row.name or nameless, row.score, row.games, row.wins]
        for period, rows in tables
        for row in rows
    )


def games_sheet(club: Club, origin: str) -> Sheet:
    """A row for each person in each game, with all that the standings are worked out from."""
    head = [_("Evening"), _("Began"), _("Player"), _("Side"), _("Points"), _("Side’s points")]
    head += [_("Wins"), _("Opponents"), _("Beaten"), _("Level with"), _("Struck"), _("Replay")]
    zone, nameless = ZoneInfo(club.zone), _("Deleted player")
    return head, (
        [
            entry.evening.isoformat(),
            f"{entry.game.started_at.astimezone(zone):%Y-%m-%d %H:%M}",
            score.member.player.name or nameless,
            *(score.side + 1, score.points, score.side_points, int(score.won)),
            *(score.opponents, score.beaten, score.level, int(entry.struck_at is not None)),
            f"{origin}/games/{entry.game.public_id}/",
        ]
        for entry in batched(standings.with_people(club.entries.all()))
        for score in entry.scores.all()
    )
