"""An exercise's socket. It speaks the language of a room's, so the table's scripts serve both."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Final

from autobahn.exception import Disconnected
from channels.db import DatabaseSyncToAsync
from django.utils import translation

from accounts.limits import LimitReachedError, network_of
from games.exercises.attempts import Attempt, Exercise, Mood, Words
from games.live.sockets.admission import admit_page
from games.live.sockets.advice import QUESTIONS, Advice, render_hint
from games.live.sockets.handshake import Handshake, read_handshake
from games.live.sockets.line import NOT_FOUND, OUTDATED, TableLine
from games.live.sockets.messages import MalformedError, Message, Throttle
from games.live.sockets.notices import Cause, Remark, Trouble, render_notice
from games.live.tasks import repeat, spawn
from games.play.pacing import BOT_SECONDS, HURRIED_BOT_SECONDS, paced
from games.rules import Reason, Refusal
from games.table.fragments import Region, region, render
from games.table.regions import table_regions

MOST_SOCKETS: Final = 2000
MOST_SOCKETS_PER_ADDRESS: Final = 100
_OFF_THE_TABLE: Final = ("score", "race", "standings", "sheet", "rules")

_open: Final[Counter[str | None]] = Counter()
_finder: Final = ThreadPoolExecutor(1, "exercises")


def regions_of(attempt: Attempt, objection: str = "", tries: int = 0) -> dict[str, Region]:
    """`tries` makes the same objection news again."""
    text, mood = Words(objection, Mood.OBJECTING) if objection else attempt.words
    unbroken = text.replace("-", "\N{NON-BREAKING HYPHEN}")  # As in A-2-3-4-5.
    coach = region("exercises/coach.html", mood=mood.value)
    return {
        **{n: part for n, part in table_regions(attempt.scene).items() if n not in _OFF_THE_TABLE},
        "coach": coach.filled(text=unbroken, trail=attempt.trail, tries=tries),
    }


class ExerciseConsumer(TableLine):
    """The page's `stage` is the trail of its attempt, so a new socket goes on where one ended."""

    attempt: Attempt | None = None
    replying: asyncio.Task[None] | None = None
    beating: asyncio.Task[None] | None = None

    def __init__(self, find: Callable[[str, int | None], Exercise | None]) -> None:
        super().__init__()
        self.find = find
        self.advice = Advice()
        self.throttle = Throttle(time.monotonic())
        self.shown: dict[str, Region] = {}
        self.objection, self.tries = "", 0

    async def connect(self) -> None:
        handshake = read_handshake(self.scope)
        if handshake is None or not _has_space(network := network_of(handshake.address)):
            await self.close()
            return
        self.language, self.network = handshake.language, network
        _open[network] += 1
        self.beating = spawn(repeat(self._beat_if_quiet, 1))
        await self._open()
        if handshake.is_outdated:
            await self._turn_away("rooms/outdated.html", self.language, OUTDATED)
            return
        take_up = DatabaseSyncToAsync(self._take_up, thread_sensitive=False, executor=_finder)
        try:
            self.attempt = await take_up(handshake, await admit_page(handshake))
        except LimitReachedError:
            with suppress(Disconnected):
                await self.close()
            return
        if self.attempt is None:
            await self._turn_away("exercises/gone.html", self.language, NOT_FOUND)
            return
        await self._send(self._frame())
        self.replying = spawn(self._reply())

    def _take_up(self, handshake: Handshake, player_id: int | None) -> Attempt | None:
        with translation.override(self.language):
            exercise = self.find(handshake.code, player_id)
            return Attempt(exercise, handshake.stage) if exercise else None

    def _leave(self) -> None:
        if self.replying:
            self.replying.cancel()
        if self.beating:
            self.beating.cancel()
            _open[self.network] -= 1
            if not _open[self.network]:
                del _open[self.network]

    async def _reply(self) -> None:
        assert self.attempt is not None
        while self.attempt.awaits_reply:
            seconds = BOT_SECONDS if self.attempt.view.cards else HURRIED_BOT_SECONDS
            await asyncio.sleep(paced(seconds).total_seconds())
            self.attempt.reply()
            await self._send(self._frame())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.attempt is None:  # It is being turned away.
            return
        await self._take(text_data)
        if self.replying and self.replying.done():
            self.replying = spawn(self._reply())

    async def _handle(self, message: Message) -> None:
        assert self.attempt is not None
        with translation.override(self.language):
            answer = self._answer(self.attempt, message)
        await self._send(answer)

    async def _refuse(self, cause: Cause) -> None:
        await self._send(self._refusal(cause))

    def _answer(self, attempt: Attempt, message: Message) -> str:
        if message.action == "hint":
            return self._hint(attempt)
        if message.action in QUESTIONS:
            self.advice.note(message)
            return self._frame()
        if message.action not in ("play", "pass"):
            raise MalformedError("action")
        if message.number("seq") != attempt.scene.seq or attempt.is_over:
            # A tap that is sent again may have been made the first time.
            return "" if message.fields.get("again") else self._refusal(Trouble.STALE)
        hindrance = attempt.move(message.cards() if message.action == "play" else None)
        self.throttle.settle(legal_move=not hindrance)
        if isinstance(hindrance, Refusal):
            return self._refusal(hindrance)
        self.objection, self.tries = hindrance, self.tries + bool(hindrance)
        return self._frame()

    def _hint(self, attempt: Attempt) -> str:
        view = attempt.view
        if attempt.is_over or not view.my_turn:
            return self._refusal(Refusal(reason=Reason.NOT_YOUR_TURN, turn=view.turn))
        self.throttle.settle(legal_move=False)
        cards = attempt.exercise.hint(view)
        remark = "" if cards else render_notice(Remark.PASS_NOW, self.language)
        return render_hint(cards, attempt.scene.seq) + remark

    def _refusal(self, cause: Cause) -> str:
        return self._frame() + render_notice(cause, self.language)

    def _frame(self) -> str:
        """The regions that differ from what was sent last."""
        assert self.attempt is not None
        with translation.override(self.language):
            regions = regions_of(self.attempt, self.objection, self.tries)
        regions |= self.advice.regions(self.attempt.scene)
        fresh = [part for name, part in regions.items() if self.shown.get(name) != part]
        self.shown = regions
        return "".join(render(part, self.language) for part in fresh)


def _has_space(network: str | None) -> bool:
    crowded = network is not None and _open[network] >= MOST_SOCKETS_PER_ADDRESS
    return _open.total() < MOST_SOCKETS and not crowded
