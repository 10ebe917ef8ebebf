"""Who has come to a room that is not public. It sees them, and they read only what follows."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

from django.db import transaction
from django.db.models import Max, QuerySet

from games.rooms.editing import editing
from games.rooms.models import Room, Watcher
from games.rooms.problems import RoomError


def let_in(room: Room, player_id: int) -> None:
    """They read from here on; or from where they did, if the room has seen them all along.

    The room is being edited, so no message is said meanwhile.
    """
    if room.is_public:
        return
    here = {"after": room.messages.aggregate(last=Max("pk", default=0))["last"]}
    seen = any(rows.filter(player=player_id).exists() for rows in (room.watchers, room.seats))
    room.visits.update_or_create(
        player_id=player_id, defaults={} if seen else here, create_defaults=here
    )


def awaits_host(room: Room, player_id: int) -> bool:
    """Once anyone has been removed, a stranger may be the same person under another name."""
    guarded = not room.is_public and room.removals.exists()
    return guarded and not room.visits.filter(player=player_id).exists()


def shut_out(room: Room, player_id: int, now: datetime, *, by_moderator: bool = False) -> None:
    """If they are ever let back in, they come as a newcomer."""
    removal = {"at": now, "by_moderator": by_moderator}
    room.removals.update_or_create(player_id=player_id, defaults=removal)
    room.visits.filter(player=player_id).delete()


def watch(code: str, socket: str, player_id: int | None, now: datetime) -> None:
    with suppress(RoomError), editing(code) as room:
        if player_id is not None and not awaits_host(room, player_id):
            let_in(room, player_id)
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
    _forget(Watcher.objects.filter(player=None, seen_at__lt=before))


def forget_unseen(since: datetime) -> None:
    _forget(Watcher.objects.filter(seen_at__lte=since))


def _forget(unseen: QuerySet[Watcher]) -> None:
    for code in set(unseen.values_list("room__code", flat=True)):
        with suppress(RoomError), editing(code) as room:
            unseen.filter(room=room).delete()
