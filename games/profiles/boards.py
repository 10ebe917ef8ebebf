"""Leaderboards: the top of an index, and a count along it for the viewer's own place.

Flags are matched with `__in`: Django writes `flag=True` as a bare column, for which SQLite uses no
index. Ties go to the older player.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from accounts.models import Player
from accounts.privacy import unranked
from games.ratings.models import SANE, MonthlyGain, Rating

TOP: Final = 50


@dataclass(frozen=True, slots=True)
class Line:
    place: int
    entry: Rating | MonthlyGain
    own: bool


@dataclass(frozen=True, slots=True)
class Board:
    top: list[Line]
    own: Line | None

    @property
    def own_is_below(self) -> bool:
        return self.own is not None and self.own.place > len(self.top)


def of_all_time(viewer: Player | None, *, teams: bool) -> Board:
    listed = Rating.objects.filter(listed=True, teams__in=[teams], mu__range=SANE)
    listed = listed.exclude(player__in=unranked())
    top = list(listed.select_related("player").order_by("provisional", "-mu", "player")[:TOP])
    own = viewer and listed.select_related("player").filter(player=viewer).first()
    if not own:
        return _board(top, None)
    peers = listed.filter(provisional__in=[own.provisional])
    above = peers.filter(mu__gte=own.mu).exclude(mu=own.mu, player__gte=own.player_id).count()
    if own.provisional:
        above += listed.filter(provisional__in=[False]).count()
    return _board(top, Line(above + 1, own, own=True))


def of_month(month: date, viewer: Player | None, *, teams: bool) -> Board:
    listed = MonthlyGain.objects.filter(
        listed=True, teams__in=[teams], month=month, gain__range=SANE
    ).exclude(player__in=unranked())
    top = list(listed.select_related("player").order_by("-gain", "player")[:TOP])
    own = viewer and listed.select_related("player").filter(player=viewer).first()
    if not own:
        return _board(top, None)
    above = listed.filter(gain__gte=own.gain).exclude(gain=own.gain, player__gte=own.player_id)
    return _board(top, Line(above.count() + 1, own, own=True))


def _board(top: Sequence[Rating | MonthlyGain], own: Line | None) -> Board:
    mine = own.entry if own else None
    return Board([Line(place, entry, entry == mine) for place, entry in enumerate(top, 1)], own)
