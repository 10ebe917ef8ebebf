"""Who has come to a room that is not public. It sees them, and they read only what follows."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from django.db import transaction

from games.rooms.api import editing
from games.rooms.models import Watcher
from games.table.problems import Problem, RoomError


def watch(code: str, socket: str, player_id: int | None, now: datetime) -> None:
    """Once anyone has been removed, a stranger may be the same person, and waits for the host."""
    with suppress(RoomError), editing(code) as room:
        if player_id is not None and (
            not room.removals.exists() or room.visits.filter(player=player_id).exists()
        ):
            room.let_in(player_id, now)
        Watcher(socket=socket, room=room, player_id=player_id, seen_at=now).save()


def stop_watching(code: str, socket: str) -> None:
    """Someone with a name is shown until the sweep, since they could return and read the rest."""
    if Watcher.objects.filter(socket=socket, player=None).exists():
        with suppress(RoomError), editing(code) as room:
            room.watchers.filter(socket=socket).delete()


@transaction.atomic
def confirm(sockets: Collection[str], now: datetime) -> None:
    """These sockets are still open. One whose row is locked is renewed the next time."""
    free = Watcher.objects.filter(socket__in=sockets).select_for_update(skip_locked=True)
    Watcher.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(seen_at=now)


def forget_nameless(before: datetime) -> None:
    """After a stop. Each that returns has a new socket, and would be counted twice."""
    unseen = Watcher.objects.filter(player=None, seen_at__lt=before)
    for code in set(unseen.values_list("room__code", flat=True)):
        with suppress(RoomError), editing(code) as room:
            unseen.filter(room=room).delete()


def set_welcome(code: str, host_id: int, player_id: int, now: datetime, *, welcome: bool) -> None:
    """Remove someone who watches from the chat, or let someone in who is kept out."""
    with editing(code) as room:
        if room.host_id != host_id:
            raise RoomError(Problem.NOT_HOST)
        if room.removals.filter(player=player_id, by_moderator=True).exists():
            raise RoomError(Problem.NOBODY)
        if room.seats.filter(player=player_id).exists():
            if not welcome:
                raise RoomError(Problem.HAS_SAT_DOWN)
            return
        met = (room.watchers, room.visits, room.removals)
        if not any(rows.filter(player=player_id).exists() for rows in met):
            raise RoomError(Problem.NOBODY)
        if welcome:
            room.removals.filter(player=player_id).delete()
            room.let_in(player_id, now)
        else:
            room.shut_out(player_id, now)
