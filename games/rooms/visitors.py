"""Who has come to a room that is not public. It sees them, and they read only what follows."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.db.models import Max

from games.rooms.editing import editing
from games.rooms.models import Room, Watcher
from games.rooms.problems import RoomError


def note_visit(room: Room, player_id: int) -> None:
    """In a room that is being edited, so that no message is said meanwhile."""
    if not (room.is_public or room.removals.filter(player=player_id).exists()):
        last = room.messages.aggregate(last=Max("pk", default=0))["last"]
        room.visits.get_or_create(player_id=player_id, defaults={"after": last})


def shut_out(room: Room, player_id: int, now: datetime, *, by_moderator: bool = False) -> None:
    """If they are ever let back in, they come as a newcomer."""
    removal = {"at": now, "by_moderator": by_moderator}
    room.removals.update_or_create(player_id=player_id, defaults=removal)
    room.visits.filter(player=player_id).delete()


def watch(code: str, socket: str, player_id: int | None, now: datetime) -> None:
    with suppress(RoomError), editing(code) as room:
        Watcher(socket=socket, room=room, player_id=player_id, seen_at=now).save()
        if player_id is not None:
            note_visit(room, player_id)


def stop_watching(code: str, socket: str) -> None:
    with suppress(RoomError), editing(code) as room:
        room.watchers.filter(socket=socket).delete()


@transaction.atomic
def confirm(sockets: Collection[str], now: datetime) -> None:
    """These sockets are still open. One whose row is locked is renewed the next time."""
    free = Watcher.objects.filter(socket__in=sockets).select_for_update(skip_locked=True)
    Watcher.objects.filter(pk__in=list(free.values_list("pk", flat=True))).update(seen_at=now)


def forget_unseen(since: datetime) -> None:
    """The process that held their sockets has died."""
    unseen = Watcher.objects.filter(seen_at__lte=since)
    for code in set(unseen.values_list("room__code", flat=True)):
        with suppress(RoomError), editing(code) as room:
            unseen.filter(room=room).delete()
