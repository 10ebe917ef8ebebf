"""Actions that change a room or its game. They run on the database thread."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from django.utils import timezone

from accounts.models import Sanction
from accounts.players import session_is_live
from games.chat import audience
from games.chat import messages as chat
from games.chat.phrases import SAYINGS
from games.conduct.blocks import Distance, keep_distance
from games.live import presence
from games.live.sockets.messages import MalformedError, Message
from games.live.sockets.notices import Cause, Trouble, Wait
from games.play.lifecycle import deal_next_hand
from games.play.models import Mover
from games.play.moves import record_move, was_made
from games.play.snapshots import GameSnapshot, lock_game
from games.rooms import api
from games.rooms.codes import read_code
from games.rooms.snapshots import RoomSnapshot
from games.rules import Action, Move, Phase
from games.rules.ruleset import MOST_SEATS
from games.table.broadcast import announce_player
from games.table.problems import Problem, RoomError


@dataclass(frozen=True, slots=True)
class Result:
    game: GameSnapshot | None = None
    """To be shown at once. Changes to the room announce themselves."""
    refused: Cause | None = None


def _say(room: RoomSnapshot, player_id: int, sent: Message, now: datetime) -> None:
    phrase = sent.text("phrase")
    if phrase and phrase not in SAYINGS:
        raise MalformedError("phrase")
    chat.say(room.code, player_id, now, phrase=phrase, text=sent.text("text"), known=room)


def _avoid(_code: str, player_id: int, sent: Message, _now: datetime) -> None:
    if sent.text("distance") not in tuple(Distance):
        raise MalformedError("distance")
    keep_distance(player_id, sent.player(), Distance(sent.text("distance")))


def _welcome(code: str, host_id: int, sent: Message, now: datetime) -> None:
    audience.set_welcome(code, host_id, sent.player(), now, welcome=_switch(sent))


def _open(code: str, host_id: int, sent: Message, now: datetime) -> None:
    api.set_open(code, host_id, now, to_strangers=_switch(sent))


def _switch(sent: Message) -> bool:
    if not isinstance(value := sent.fields.get("value"), bool):
        raise MalformedError("value")
    return value


def _acknowledge(_code: str, player_id: int, sent: Message, now: datetime) -> None:
    unseen = Sanction.objects.filter(player=player_id, pk=sent.number("sanction"), seen_at=None)
    unseen.update(seen_at=now)
    announce_player(player_id)


def _start(code: str, player_id: int, sent: Message, now: datetime) -> None:
    api.start(code, player_id, now, size=sent.number("seats") if "seats" in sent.fields else 0)


def _place(code: str, host_id: int, sent: Message, now: datetime) -> None:
    api.place(code, host_id, sent.player(), _seat(sent) if "seat" in sent.fields else None, now)


def _seat(sent: Message) -> int:
    return sent.number("seat", MOST_SEATS)


def _table(sent: Message) -> str:
    if (code := read_code(sent.text("table"))) is None:
        raise MalformedError("table")
    return code


_RoomAction = Callable[[str, int, Message, datetime], None]
_ROOM_ACTIONS: Final[dict[str, _RoomAction]] = {
    "avoid": _avoid,
    "welcome": _welcome,
    "acknowledge": _acknowledge,
    "start": _start,
    "open": _open,
    "place": _place,
    "lot": lambda code, who, _, now: api.draw_seats(code, who, now, random.SystemRandom()),
    "split": lambda code, who, _, now: api.split(code, who, now),
    "unite": lambda code, who, sent, now: api.unite(code, who, _table(sent), now),
    "pause": lambda code, who, sent, now: api.set_pause(code, who, now, paused=_switch(sent)),
    "relax": lambda code, who, _, now: api.relax(code, who, now),
    "sit-out": lambda code, who, _, now: api.sit_out_hand(code, who, now),
    "rematch": lambda code, who, _, now: api.ask_rematch(code, who, now),
    "reopen": lambda code, who, _, now: api.reopen(code, who, now),
    "return": lambda code, who, _, now: presence.take_over(code, who, now),
    "stand-in": lambda code, who, sent, now: api.hand_to_bot(code, who, sent.number("seq"), now),
    "sit": lambda code, who, sent, now: api.change_seat(code, who, _seat(sent), now),
    "add-bot": lambda code, who, sent, now: api.add_bot(code, who, _seat(sent), now),
    "remove": lambda code, who, sent, now: api.remove(code, who, sent.player(), now),
    "remove-bot": lambda code, who, sent, now: api.remove_bot(code, who, _seat(sent), now),
    "seed": lambda code, who, sent, _: api.add_seed(
        code, who, sent.text("commitment"), sent.text("seed")
    ),
    "set": lambda code, who, sent, now: api.change_setting(
        code, who, sent.text("setting"), sent.fields.get("value"), now
    ),
}
GAME_ACTIONS: Final = frozenset({"play", "pass", "give", "next-hand"})
_FOR_ONE_DEAL: Final = frozenset(
    {"start", "open", "reopen", "sit", "add-bot", "remove", "remove-bot", "set", "place", "lot"}
)
ACTIONS: Final = GAME_ACTIONS | {"say", *_ROOM_ACTIONS}


def perform(room: RoomSnapshot, session_key: str, player_id: int, message: Message) -> Result:
    """The session says who acts and from which seat; nothing in the message can."""
    if not session_is_live(session_key):
        return Result(refused=Trouble.SESSION_ENDED)
    try:
        if message.action in GAME_ACTIONS:
            return _in_game(room, player_id, message)
        if message.action == "say":
            _say(room, player_id, message, timezone.now())
        elif problem := _lateness(room, message):
            return Result(refused=problem)
        else:
            _ROOM_ACTIONS[message.action](room.code, player_id, message, timezone.now())
    except RoomError as error:
        return Result(refused=Wait(error.problem, error.wait) if error.wait else error.problem)
    except MalformedError:
        return Result(refused=Trouble.MALFORMED)
    return Result()


def _lateness(room: RoomSnapshot, message: Message) -> Problem | None:
    """A tap names the game that it was made in, or the commitment of the one that was to come."""
    game, action = room.game, message.action
    if (
        action in ("stand-in", "pause")
        and game
        and message.text("game") not in ("", game.public_id)
    ):
        return Problem.MOVED_ON
    if message.text("next") in ("", room.commitment):
        return None
    if game and not game.ending:
        return Problem.UNDER_WAY if action in _FOR_ONE_DEAL else None
    return Problem.MOVED_ON if action in _FOR_ONE_DEAL or action == "rematch" else None


def _in_game(room: RoomSnapshot, player_id: int, message: Message) -> Result:
    seq, cards = message.number("seq"), message.cards()
    game = room.game
    # A browser that was away for a whole rematch may hold a move for the game before.
    if game is None or message.text("game") not in ("", game.public_id):
        return Result(refused=Trouble.STALE)
    seat = game.seat_of(player_id)
    if seat is None:
        return Result(refused=Problem.NOT_SEATED)
    if message.action == "next-hand":
        if not game.is_alone(player_id):
            return Result(refused=Trouble.NOT_ALONE)
        game = lock_game(game.id)
        if game.paused:
            return Result(game, Problem.PAUSED)
        if (game.seq, game.state.phase) != (seq, Phase.BETWEEN):
            return Result(game, Trouble.DEALT)
        return Result(deal_next_hand(game.id, seq, timezone.now()))
    action = Action(message.action)
    if action is Action.PLAY and game.state.phase is Phase.EXCHANGE:
        action = Action.GIVE
    move = Move(seat, action, () if action is Action.PASS else cards)
    outcome = record_move(
        game.id, seq, move, by=Mover.PLAYER, now=timezone.now(), player_id=player_id
    )
    if outcome.stale and message.fields.get("again") and was_made(game.id, seq, move):
        return Result(outcome.game)  # Only its answer was lost with the line.
    stale = Problem.PAUSED if outcome.game.paused else Trouble.STALE
    return Result(outcome.game, stale if outcome.stale else outcome.refusal)
