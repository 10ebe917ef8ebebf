"""What a moderator does to a room."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import QuerySet

from accounts.models import Player
from games.chat import messages as chat
from games.moderation import conflicts
from games.moderation.audit import Warrant
from games.moderation.models import Act
from games.moderation.refusals import ActRefusedError, Obstacle
from games.moderation.sanctioning import note_removal
from games.play.models import Ending
from games.rooms import api
from games.rooms.models import ChatMessage, Happening, Room


def people_in(room: Room) -> QuerySet[Player]:
    """Those in its seats, those who have spoken, and those whom the room sees watching."""
    first, *others = (
        rows.order_by().values("player") for rows in (room.seats, room.messages, room.watchers)
    )
    # For an OR of subqueries, PostgreSQL would read every player.
    return Player.objects.filter(pk__in=first.union(*others))


@transaction.atomic
def send_notice(warrant: Warrant, room: Room, text: str) -> None:
    conflicts.refuse(conflicts.over_room(warrant.moderator, room))
    chat.post_notice(room.code, text, warrant.now)
    warrant.log(Act.NOTICE, room_code=room.code, detail=text)


@transaction.atomic
def delete_message(warrant: Warrant, message: ChatMessage) -> None:
    """The log gets its number only, since the log outlives chat."""
    conflicts.refuse(conflicts.over_message(warrant.moderator, message))
    if not ChatMessage.objects.select_for_update().filter(pk=message.pk, deleted_at=None):
        raise ActRefusedError(Obstacle.DONE)
    chat.delete_message(message, warrant.now)
    warrant.log(
        Act.DELETE_MESSAGE, message.player, room_code=message.room.code, detail=f"#{message.pk}"
    )


@transaction.atomic
def remove_player(warrant: Warrant, code: str, player: Player) -> None:
    """They can neither sit nor chat here again. In a running game a bot plays on for them."""
    with _moderating(warrant, code) as room:
        conflicts.refuse(conflicts.over_person(warrant.moderator, player))
        if room.removals.filter(player=player, by_moderator=True).exists():
            raise ActRefusedError(Obstacle.DONE)
        room.shut_out(player.pk, warrant.now, by_moderator=True)
        if not room.seats.filter(player=player).exists():
            room.note(Happening.EXPELLED, player.pk, warrant.now)
    api.unseat(code, player.pk, warrant.now, Happening.EXPELLED)
    warrant.log(Act.REMOVE, player, room_code=code, sanction=note_removal(warrant, player, code))


def set_lock(warrant: Warrant, code: str, *, locked: bool) -> None:
    with _moderating(warrant, code) as room:
        if room.locked == locked:
            raise ActRefusedError(Obstacle.DONE)
        room.locked = locked
        room.note(Happening.LOCKED if locked else Happening.UNLOCKED, None, warrant.now)
        warrant.log(Act.LOCK if locked else Act.UNLOCK, room_code=code)


@transaction.atomic
def close_room(warrant: Warrant, code: str) -> None:
    """A running game stops unrated, and counts as abandoned for nobody."""
    with _moderating(warrant, code):
        warrant.log(Act.CLOSE, room_code=code)
    api.close(code, Ending.MODERATED, warrant.now)


@contextmanager
def _moderating(warrant: Warrant, code: str) -> Iterator[Room]:
    with api.editing(code) as room:
        conflicts.refuse(conflicts.over_room(warrant.moderator, room))
        yield room
