"""The end of an account or a guest. The Player stays, nameless, to keep others' games whole."""

from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.db.models import Q

from accounts import dossiers
from accounts.models import Avoidance, Follow, Player, User
from accounts.players import end_sessions
from games.ratings.rebuilding import unlist
from games.rooms import api
from games.rooms.models import ChatMessage, Room, Visit, Watcher
from games.table.problems import RoomError


@transaction.atomic
def delete_player(player: Player, now: datetime) -> None:
    user = player.user
    api.change_likeness(player, user=None, name="", avatar="", deleted_at=now)
    for room in api.rooms_of(player):
        api.unseat(room.code, player.pk, now)
    unlist(player)
    Follow.objects.filter(Q(follower=player) | Q(followed=player)).delete()
    Avoidance.objects.filter(Q(player=player) | Q(avoided=player)).delete()
    for model in (Visit, Watcher):
        model.objects.filter(player=player).delete()
    _delete_chat(player)
    player.sanctions.update(removed="")
    for dossier in dossiers.registered:
        dossier.erase(player)
    if user:
        end_sessions(user)
        User.objects.filter(pk=user.pk).delete()


def _delete_chat(player: Player) -> None:
    said = ChatMessage.objects.filter(player=player)
    still_shown = Room.objects.filter(closed_at=None, pk__in=said.values("room"))
    for code in still_shown.values_list("code", flat=True):
        with suppress(RoomError), api.editing(code) as room:
            said.filter(room=room).delete()
    said.delete()
