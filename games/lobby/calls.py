"""The call back to a table that starts, or plays on, while its player is on another page."""

from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest

from accounts.players import find_player
from games.play.models import Attendance, Seat
from games.play.policies import kinds
from games.rooms.models import RoomSeat


class Call(NamedTuple):
    code: str
    starting: bool
    playing: bool
    """Not for someone who has pressed Leave."""


def call_for(request: HttpRequest) -> Call | None:
    """None without a seat at a table that would go on without them."""
    if request.user.is_authenticated:
        own = Q(player__user=request.user)  # Every page asks, so this saves finding the player.
    elif guest := find_player(request):
        own = Q(player=guest)
    else:
        return None
    awaited = Seat.objects.filter(
        game=OuterRef("room__game"), game__ended_at=None, player=OuterRef("player")
    ).exclude(attendance=Attendance.LEFT)
    impatient = kinds(lambda policy: policy.stand_ins)
    seats = RoomSeat.objects.filter(own, room__kind__in=impatient)
    row = seats.values_list("room__code", "room__starts_at", Exists(awaited)).first()
    return Call(row[0], row[1] is not None, row[2]) if row else None
