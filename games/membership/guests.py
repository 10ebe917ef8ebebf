"""A guest logs in, and their seats, games and standing become the account's."""

from datetime import datetime

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from accounts import dossiers, players
from accounts.adapter import AccountAdapter
from accounts.models import Avoidance, Player, User
from accounts.standing import standing_of
from games.conduct.blocks import end_follows
from games.membership.likeness import change_likeness
from games.play.attendance import transfer_seats
from games.ratings.rebuilding import transfer_results
from games.rooms import api
from games.rooms.models import ChatMessage, Removal, Room, Visit
from games.table.broadcast import announce_player


class SeatKeepingAdapter(AccountAdapter):
    def login(self, request: HttpRequest, user: User) -> None:
        guest = players.guest_of(request.session)
        super().login(request, user)
        players.forget_guest(request.session)
        if guest is not None:
            adopt(guest, user, timezone.now())
        players.player_of(user)


@transaction.atomic
def adopt(guest: Player, user: User, now: datetime) -> None:
    api.hold(guest.pk, *Player.objects.filter(user=user).values_list("pk", flat=True))
    heir = Player.objects.filter(user=user).first()
    if not Player.objects.filter(pk=guest.pk, user=None, deleted_at=None).exists():
        return  # Another request with the same session came first.
    if heir is None:
        change_likeness(guest, user=user, name=user.username)
        return
    heirs_rooms = {room.policy.slot: room for room in api.rooms_of(heir)}
    for room in api.rooms_of(guest):
        _keep_one_seat(guest, room, heir, heirs_rooms.get(room.policy.slot), now)
    transfer_seats(guest, heir)
    transfer_results(guest, heir)
    _hand_over(guest, heir)
    for room in api.rooms_of(heir) if standing_of(heir.pk, now).ban else ():
        api.unseat(room.code, heir.pk, now)


def _keep_one_seat(
    guest: Player, room: Room, heir: Player, own: Room | None, now: datetime
) -> None:
    """Of two in one slot, the account's stays if it is in play, or else the guest's."""
    met = room.game is not None and room.game.seats.filter(player=heir).exists()
    if own == room or met or (own and own.is_playing):
        api.unseat(room.code, guest.pk, now)
        return
    if own:
        api.unseat(own.code, heir.pk, now)
    with api.editing(room.code) as locked:
        locked.seats.filter(player=guest).update(player=heir)
        if locked.host_id == guest.pk:
            locked.host = heir


def _hand_over(guest: Player, heir: Player) -> None:
    guest.sanctions.update(player=heir)
    guest.strikes.exclude(game__in=heir.strikes.values("game")).update(player=heir)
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
    for removal in Removal.objects.filter(player=guest):
        kept, _ = Removal.objects.get_or_create(
            {"at": removal.at}, room_id=removal.room_id, player=heir
        )
        if removal.by_moderator:
            Removal.objects.filter(pk=kept.pk).update(by_moderator=True)
    # A host's removal ends with a seat, under either name.
    Removal.objects.filter(player=heir, by_moderator=False, room__seats__player=heir).delete()


def _move_visits(guest: Player, heir: Player) -> None:
    for visit in Visit.objects.filter(player=guest):
        own = Visit.objects.filter(room=visit.room_id, player=heir)
        own.get_or_create({"after": visit.after}, room_id=visit.room_id, player=heir)
        own.filter(after__gt=visit.after).update(after=visit.after)
    Visit.objects.filter(player=heir, room__removals__player=heir).delete()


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
