"""The loop that serves deadlines, which are rows: turns, bots' moves, deals and starts."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Final

from django.db import Error
from django.utils import timezone

from games.live.database import in_database
from games.live.hub import hub
from games.live.thinking import pool
from games.play.bot_turns import move_for_bot, search_for
from games.play.deadlines import renew_clocks, serve_deadline
from games.play.snapshots import GameSnapshot
from games.rooms import cleaning, presence
from games.rooms.finishing import finish
from games.rooms.models import Room
from games.rooms.problems import RoomError
from games.rooms.starting import start_if_due
from games.rooms.sweeping import sweep
from games.rules import Move

logger = logging.getLogger(__name__)

POLL: Final = timedelta(seconds=1)
"""The longest sleep, so that a deadline written by another process is found."""
RETRY: Final = timedelta(seconds=5)
SWEEP_SECONDS: Final = 15
_BATCH: Final = 50

_Due = tuple[datetime, str, int | None]
"""When, the room's code, and the game's id; without a game it is the room's start."""


class _Clock:
    def __init__(self) -> None:
        self.loop = asyncio.get_event_loop()
        self.alarm = asyncio.Event()
        self.sleeps_until: datetime | None = None
        self.failing: dict[str, datetime] = {}
        self.searches: dict[str, asyncio.Task[None]] = {}
        self.tasks = [
            self.loop.create_task(work)
            for work in (
                self._serve_for_ever(),
                _repeat(_beat, 1),
                _repeat(hub.heal, 2),
                _repeat(_sweep, SWEEP_SECONDS),
                _repeat(lambda: in_database(cleaning.clean, timezone.now()), cleaning.SECONDS),
            )
        ]

    async def _serve_for_ever(self) -> None:
        after_outage = True
        while True:
            self.alarm.clear()
            self.sleeps_until = None
            try:
                if after_outage:
                    await in_database(renew_clocks, timezone.now())
                    after_outage = False
                self.sleeps_until = await self._serve_due()
            except Exception:
                logger.exception("The clock cannot serve deadlines")
                after_outage = True
                await asyncio.sleep(POLL.total_seconds())
                continue
            with suppress(TimeoutError):
                async with asyncio.timeout((self.sleeps_until - timezone.now()).total_seconds()):
                    await self.alarm.wait()

    async def _serve_due(self) -> datetime:
        """Serve what is due, and say when to look again."""
        now = timezone.now()
        self.failing = {code: until for code, until in self.failing.items() if until > now}
        soon = await in_database(_upcoming, now + POLL, [*self.failing, *self.searches])
        look_again = now if len(soon) >= _BATCH else now + POLL
        for due_at, code, game_id in soon:
            if due_at > timezone.now():
                return min(look_again, due_at) if len(soon) < _BATCH else due_at
            if following := await self._serve(code, game_id):
                look_again = min(look_again, following)
        return look_again

    async def _serve(self, code: str, game_id: int | None) -> datetime | None:
        try:
            if game_id is None:
                with suppress(RoomError):
                    await in_database(lambda: start_if_due(code, timezone.now()))
                return None
            game = await in_database(
                lambda: serve_deadline(game_id, timezone.now(), finish, may_search=True)
            )
        except Error:
            raise
        except Exception:
            # One broken table must neither stop nor crowd out the others.
            logger.exception("Room %s cannot go on", code)
            self.failing[code] = timezone.now() + RETRY
            return None
        await hub.publish_game(code, game)
        if game.deadline and game.deadline <= timezone.now() and (search := search_for(game)):
            self.searches[code] = self.loop.create_task(self._search(code, game, search))
            return None
        return game.deadline

    async def _search(self, code: str, game: GameSnapshot, search: Callable[[], Move]) -> None:
        """If the pool is busy or late, the seat gets a move that takes no search."""
        try:
            found = await pool.run(search)
            moved = await in_database(lambda: move_for_bot(game, timezone.now(), finish, found))
            await hub.publish_game(code, moved)
        except Exception:
            logger.exception("Room %s cannot go on", code)
            self.failing[code] = timezone.now() + RETRY
        else:
            expect(moved.deadline)
        finally:
            del self.searches[code]


def _upcoming(until: datetime, skipped: list[str]) -> list[_Due]:
    rooms = Room.objects.exclude(code__in=skipped)
    games = rooms.filter(game__deadline__lte=until).order_by("game__deadline")
    starts = rooms.filter(starts_at__lte=until).order_by("starts_at")
    deadlines = games.values_list("game__deadline", "code", "game")[:_BATCH]
    due: list[_Due] = [
        *((at, code, game_id) for at, code, game_id in deadlines if at),
        *((at, code, None) for at, code in starts.values_list("starts_at", "code")[:_BATCH] if at),
    ]
    return sorted(due, key=lambda row: row[0])


async def _repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except Exception:
            logger.exception("A periodic task failed")


async def _beat() -> None:
    for _, socket in hub.sockets():
        await socket.beat()


async def _sweep() -> None:
    connected = [(code, socket.player_id) for code, socket in hub.sockets() if socket.player_id]
    await in_database(presence.confirm, connected, timezone.now())
    await in_database(sweep, timezone.now())


_running: list[_Clock] = []


def start() -> None:
    """Start this process's clock, on the server's event loop."""
    if not _running:
        _running.append(_Clock())


def is_running() -> bool:
    return any(not any(task.done() for task in clock.tasks) for clock in _running)


def wake() -> None:
    """Look for new deadlines now. May be called from any thread."""
    for clock in _running:
        clock.loop.call_soon_threadsafe(clock.alarm.set)


def expect(deadline: datetime | None) -> None:
    """A move has set this deadline; the clock is woken only if it would sleep past it."""
    for clock in _running:
        if deadline and (clock.sleeps_until is None or deadline < clock.sleeps_until):
            clock.alarm.set()
