"""A guest keeps their seat when their name changes: by renaming, signing up or logging in."""

from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone

from accounts import players
from accounts.adapter import AccountAdapter
from accounts.models import Player, User
from accounts.standing import standing_of
from games.play.attendance import refresh_seats, transfer_seats
from games.ratings.rebuilding import transfer_results
from games.rooms import inheriting, seating
from games.rooms.editing import editing
from games.rooms.holding import hold
from games.rooms.problems import RoomError


class SeatKeepingAdapter(AccountAdapter):
    def login(self, request: HttpRequest, user: User) -> None:
        guest = players.guest_of(request.session)
        super().login(request, user)
        players.forget_guest(request.session)
        if guest is not None:
            adopt(guest, user, timezone.now())
        players.player_of(user)


@transaction.atomic
def rename(player: Player, name: str) -> None:
    hold(player.pk)
    player.name = name
    player.save(update_fields=["name"])
    _show_at_table(player)


@transaction.atomic
def change_avatar(player: Player, avatar: str) -> None:
    hold(player.pk)
    player.avatar = avatar
    player.save(update_fields=["avatar"])
    _show_at_table(player)


def _show_at_table(player: Player) -> None:
    if old := seating.room_of(player):
        with suppress(RoomError), editing(old.code) as room:
            if room.game_id is not None:
                refresh_seats(room.game_id)


@transaction.atomic
def adopt(guest: Player, user: User, now: datetime) -> None:
    """Make a guest's seat, games and standing this account's."""
    hold(guest.pk, *Player.objects.filter(user=user).values_list("pk", flat=True))
    heir = Player.objects.filter(user=user).first()
    if not Player.objects.filter(pk=guest.pk, user=None, deleted_at=None).exists():
        return  # Another request with the same session came first.
    if heir is None:
        guest.user = user
        guest.save(update_fields=["user"])
        rename(guest, user.username)
        return
    guest_room, heir_room = seating.room_of(guest), seating.room_of(heir)
    if guest_room is not None:
        met = guest_room.game is not None and guest_room.game.seats.filter(player=heir).exists()
        # Of two seats only one can stay: the account's if it is in play, or else the guest's.
        if heir_room == guest_room or met or (heir_room and heir_room.is_playing):
            seating.free_player(guest, now, guest_room.code)
        else:
            seating.free_player(heir, now, heir_room.code if heir_room else "")
            with editing(guest_room.code) as room:
                room.seats.filter(player=guest).update(player=heir)
                if room.host_id == guest.pk:
                    room.host = heir
    transfer_seats(guest, heir)
    transfer_results(guest, heir)
    inheriting.hand_over(guest, heir)
    if standing_of(heir.pk, now).ban and (seat := seating.room_of(heir)):
        seating.free_player(heir, now, seat.code)
