"""Sending an invitation, and answering one."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Final

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.limits import Limit, LimitReachedError, try_again_in
from accounts.models import Player
from accounts.privacy import Fact, may_see
from accounts.standing import standing_of
from games.invitations import validity
from games.invitations.acquaintances import acquaintances_of
from games.invitations.models import Invitation
from games.play.policies import PRIVATE
from games.rooms import api as rooms
from games.rooms.models import Room
from games.rules import STANDARD
from games.table.broadcast import announce_player
from games.table.problems import Problem, RoomError

SENT: Final = Limit("invitations", most=40, seconds=3600)
SENT_TO_ONE: Final = Limit("invitations-to-one", most=5, seconds=3600)
DECLINE_LASTS: Final = timedelta(minutes=30)
STRANGER: Final = gettext_lazy("You can invite people whom you follow or have just played with.")


class InvitationError(Exception):
    """Its text is for the player."""


def invite(sender: Player, recipient: Player, now: datetime, code: str = "") -> str:
    """To the room with this `code`; or else to the sender's table, opened now if there is none.

    Returns the room's code. Nothing here tells whether the invitation will be shown.
    """
    _refuse_unless_allowed(sender, recipient, now)
    code = code or _own_table(sender)
    if not code:
        _check_limits(sender, recipient)  # So that no room is opened in vain.
        code = _open_room(sender, now)
    with transaction.atomic():
        # Under the room's lock, two taps make one invitation.
        room = Room.objects.select_for_update().filter(code=code).first()
        if room is None or not room.seats.filter(player=sender).exists():
            raise InvitationError(Problem.NOT_SEATED.value)
        if room.seats.filter(player=recipient).exists():
            raise InvitationError(
                _("%(name)s is already at your table.") % {"name": recipient.name}
            )
        if rooms.refusal(code, recipient, now) is Problem.MEMBERS_ONLY:
            raise InvitationError(Problem.MEMBERS_ONLY.value)
        if not validity.has_seat(room, now):
            raise InvitationError(_("Your table has no seat to offer now."))
        if not validity.standing().filter(room=room, sender=sender, recipient=recipient).exists():
            _send(room, sender, recipient, now)
    return code


def _refuse_unless_allowed(sender: Player, recipient: Player, now: datetime) -> None:
    if is_silenced(sender, now):
        raise InvitationError(_("You cannot invite anyone while a moderator has muted you."))
    if recipient not in acquaintances_of(sender, now):
        raise InvitationError(STRANGER)
    if told := refusals_to(sender, now).filter(recipient=recipient).last():
        assert told.declined_at is not None
        wait = try_again_in(int((told.declined_at + DECLINE_LASTS - now).total_seconds()))
        raise InvitationError(_("%(name)s has declined.") % {"name": recipient.name} + f" {wait}")


def is_silenced(sender: Player, now: datetime) -> bool:
    standing = standing_of(sender.pk, now)
    return bool(standing.ban or standing.mute)


def refusals_to(sender: Player, now: datetime) -> QuerySet[Invitation]:
    """Those that still hold, and that the sender knows of."""
    return _declined(now).filter(sender=sender, withheld=False)


def _declined(now: datetime) -> QuerySet[Invitation]:
    return Invitation.objects.filter(declined_at__gt=now - DECLINE_LASTS)


def _own_table(sender: Player) -> str:
    """Not one among strangers whose game is over: they have only forgotten to leave it."""
    for room in rooms.rooms_of(sender):
        in_use = room.is_waiting or room.is_playing or room.policy.by_invitation
        if in_use and room.policy.slot == PRIVATE.slot:
            return room.code
    return ""


def _open_room(sender: Player, now: datetime) -> str:
    rules, clock = replace(STANDARD, teams=True), rooms.clock_for(sender)
    spec = rooms.TableSpec(policy=PRIVATE, rules=rules, reserved={0: sender}, clock=clock)
    try:
        return rooms.open_table(spec, now)
    except rooms.SeatedElsewhereError as other_tab:
        return other_tab.room.code


def _check_limits(sender: Player, recipient: Player, *, spend: bool = False) -> None:
    limits = (
        (SENT_TO_ONE, f"{sender.pk}:{recipient.pk}", _("You have invited %(name)s often enough.")),
        (SENT, str(sender.pk), _("You have sent many invitations.")),
    )
    for act in (Limit.check, Limit.spend) if spend else (Limit.check,):
        for limit, who, words in limits:
            try:
                act(limit, who)
            except LimitReachedError as reached:
                said = words % {"name": recipient.name}
                raise InvitationError(f"{said} {reached.advice}") from None


def _send(room: Room, sender: Player, recipient: Player, now: datetime) -> None:
    _check_limits(sender, recipient, spend=True)
    nags = _declined(now).filter(Q(sender=sender) | Q(room=room), recipient=recipient).exists()
    withheld = nags or rooms.refusal(room.code, recipient, now) is not None
    sent = Invitation.objects.create(
        room=room, sender=sender, recipient=recipient, sent_at=now, withheld=withheld
    )
    Invitation.objects.filter(validity.unwelcome(now), pk=sent.pk).update(withheld=True)
    announce_player(recipient.pk)


def accept(player: Player | None, pk: int, now: datetime) -> str:
    """Sit down, and return the room's code. Raises as `rooms.join` does."""
    own = Invitation.objects.filter(pk=pk, recipient=player, withheld=False)
    invitation = own.select_related("room").first()
    if player is None or invitation is None:
        raise InvitationError(_("That invitation has expired."))
    room = invitation.room
    if room.seats.filter(player=player).exists():
        return room.code  # A second tap, or a second tab.
    if not validity.shown(now).filter(pk=pk).exists():
        raise InvitationError(_why_over(invitation, now))
    try:
        code = rooms.join(room.code, player, now)
    except RoomError as error:
        cooling = error.problem is Problem.COOLING_DOWN
        _withhold(room, player)
        raise InvitationError(
            error.problem.value if cooling else _why_over(invitation, now)
        ) from None
    validity.standing().filter(room=room, recipient=player).update(ended_at=now)
    announce_player(player.pk)
    return code


def _why_over(invitation: Invitation, now: datetime) -> str:
    room = invitation.room
    if room.closed_at:
        return str(Problem.CLOSED.value)
    if not room.seats.filter(player=invitation.sender_id).exists():
        return _("%(name)s has left that table.") % {"name": invitation.sender.shown_name}
    if not validity.has_seat(room, now):
        return str(Problem.SEAT_GONE.value)
    return _("That invitation has expired.")


@transaction.atomic
def decline(player: Player, pk: int, now: datetime) -> None:
    """The whole table is declined. A sender who may not see them online is not told."""
    with suppress(Invitation.DoesNotExist):  # It has been answered, or is over.
        invitation = validity.standing().get(pk=pk, recipient=player, withheld=False)
        told = may_see(invitation.sender, Fact.ONLINE, player)
        invitation.declined_at, invitation.ended_at = now, now if told else None
        invitation.save(update_fields=["declined_at", "ended_at"])
        _withhold(invitation.room, player)


def _withhold(room: Room, player: Player) -> None:
    validity.standing().filter(room=room, recipient=player).update(withheld=True)
    announce_player(player.pk)
