"""When an invitation is shown, withheld and over."""

from datetime import datetime, timedelta
from functools import partial
from typing import Final

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Avoidance, Follow, SanctionKind
from accounts.privacy import Fact, hidden
from accounts.standing import banned, in_force
from games.invitations.models import Invitation
from games.play import chores
from games.play.models import Attendance, Seat
from games.rooms import api as rooms
from games.rooms.models import Room, RoomSeat
from games.table.broadcast import announce_player

SENDER_AWAY: Final = timedelta(minutes=3)
"""Time enough to tell the friend in another app."""


def standing() -> QuerySet[Invitation]:
    return Invitation.objects.filter(ended_at=None)


def shown(now: datetime) -> QuerySet[Invitation]:
    return standing().filter(withheld=False).exclude(lapsed(now)).exclude(unwelcome(now))


def lapsed(now: datetime) -> Q:
    """Only for causes that the sender knows of. A room that closes takes every seat away."""
    seats = RoomSeat.objects.filter(room=OuterRef("room"))
    there = seats.filter(player=OuterRef("sender"), seen_at__gt=now - SENDER_AWAY)
    stepped_out = Seat.objects.filter(
        game=OuterRef("room__game"),
        game__ended_at=None,
        player=OuterRef("sender"),
        attendance=Attendance.LEFT,
    )
    silenced = in_force(now).filter(
        player=OuterRef("sender"), kind__in=(SanctionKind.BAN, SanctionKind.MUTE)
    )
    blocks = Avoidance.objects.filter(
        player=OuterRef("sender"), avoided=OuterRef("recipient"), blocked=True
    )
    come = seats.filter(player=OuterRef("recipient"))
    return Q(
        ~Exists(there) | Exists(stepped_out) | Exists(silenced) | Exists(blocks) | Exists(come)
    )


def unwelcome(now: datetime) -> Q:
    """For causes that the sender must not learn."""
    mutes = Avoidance.objects.filter(player=OuterRef("recipient"), avoided=OuterRef("sender"))
    follows = Follow.objects.filter(follower=OuterRef("recipient"), followed=OuterRef("sender"))
    hiding = hidden(Fact.ONLINE, None, "recipient") & ~Exists(follows)
    return Q(Exists(mutes) | banned(now, "recipient") | hiding)


def has_seat(room: Room, now: datetime) -> bool:
    return rooms.refusal(room.code, None, now) is None


@chores.every(seconds=2)
def expire(now: datetime) -> None:
    """What has stopped holding is marked so, and never comes back."""
    if not standing().exists():
        return
    judged = standing().annotate(lapsed=lapsed(now), unwelcome=unwelcome(now))
    for one in judged.select_related("room__game", "recipient"):
        if one.lapsed or (one.unwelcome and not one.withheld) or one.judged != state_of(one.room):
            work = partial(_judge, one, now, over=one.lapsed, unwelcome=one.unwelcome)
            chores.attempt(f"Judging invitation {one.pk}", work)


def state_of(room: Room) -> str:
    """While it stays the same, so do the room's seats and rules."""
    return f"{room.revision}:{room.is_playing:d}"


def _judge(one: Invitation, now: datetime, *, over: bool, unwelcome: bool) -> None:
    row = standing().filter(pk=one.pk)
    if over or not has_seat(one.room, now):
        row.update(ended_at=now)
    elif not one.withheld and (unwelcome or rooms.refusal(one.room.code, one.recipient, now)):
        row.update(withheld=True)
    else:
        row.update(judged=state_of(one.room))
    if not one.withheld:
        announce_player(one.recipient_id)
