"""The short list of people whom a seated player is offered to invite."""

from collections.abc import Sequence
from datetime import datetime
from typing import Final, NamedTuple

from accounts.handles import handle_of
from accounts.models import Player
from accounts.online import online_among
from games.invitations import api, validity
from games.invitations.acquaintances import acquaintances_of
from games.invitations.models import Invitation
from games.rooms.models import Room, RoomSeat

OFFERED: Final = 5
MOST_LISTED: Final = 12


class Invitee(NamedTuple):
    person: Player
    handle: str
    online: bool
    state: str
    """`seated`, `declined`, `invited`, or empty for someone who can be invited."""


def invitees_for(sender: Player, code: str, now: datetime, listed: Sequence[str]) -> list[Invitee]:
    """Those online first, but the handles that are `listed` already keep their places."""
    room = Room.objects.filter(code=code, seats__player=sender).first()
    people = acquaintances_of(sender, now) if room else []
    if not (room and people and validity.has_seat(room, now)) or api.is_silenced(sender, now):
        return []
    seated = set(RoomSeat.objects.filter(room__in=room.tables()).values_list("player", flat=True))
    sent = Invitation.objects.filter(room=room, sender=sender)
    asked = set(sent.values_list("recipient", flat=True))
    states = {
        **dict.fromkeys(sent.filter(ended_at=None).values_list("recipient", flat=True), "invited"),
        **dict.fromkeys(
            api.refusals_to(sender, now).values_list("recipient", flat=True), "declined"
        ),
        **dict.fromkeys(asked & seated, "seated"),
    }
    online = online_among([one.pk for one in people], sender, now)
    rows = [
        Invitee(one, handle_of(one.pk), one.pk in online, states.get(one.pk, ""))
        for one in people
        if one.pk in asked or one.pk not in seated
    ]
    rows.sort(key=lambda row: (row.person.pk not in asked, not row.online))
    offered = [row for row in rows if not row.state][:OFFERED]
    place = {handle: index for index, handle in enumerate(listed)}
    kept = [row for row in rows if row.handle in place or row.person.pk in asked or row in offered]
    return sorted(kept, key=lambda row: place.get(row.handle, len(listed)))[:MOST_LISTED]
