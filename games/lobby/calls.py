"""The call back to a table that starts, or plays on, while its player is on another page."""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from accounts.players import find_player
from games.play.models import Attendance, Seat
from games.play.policies import kinds, policy_of
from games.rooms.models import RoomSeat
from games.table.fragments import Region, region


class Call(NamedTuple):
    code: str
    starting: bool
    playing: bool
    """Not for someone who has pressed Leave."""
    summons: bool = False
    """The site has seated them there."""
    fetches: bool = False
    """And they have not been to the table yet, so their page goes there by itself."""


def call_for(request: HttpRequest) -> Call | None:
    """None without a seat at a table that would go on without them."""
    if request.user.is_authenticated:
        own = Q(player__user=request.user)  # Every page asks, so this saves finding the player.
    elif guest := find_player(request):
        own = Q(player=guest)
    else:
        return None
    return next(iter(_calls(own).values()), None)


def calls_for(player_ids: Collection[int]) -> dict[int, Call]:
    return _calls(Q(player__in=player_ids))


def summoned() -> dict[int, Call]:
    """The call of everyone whom the site has seated."""
    summoning = kinds(lambda policy: policy.summons)
    return _calls(Q(room__kind__in=summoning, room__closed_at=None, player__isnull=False))


def news_of(call: Call | None) -> Region:
    """What a socket sends, and js/call.js shows."""
    return region("lobby/call_news.html", call=call)


@cache
def _seats() -> QuerySet[RoomSeat, tuple[Any, ...]]:
    """Building this costs more than running it."""
    awaited = Seat.objects.filter(
        game=OuterRef("room__game"), game__ended_at=None, player=OuterRef("player")
    ).exclude(attendance=Attendance.LEFT)
    return RoomSeat.objects.order_by("pk").values_list(
        "player", "room__code", "room__starts_at", Exists(awaited), "room__kind", "connected"
    )


def _calls(whose: Q) -> dict[int, Call]:
    rows = _seats().filter(whose, room__kind__in=kinds(lambda policy: policy.stand_ins))
    calls: dict[int, Call] = {}
    for player, code, starts, on, kind, came in rows:
        summons = policy_of(kind).summons
        call = Call(code, starts is not None, on, summons, summons and on and not came)
        calls[player] = max(call, calls.get(player, call), key=_urgency)
    return calls


def _urgency(call: Call) -> tuple[bool, bool]:
    return call.starting or call.playing, call.summons
