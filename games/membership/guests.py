"""A guest logs in. Their seats and games become the account's; what stands against them does not.

Signing up is different: the guest becomes the account, sanctions and all.
"""

from contextlib import suppress
from datetime import datetime
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts import dossiers, players
from accounts.adapter import AccountAdapter
from accounts.models import Avoidance, Player, SharedBrowser, User
from accounts.standing import Standing, standing_of
from games.conduct.blocks import end_follows
from games.play.attendance import transfer_seats
from games.ratings.rebuilding import transfer_results
from games.rooms import api
from games.rooms.models import ChatMessage, Happening, Removal, Room, Visit
from games.table.broadcast import announce_player
from games.table.problems import RoomError


class SeatKeepingAdapter(AccountAdapter):
    def pre_login(self, request: HttpRequest, user: User, **options: Any) -> Any:
        if not options["signup"]:
            players.player_of(user)  # Even one that has never played is not the guest's own.
        return super().pre_login(request, user, **options)

    def login(self, request: HttpRequest, user: User) -> None:
        guest, now = players.guest_of(request.session), timezone.now()
        super().login(request, user)
        if guest is not None:
            adopt(guest, user, now)
            standing = standing_of(guest.pk, now)
            if standing == Standing() or Player.objects.filter(pk=guest.pk, user=user).exists():
                players.forget_guest(request.session)
            elif standing.ban or standing.mute:
                messages.info(
                    request,
                    _("The guest who played here is banned or muted. Your account is untouched."),
                )
        players.player_of(user)

    def logout(self, request: HttpRequest) -> None:
        """The browser gets its sanctioned guest back, who can then read why, and appeal."""
        guest = players.guest_of(request.session)
        super().logout(request)
        if guest is not None:
            players.remember_guest(request.session, guest)


@transaction.atomic
def adopt(guest: Player, user: User, now: datetime) -> None:
    api.hold(guest.pk, *Player.objects.filter(user=user).values_list("pk", flat=True))
    heir = Player.objects.filter(user=user).first()
    if not Player.objects.filter(pk=guest.pk, user=None, deleted_at=None).exists():
        return  # Another request with the same session came first.
    if heir is None:
        api.change_likeness(guest, user=user, name=user.username)
        return
    SharedBrowser.objects.update_or_create({"at": now}, guest=guest, account=heir)
    standing = standing_of(guest.pk, now)
    if standing.ban or standing.mute:
        return  # The account would get the offender's seat and words, or the offender a voice.
    heirs_rooms = {room.slot: room for room in api.rooms_of(heir)}
    for room in api.rooms_of(guest):
        _keep_one_seat(guest, room, heir, heirs_rooms.get(room.slot), now)
    transfer_seats(guest, heir)
    transfer_results(guest, heir)
    _hand_over(guest, heir)
    for room in api.rooms_of(heir) if standing_of(heir.pk, now).ban else ():
        api.unseat(room.code, heir.pk, now, Happening.EXPELLED)
    api.show_afresh(heir)


def _keep_one_seat(
    guest: Player, room: Room, heir: Player, own: Room | None, now: datetime
) -> None:
    """Of two in one slot, the account's stays if it is in play, or else the guest's."""
    met = room.game is not None and room.game.seats.filter(player=heir).exists()
    in_play = own is not None and own.is_played_by(heir.pk)
    if met or in_play or (own == room and not room.is_played_by(guest.pk)):
        api.unseat(room.code, guest.pk, now, Happening.ONE_SEAT)
        return
    if own == room:
        api.unseat(room.code, heir.pk, now, Happening.ONE_SEAT)
        own = None
    # A damaged room is set aside by this, and the account then keeps the seat that it has.
    with suppress(RoomError), api.editing(room.code) as locked:
        if own:
            api.unseat(own.code, heir.pk, now, Happening.ONE_SEAT)
        locked.seats.filter(player=guest).update(player=heir)
        if locked.host_id == guest.pk:
            locked.host = heir


def _hand_over(guest: Player, heir: Player) -> None:
    ChatMessage.objects.filter(player=guest).update(player=heir)
    _move_removals(guest, heir)
    _move_visits(guest, heir)
    for avoidance in guest.avoidances.all():
        _move(avoidance, heir.pk, avoidance.avoided_id)
    for avoidance in Avoidance.objects.filter(avoided=guest):
        _move(avoidance, avoidance.player_id, heir.pk)
        announce_player(avoidance.player_id)
    for dossier in dossiers.registered:
        dossier.hand_over(guest, heir)
    announce_player(heir.pk)


def _move_removals(guest: Player, heir: Player) -> None:
    """A moderator's is a sanction, and stays with the guest."""
    for removal in Removal.objects.filter(player=guest, by_moderator=False):
        Removal.objects.get_or_create({"at": removal.at}, room_id=removal.room_id, player=heir)
    # A host's removal ends with a seat, under either name.
    Removal.objects.filter(player=heir, by_moderator=False, room__seats__player=heir).delete()


def _move_visits(guest: Player, heir: Player) -> None:
    for visit in Visit.objects.filter(player=guest):
        own = Visit.objects.filter(room=visit.room_id, player=heir)
        own.get_or_create({"after": visit.after}, room_id=visit.room_id, player=heir)
        own.filter(after__gt=visit.after).update(after=visit.after)
    shut = Removal.objects.filter(player=heir).values("room")
    Visit.objects.filter(player=heir, room__in=shut).delete()


def _move(old: Avoidance, player_id: int, avoided_id: int) -> None:
    """Where there is a mute and a block, the block stays."""
    old.delete()
    if player_id == avoided_id:
        return
    kept, _ = Avoidance.objects.get_or_create(
        {"created_at": old.created_at}, player_id=player_id, avoided_id=avoided_id
    )
    if old.blocked:
        Avoidance.objects.filter(pk=kept.pk).update(blocked=True)
        end_follows(player_id, avoided_id)
