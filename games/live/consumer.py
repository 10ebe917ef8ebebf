"""One browser's socket to a room. Nothing that matters lives here, or dies with it."""

import logging
import time
from contextlib import suppress
from typing import Any, Final

from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.utils import timezone

from accounts.limits import LimitReachedError
from accounts.players import player_in_session
from games.live import actions, clock
from games.live.advice import QUESTIONS, Advice
from games.live.database import in_database
from games.live.display import Display
from games.live.handshake import Handshake, read_handshake
from games.live.hub import Feed, hub
from games.live.messages import MalformedError, Message, read_message
from games.live.notices import Cause, Trouble, render_notice
from games.live.throttle import Throttle
from games.rooms import presence
from games.rooms.finding import find_room
from games.rooms.problems import Problem, RoomError
from games.rooms.screens import scene_for, screen_for
from games.rooms.snapshots import RoomSnapshot
from games.rules import Reason, Refusal

logger = logging.getLogger(__name__)

HEARTBEAT: Final = "<!---->"
QUIET_SECONDS: Final = 1.5
MOST_SOCKETS_PER_PLAYER: Final = 12
MOST_SOCKETS_PER_ROOM: Final = 500


def _admit(handshake: Handshake) -> tuple[RoomSnapshot | None, int | None]:
    try:
        room = find_room(handshake.code, handshake.address)
    except LimitReachedError:
        return None, None
    player = player_in_session(handshake.session_key) if handshake.session_key else None
    return room, player.pk if player else None


class RoomConsumer(AsyncWebsocketConsumer):
    """Anyone with the code may watch; acting takes a live session with a seat."""

    player_id: int | None = None
    session_key: str | None = None
    feed: Feed | None = None

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would hop to a thread before each message, to close connections that this
        # consumer never opens.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        room, player_id = await in_database(_admit, handshake) if handshake else (None, None)
        if handshake is None or room is None:
            await self.close()
            return
        self.player_id, self.session_key = player_id, handshake.session_key
        self.language = handshake.language
        self.display = Display(handshake)
        self.advice = Advice()
        self.throttle = Throttle(time.monotonic())
        self.sent_at = self.warned_at = 0.0
        if not self._has_space(room):
            await self.close()
            return
        await self.accept()
        self.feed = hub.join(room, self)
        await self.push()
        if player_id is not None and room.sitter(player_id):
            with suppress(RoomError):
                await in_database(presence.arrive, room.code, player_id, timezone.now())
        else:
            await hub.reload(room.code)  # It may have changed since it was read.

    def _has_space(self, room: RoomSnapshot) -> bool:
        """A crowd of spectators never keeps a player out."""
        sockets = hub.sockets_in(room.code)
        mine = sum(socket.player_id == self.player_id for socket in sockets)
        if self.player_id is not None and mine >= MOST_SOCKETS_PER_PLAYER:
            return False
        return room.sitter(self.player_id) is not None or len(sockets) < MOST_SOCKETS_PER_ROOM

    async def disconnect(self, code: int) -> None:
        if feed := self.feed:
            self.feed = None
            hub.leave(feed, self)
            await self._depart(feed)

    async def _depart(self, feed: Feed) -> None:
        player_id, self.player_id = self.player_id, None
        if player_id is None or not feed.room.sitter(player_id):
            return
        if all(socket.player_id != player_id for socket in feed.sockets):
            await in_database(presence.depart, feed.room.code, player_id, timezone.now())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        now = time.monotonic()
        if not self.throttle.allow(now):
            if now - self.warned_at > 1:
                self.warned_at = now
                await self._send(render_notice(Trouble.TOO_FAST, self.language))
            return
        try:
            await self._handle(read_message(text_data))
        except MalformedError:
            await self._refuse(Trouble.MALFORMED)
        except Exception:
            logger.exception("An action failed")
            await self._refuse(Trouble.SERVER)

    async def _handle(self, message: Message) -> None:
        if message.action in QUESTIONS:
            await self._answer(message)
            return
        if message.action not in actions.ACTIONS:
            raise MalformedError("action")
        if self.feed is None or self.player_id is None or self.session_key is None:
            await self._refuse(Problem.NOT_SEATED)
            return
        room = self.feed.room
        result = await in_database(actions.perform, room, self.session_key, self.player_id, message)
        if result.game:
            clock.expect(result.game.deadline)
            await hub.publish_game(room.code, result.game)
        if result.refused is Trouble.SESSION_ENDED:
            await self.end_session()
        elif result.refused:
            await self._refuse(result.refused)
        elif result.game and room.game and result.game.seq > room.game.seq:
            self.throttle.refund()

    async def _answer(self, question: Message) -> None:
        if question.action != "hint":
            self.advice.note(question)
            await self.push()
            return
        room = self.feed.room if self.feed else None
        if room is None or room.game is None or room.game.seat_of(self.player_id) is None:
            await self._refuse(Problem.NOT_SEATED)
            return
        scene = scene_for(room, room.game, self.player_id)
        if scene.view.my_turn:
            await self._send(self.advice.hint(scene, self.language, rated=room.game.rated))
        else:
            await self._refuse(Refusal(reason=Reason.NOT_YOUR_TURN, turn=scene.view.turn))

    async def _refuse(self, cause: Cause) -> None:
        """Give the reason, with a whole snapshot in case the browser had a wrong picture."""
        self.display.forget()
        await self._send(self._frame() + render_notice(cause, self.language))

    async def end_session(self) -> None:
        """From here on this socket is a spectator's."""
        self.session_key = None
        if self.feed:
            await self._depart(self.feed)
        await self._refuse(Trouble.SESSION_ENDED)

    async def push(self) -> None:
        await self._send(self._frame())

    async def beat(self) -> None:
        """Keep the line audibly alive, so that the browser notices when it is not."""
        if time.monotonic() - self.sent_at >= QUIET_SECONDS:
            await self._send(HEARTBEAT)

    def _frame(self) -> str:
        if self.feed is None:
            return ""
        room = self.feed.room
        screen = screen_for(room, self.player_id)
        return self.display.frame(room, screen, self.advice.regions(screen.scene))

    async def _send(self, html: str) -> None:
        if html:
            self.sent_at = time.monotonic()
            # Daphne raises while a socket is closing, and the caller has others to send to.
            with suppress(Disconnected):
                await self.send(text_data=html)
