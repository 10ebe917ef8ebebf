"""Saying something in a room."""

from datetime import datetime, timedelta
from typing import Final, NamedTuple

from django.db import transaction

from accounts.limits import Limit, LimitReachedError
from accounts.models import Player
from accounts.standing import Standing, standing_of
from accounts.text import plain_line
from games.rooms.api import editing
from games.rooms.models import LONGEST_TEXT, ChatMessage, Room
from games.rooms.snapshots import RoomSnapshot, Said, Spoken, current_room
from games.table.broadcast import announce
from games.table.problems import Problem, RoomError

KEPT_FOR: Final = timedelta(days=30)
LIMITS: Final = (Limit("chat-burst", most=6, seconds=10), Limit("chat", most=120, seconds=600))


class Voice(NamedTuple):
    """All that decides what someone may say in a room."""

    room: RoomSnapshot
    player_id: int
    guest: bool
    standing: Standing

    @property
    def silenced(self) -> Problem | None:
        """Why they may say nothing at all."""
        if self.standing.ban:
            return Problem.BANNED
        if self.standing.mute:
            return Problem.MUTED
        if self.player_id in self.room.expelled:
            return Problem.EXPELLED
        if self.player_id in self.room.removed:
            return Problem.SHUT_OUT
        if self.room.is_guarded and self.player_id not in self.room.visits:
            return Problem.NOT_LET_IN
        return Problem.LOCKED if self.room.locked else None

    @property
    def held_to_phrases(self) -> Problem | None:
        if self.guest and (self.room.policy.public or self.room.policy.strangers):
            return Problem.PHRASES_FOR_GUESTS
        game = self.room.game
        if game and game.rated and game.state.rules.teams and not game.ending:
            plays = game.seat_of(self.player_id) is not None
            return Problem.PHRASES_IN_HAND if plays and game.state.turn is not None else None
        return None


def say(
    code: str,
    player_id: int,
    now: datetime,
    *,
    phrase: str = "",
    text: str = "",
    known: RoomSnapshot | None = None,
) -> None:
    """Say a key of `phrases.SAYINGS`, or else free text.

    With a `known` snapshot, a message costs the same however many people are in the room.
    """
    text = "" if phrase else _checked(text)
    try:
        for limit in LIMITS:
            limit.spend(str(player_id))
    except LimitReachedError as reached:
        raise RoomError(Problem.CHAT_TOO_FAST, reached.seconds_left) from None
    speaker = Player.objects.filter(pk=player_id).values_list("name", "user").first()
    if speaker is None:
        raise RoomError(Problem.NAMELESS)
    (name, user_id), standing = speaker, standing_of(player_id, now)
    while (room := current_room(code, known)) and not room.closed:
        voice, game = Voice(room, player_id, user_id is None, standing), room.game
        if problem := voice.silenced or (voice.held_to_phrases if text else None):
            raise RoomError(problem)
        aside = game.id if game and not game.ending and game.seat_of(player_id) is None else None
        if _append(room, Said(0, player_id, name, phrase, text, aside, now)):
            return
        known = None
    raise RoomError(Problem.CLOSED)


@transaction.atomic
def _append(room: RoomSnapshot, said: Said) -> bool:
    """False if the room has changed since the message was judged."""
    assert said.at is not None
    revision = room.revision + 1
    if not Room.objects.filter(pk=room.id, revision=room.revision).update(revision=revision):
        return False
    message = ChatMessage.objects.create(
        room_id=room.id,
        player_id=said.player_id,
        phrase=said.phrase,
        text=said.text,
        aside_in_id=said.aside_in,
        sent_at=said.at,
    )
    announce(room.code, Spoken(said._replace(id=message.pk), revision))
    return True


def post_notice(code: str, text: str, now: datetime) -> None:
    """A moderator's word, for everyone in the room."""
    with editing(code) as room:
        room.messages.create(text=_checked(text), sent_at=now)


def delete_message(message: ChatMessage, now: datetime) -> None:
    """Take it off every screen. Moderators can read it for as long as chat is kept."""
    rows = ChatMessage.objects.filter(pk=message.pk, deleted_at=None)
    if message.room.closed_at:
        rows.update(deleted_at=now)
        return
    with editing(message.room.code):
        rows.update(deleted_at=now)


def _checked(text: str) -> str:
    line = plain_line(text)
    if not 0 < len(line) <= LONGEST_TEXT:
        raise RoomError(Problem.CHAT_TOO_LONG if line else Problem.CHAT_EMPTY)
    return line
