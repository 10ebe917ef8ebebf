"""One browser's socket to a room. Nothing that matters lives here, or dies with it."""

import asyncio
import secrets
import time
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, Final, cast

from django.urls import path
from django.utils import timezone

from accounts.limits import network_of
from games.chat import audience
from games.invitations.notices import Notice
from games.live import presence
from games.live.clock import clock
from games.live.cluster.healing import heal
from games.live.cluster.news import publish_game, session_digest
from games.live.database import in_database, in_transaction
from games.live.hub import Feed, hub
from games.live.metrics import MOVE_SECONDS
from games.live.sockets import actions
from games.live.sockets.admission import (
    REFUSED,
    NoSuchRoomError,
    Viewer,
    admit,
    has_space,
    load_viewer,
)
from games.live.sockets.advice import QUESTIONS, Advice
from games.live.sockets.conversation import Conversation, render_result
from games.live.sockets.display import Display
from games.live.sockets.handshake import read_handshake
from games.live.sockets.line import HEARTBEAT, NOT_FOUND, OUTDATED, TableLine
from games.live.sockets.messages import MalformedError, Message, Throttle
from games.live.sockets.notices import Cause, Trouble, render_notice
from games.live.tasks import log_failure, spawn
from games.lobby.calls import Call, news_of
from games.play.log import DamagedError
from games.rooms.models import Happening
from games.rooms.screens import Screen, scene_for, screen_for
from games.rules import Reason, Refusal
from games.table.fragments import Region, render
from games.table.problems import Problem, RoomError

PEOPLE_QUESTIONS: Final = frozenset({"show-people", "hide-people"})


class RoomConsumer(TableLine):
    """Anyone with the code may watch; acting takes a live session with a seat."""

    viewer: Viewer | None = None
    watches_from: str | None = None
    session_key: str | None = None
    session_digest = ""
    feed: Feed | None = None
    screen: Screen | None = None
    called: Region | None = None
    announcing: asyncio.Task[None] | None = None

    @property
    def player_id(self) -> int | None:
        return self.viewer.player_id if self.viewer else None

    @property
    def invitation(self) -> Notice | None:
        return self.viewer.invitation if self.viewer else None

    @property
    def may_be_called(self) -> bool:
        """They watch or practise here, and may have a seat at a table that would not wait."""
        room = self.feed.room if self.feed and self.viewer else None
        return room is not None and not (room.policy.stand_ins and room.sitter(self.player_id))

    @property
    def is_in_play(self) -> bool:
        game = self.feed.room.game if self.feed else None
        return game is not None and not game.ending and game.seat_of(self.player_id) is not None

    def _leave(self) -> None:
        if self.feed:
            hub.leave(self.feed, self)

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        if handshake and handshake.is_outdated:
            await self._turn_away("rooms/outdated.html", handshake.language, OUTDATED)
            return
        try:
            room, self.viewer = await admit(handshake, self._reassure) if handshake else REFUSED
        except NoSuchRoomError:
            assert handshake is not None
            await self._turn_away("rooms/gone.html", handshake.language, NOT_FOUND)
            return
        if handshake is None or room is None:
            await self.close()
            return
        player_id, network = self.player_id, network_of(handshake.address)
        self.token = secrets.token_hex(16)
        self.session_key = handshake.session_key
        self.session_digest = session_digest(self.session_key or "")
        self.came_seated = room.sitter(player_id) is not None
        self.watches_from = None if room.sitter(player_id) else network
        self.language = handshake.language
        self.display = Display(handshake)
        self.advice = Advice()
        self.conversation = Conversation(handshake.language, self.token)
        self.throttle = Throttle(time.monotonic())
        self.sent_at = 0.0
        if not has_space(room, player_id, network):
            await self.close()
            return
        await self._open()
        feed = self.feed = hub.join(room, self)
        if announcing := self._announce_if_overlooked():
            await asyncio.wait([announcing])
        await self.push()
        await heal([room.code])  # It may have changed since it was read.
        me = feed.room.sitter(player_id)
        if me and me.player_id and not (me.online and me.connected):
            come = presence.connect if me.online else presence.arrive
            with suppress(RoomError):
                await in_database(come, room.code, me.player_id, timezone.now())

    def _announce_if_overlooked(self) -> asyncio.Task[None] | None:
        """A room that is not public is told who has it open without a seat."""
        room = self.feed.room if self.feed else None
        busy = self.announcing is not None and not self.announcing.done()
        if room is None or busy or not room.overlooks(self.token, self.player_id):
            return None
        got_up = self.came_seated and room.last_line(self.player_id) == Happening.LEFT
        if got_up or room.leads_on(self.player_id) or room.leads_back(self.player_id):
            return None  # Their page is about to go elsewhere.
        noted = in_database(audience.watch, room.code, self.token, self.player_id, timezone.now())

        async def show() -> None:
            await noted
            await heal([room.code])

        self.announcing = spawn(show())
        return self.announcing

    async def _reassure(self) -> None:
        await self._open()
        await self._send(HEARTBEAT)

    async def disconnect(self, code: int) -> None:
        if feed := self.feed:
            self.feed = None
            hub.leave(feed, self)
            await self._depart(feed)
            if self.announcing:
                await in_database(audience.stop_watching, feed.room.code, self.token)

    async def _depart(self, feed: Feed) -> None:
        player_id, self.viewer = self.player_id, None
        if player_id is None or not feed.room.sitter(player_id):
            return
        if not feed.holds(player_id):
            await in_database(presence.depart, feed.room.code, player_id, timezone.now())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.feed:  # Otherwise it is being turned away.
            await self._take(text_data)

    async def _recover(self, error: Exception) -> None:
        if isinstance(error, DamagedError):
            assert self.feed is not None
            await self.feed.reload()  # Reading a damaged room closes it.
        else:
            log_failure("An action", error)
            await self._refuse(Trouble.SERVER)

    async def _handle(self, message: Message) -> None:
        if message.action in QUESTIONS:
            await self._answer(message)
            return
        if message.action in PEOPLE_QUESTIONS:
            self.conversation.lists_people = message.action == "show-people"
            await self.push()
            return
        if message.action not in actions.ACTIONS:
            raise MalformedError("action")
        refused = await (self._say(message) if message.action == "say" else self._act(message))
        if refused is Trouble.SESSION_ENDED:
            await self.end_session()
        elif message.action == "say":
            await self._send(render_result(refused, self.language))
        elif refused:
            await self._refuse(refused)

    async def _say(self, message: Message) -> Cause | None:
        assert self.feed is not None
        async with nullcontext() if self.feed.room.sitter(self.player_id) else self.feed.floor:
            refused = await self._act(message)
        await self.push()  # In a crowd, their own words would otherwise wait for their turn.
        return refused

    async def _act(self, message: Message) -> Cause | None:
        if self.feed is None or self.viewer is None or self.session_key is None:
            return Problem.NAMELESS if message.action == "say" else Problem.NOT_SEATED
        if self.viewer.standing.ban and message.action != "acknowledge":
            return Problem.BANNED
        if not self.feed.room.is_open_to(self.player_id):
            return Problem.NOT_SEATED
        room, player_id, began = self.feed.room, self.viewer.player_id, time.monotonic()
        perform = partial(actions.perform, room, self.session_key, player_id, message)
        if room.game and message.action in actions.GAME_ACTIONS:
            result = await in_transaction(room.game.id, perform)
        else:
            result = await in_database(perform)
        if result.game:
            clock.follow(room.code, result.game)
            await publish_game(room.code, result.game)
        moved = result.game and room.game and result.game.seq > room.game.seq
        if legal_move := bool(moved and not result.refused):
            MOVE_SECONDS.observe(time.monotonic() - began)
        self.throttle.settle(legal_move=legal_move)
        return result.refused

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
        if room.policy.same_cards:
            await self._refuse(Problem.NO_HINTS)
        elif scene.view.my_turn:
            contest = room.game.rated or room.policy.summons
            await self._send(self.advice.hint(scene, self.language, contest=contest))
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
        await self.push()

    async def reload_viewer(self) -> None:
        if self.viewer:
            viewer = await in_database(load_viewer, self.viewer.player_id, timezone.now())
            self.viewer = self.viewer and viewer  # The session may have ended meanwhile.
            await self.push()

    async def push(self) -> None:
        if self.feed and not self.feed.room.is_open_to(self.player_id):
            await self._turn_away("rooms/gone.html", self.language, NOT_FOUND)
            return
        self._announce_if_overlooked()  # A seat or a session may have been lost.
        await self._send(self._frame())

    async def call(self, call: Call | None) -> None:
        if (news := news_of(call)) != self.called:
            self.called = news
            await self._send(render(news, self.language))

    async def beat(self) -> None:
        """Keep the line audibly alive, so that the browser notices when it is not."""
        if self.viewer and self.viewer.is_outdated():
            await self.reload_viewer()
        await self._beat_if_quiet()

    def _frame(self) -> str:
        if self.feed is None:
            return ""
        room = self.feed.room
        if not room.is_open_to(self.player_id):
            return ""
        screen = self.screen = screen_for(room, self.player_id, self.screen)
        table = self.display.frame(room, screen, self.advice.regions(screen.scene))
        return table + self.conversation.frame(room, self.viewer)


# Channels reuses Django's `path`, whose stubs know only views.
socket_routes: list[Any] = [path("ws/r/<str:code>/", cast("Any", RoomConsumer.as_asgi()))]
