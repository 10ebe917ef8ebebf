"""Actions that change a room or its game. They run on the database thread."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from django.utils import timezone

from accounts.handles import player_id_of
from accounts.models import Sanction
from accounts.players import session_is_live
from games.chat import audience
from games.chat import messages as chat
from games.chat.phrases import SAYINGS
from games.conduct.blocks import Distance, keep_distance
from games.live import presence
from games.live.sockets.messages import MalformedError, Message
from games.live.sockets.notices import Cause, Trouble
from games.play.lifecycle import deal_next_hand
from games.play.models import Mover
from games.play.moves import record_move
from games.play.snapshots import GameSnapshot
from games.rooms import api
from games.rooms.snapshots import RoomSnapshot
from games.rules import Action, Move, Phase
from games.table.broadcast import announce_player
from games.table.problems import Problem, RoomError


@dataclass(frozen=True, slots=True)
class Result:
    game: GameSnapshot | None = None
    """To be shown at once. Changes to the room announce themselves."""
    refused: Cause | None = None


def _say(code: str, player_id: int, sent: Message, now: datetime) -> None:
    phrase = sent.text("phrase")
    if phrase and phrase not in SAYINGS:
        raise MalformedError("phrase")
    chat.say(code, player_id, now, phrase=phrase, text=sent.text("text"))


def _avoid(_code: str, player_id: int, sent: Message, _now: datetime) -> None:
    other, distance = player_id_of(sent.text("player")), sent.text("distance")
    if other is None or distance not in tuple(Distance):
        raise MalformedError("player")
    keep_distance(player_id, other, Distance(distance))


def _welcome(code: str, host_id: int, sent: Message, now: datetime) -> None:
    other, welcome = player_id_of(sent.text("player")), sent.fields.get("value")
    if other is None or not isinstance(welcome, bool):
        raise MalformedError("player")
    audience.set_welcome(code, host_id, other, now, welcome=welcome)


def _acknowledge(_code: str, player_id: int, sent: Message, now: datetime) -> None:
    unseen = Sanction.objects.filter(player=player_id, pk=sent.number("sanction"), seen_at=None)
    unseen.update(seen_at=now)
    announce_player(player_id)


_RoomAction = Callable[[str, int, Message, datetime], None]
_ROOM_ACTIONS: Final[dict[str, _RoomAction]] = {
    "say": _say,
    "avoid": _avoid,
    "welcome": _welcome,
    "acknowledge": _acknowledge,
    "start": lambda code, who, _, now: api.start(code, who, now),
    "rematch": lambda code, who, _, now: api.ask_rematch(code, who, now),
    "reopen": lambda code, who, _, now: api.reopen(code, who, now),
    "return": lambda code, who, _, now: presence.arrive(code, who, now),
    "sit": lambda code, who, sent, now: api.change_seat(code, who, sent.number("seat", 4), now),
    "add-bot": lambda code, who, sent, now: api.add_bot(code, who, sent.number("seat", 4), now),
    "remove": lambda code, who, sent, now: api.remove(code, who, sent.number("seat", 4), now),
    "seed": lambda code, who, sent, _: api.add_seed(
        code, who, sent.text("commitment"), sent.text("seed")
    ),
    "set": lambda code, who, sent, now: api.change_setting(
        code, who, sent.text("setting"), sent.fields.get("value"), now
    ),
}
GAME_ACTIONS: Final = frozenset({"play", "pass", "give", "next-hand"})
ACTIONS: Final = GAME_ACTIONS | _ROOM_ACTIONS.keys()


def perform(room: RoomSnapshot, session_key: str, player_id: int, message: Message) -> Result:
    """The session says who acts and from which seat; nothing in the message can."""
    if not session_is_live(session_key):
        return Result(refused=Trouble.SESSION_ENDED)
    try:
        if message.action in GAME_ACTIONS:
            return _in_game(room, player_id, message)
        _ROOM_ACTIONS[message.action](room.code, player_id, message, timezone.now())
    except RoomError as error:
        return Result(refused=error.problem)
    except MalformedError:
        return Result(refused=Trouble.MALFORMED)
    return Result()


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
        return Result(deal_next_hand(game.id, seq, timezone.now()))
    action = Action(message.action)
    if action is Action.PLAY and game.state.phase is Phase.EXCHANGE:
        action = Action.GIVE
    move = Move(seat, action, () if action is Action.PASS else cards)
    outcome = record_move(
        game.id, seq, move, by=Mover.PLAYER, now=timezone.now(), player_id=player_id
    )
    return Result(outcome.game, Trouble.STALE if outcome.stale else outcome.refusal)
