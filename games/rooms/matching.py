"""Whom a quick player meets: which waiting table, and which bots."""

from collections.abc import Iterable
from datetime import datetime
from statistics import fmean
from typing import Final

from django.db.models import Count

from accounts.models import Player
from games.play.models import GameKind
from games.play.pacing import paced
from games.ratings import skill
from games.ratings.models import Rating
from games.rooms.avoiding import blocked_with
from games.rooms.models import Removal, Room

QUICK_WAIT_SECONDS: Final = 8
FAR: Final = 200
"""Rating points from a table's mean."""


def mean_rating(players: Iterable[Player], *, teams: bool) -> float:
    seated = list(players)
    rated = dict(Rating.objects.filter(player__in=seated, teams=teams).values_list("player", "mu"))
    return fmean(
        rated.get(player.pk, (skill.GUEST if player.is_guest else skill.NEWCOMER).mu)
        for player in seated
    )


def bot_level_for(players: Iterable[Player], *, teams: bool) -> str:
    """The level whose fixed rating is nearest to the table's."""
    rating = mean_rating(players, teams=teams)
    return min(skill.BOTS, key=lambda level: abs(skill.BOTS[level].mu - rating))


def table_for(player: Player, now: datetime, *, teams: bool) -> Room | None:
    """Of the waiting tables that would have them, the nearest in rating; None to open a new one.

    A far table is passed over only while so many people are coming that both will fill in time.
    The tables are locked, so that none starts or closes before the caller has sat down.
    """
    quick = Room.objects.filter(kind=GameKind.QUICK, closed_at=None, rules__teams=teams)
    waiting = quick.filter(starts_at__isnull=False, game=None).order_by("starts_at")
    tables = {
        room: [seat.player for seat in room.seats.all() if seat.player]
        for room in waiting.select_for_update().prefetch_related("seats__player")
    }
    if own := next((room for room, seated in tables.items() if player in seated), None):
        return own
    apart = blocked_with(player.pk, [one.pk for seated in tables.values() for one in seated])
    removals = Removal.objects.filter(player=player, room__in=tables)
    removed_from = set(removals.values_list("room", flat=True))
    rating = mean_rating([player], teams=teams)
    gaps = {
        room: abs(mean_rating(seated, teams=teams) - rating)
        for room, seated in tables.items()
        if seated
        and not (room.locked or room.pk in removed_from)
        and apart.isdisjoint(one.pk for one in seated)
    }
    if not gaps:
        return None
    nearest = min(gaps, key=gaps.__getitem__)
    if gaps[nearest] <= FAR:
        return nearest
    just_started = quick.filter(game__started_at__gt=now - paced(QUICK_WAIT_SECONDS))
    just_filled = just_started.alias(taken=Count("seats")).filter(taken=4).count()
    return None if just_filled > 2 * len(gaps) else nearest
