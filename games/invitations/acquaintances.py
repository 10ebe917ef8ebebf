"""Whom a player may invite: those they follow, and those they have lately played with."""

from datetime import datetime, timedelta
from itertools import groupby
from math import inf
from typing import Final

from accounts.models import Player
from games.play.models import Seat

LATELY: Final = timedelta(days=7)
MOST_GAMES: Final = 50


def acquaintances_of(player: Player, now: datetime) -> list[Player]:
    """Table-mates from the latest game back, then the followed. Never one whom they block."""
    followed = player.follows.order_by("-pk").values_list("followed", flat=True)
    ids = dict.fromkeys([*mates_of(player, now), *followed])
    blocked = player.avoidances.filter(blocked=True).values("avoided")
    found = Player.objects.filter(deleted_at=None).exclude(pk__in=blocked).in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def mates_of(player: Player, now: datetime) -> list[int]:
    latest = player.seats.order_by("-game").values("game")[:MOST_GAMES]
    seats = Seat.objects.filter(game__in=latest, game__started_at__gt=now - LATELY)
    rows = seats.order_by("-game", "number", "pk").values_list(
        "game", "player", "after_seq", "replaced"
    )
    mates: list[int] = []
    for _, game in groupby(rows, key=lambda row: row[0]):
        held = list(game)
        # Someone whose seat had changed hands before the other sat down has never met them.
        spans = {
            holder: (began, held[index + 1][2] if replaced else inf)
            for index, (_, holder, began, replaced) in enumerate(held)
            if holder is not None
        }
        came, went = spans.pop(player.pk)
        mates += (other for other, (began, ended) in spans.items() if began < went and came < ended)
    return mates
