"""The end of an account. Its Player stays, nameless, so that others' games stay whole."""

from datetime import datetime

from django.db import transaction
from django.db.models import Q

from accounts.models import Follow, Player, User
from accounts.players import player_of
from accounts.sessions import end_sessions
from games.play.attendance import refresh_seats
from games.ratings.rebuilding import unlist
from games.rooms import seating
from games.rooms.models import Room


@transaction.atomic
def delete_account(user: User, now: datetime) -> None:
    player = player_of(user)
    Player.objects.filter(pk=player.pk).update(user=None, name="", avatar="", deleted_at=now)
    # A table that they left earlier still shows the name.
    still_open = Room.objects.filter(closed_at=None, game__seats__player=player)
    for game_id in still_open.values_list("game", flat=True):
        refresh_seats(game_id)
    if room := seating.room_of(player):
        seating.free_player(player, now, give_up=room.code)
    unlist(player)
    Follow.objects.filter(Q(follower=player) | Q(followed=player)).delete()
    end_sessions(user)
    User.objects.filter(pk=user.pk).delete()
