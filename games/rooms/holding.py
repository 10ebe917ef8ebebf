"""Holding people still, for a change that gives a seat or reaches beyond one room.

Locks are taken in one order: seating, rooms, games, ratings, players. Moves, chat and the rest of
what happens inside one room never wait for the first.
"""

from django.db import connection
from django.db.models import Q

from accounts import locks
from games.play.models import Game
from games.rooms.models import Room, RoomSeat


def hold(*player_ids: int, code: str = "") -> None:
    """Until the transaction ends, nobody else sits down and these people's tables stand still.

    So does the room with this `code`.
    """
    locks.take(locks.Lock.SEATING)
    if not connection.features.has_select_for_update:
        return
    seated = RoomSeat.objects.filter(player__in=player_ids).values_list("room", flat=True)
    # A game that they have left still bears their name, and will be counted for them.
    running = Game.objects.filter(seats__player__in=player_ids, ended_at=None)
    rooms = Room.objects.filter(
        Q(code=code)
        | Q(pk__in=list(seated))
        | Q(game__in=list(running.values_list("pk", flat=True)))
    )
    game_ids = list(rooms.select_for_update().order_by("pk").values_list("game", flat=True))
    list(Game.objects.filter(pk__in=game_ids).select_for_update().order_by("pk").values_list("pk"))
