"""Serves deadlines, which are rows: turns, bots' moves, deals and starts.

The server that writes a deadline sets a timer for it. Every server also looks for deadlines that
are overdue, since their writer may have died. Each is judged again under its lock.
"""

import asyncio
from collections.abc import Awaitable
from datetime import datetime, timedelta
from typing import Final, NamedTuple

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from games.live.cluster import outages
from games.live.cluster.news import publish_game
from games.live.database import in_database, in_transaction
from games.live.tasks import log_failure, spawn
from games.live.thinking import pool
from games.play.deadlines import (
    move_for_bot,
    search_for,
    serve_deadline,
    think_together,
    thinks_with_others,
)
from games.play.log import DamagedError
from games.play.snapshots import GameSnapshot
from games.rooms.api import start_if_due
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.rules import Move

POLL: Final = timedelta(seconds=1)
RETRY: Final = timedelta(seconds=2)
_LOOK_AGAIN: Final = timedelta(seconds=outages.BEAT_SECONDS / 2)
_MOST_POLLED: Final = 500
_GATHER_SECONDS: Final = 0.002
"""Timers for one moment ring within this time."""

_Due = tuple[str, datetime | None, int | None]
"""A room's code, when, and its game's id; without a game it is the room's start."""


class _Expected(NamedTuple):
    at: datetime
    loop_time: float
    game_id: int | None
    bots: GameSnapshot | None
    """The game, if its bot thinks together with others."""


class Clock:
    """Used on the event loop alone."""

    def __init__(self) -> None:
        self._expected: dict[str, _Expected] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._serving: set[str] = set()
        self._failed_at: dict[str, datetime] = {}
        self._bots: dict[str, GameSnapshot] = {}
        """Whose turn has just come."""

    def follow(self, code: str, game: GameSnapshot) -> None:
        """This server has written the game's deadline."""
        self.expect(code, game.deadline, game.id, game if thinks_with_others(game) else None)

    def expect(
        self, code: str, at: datetime | None, game_id: int | None, bots: GameSnapshot | None = None
    ) -> None:
        if at is None:
            self._expected.pop(code, None)
            return
        loop_time = asyncio.get_running_loop().time() + (at - timezone.now()).total_seconds()
        self._expected[code] = _Expected(at, loop_time, game_id, bots)
        # Most moves only put the deadline off. Their timer stays, and is set again when it rings.
        if (timer := self._timers.get(code)) is None or loop_time < timer.when():
            self._set_timer(code, loop_time)

    def _set_timer(self, code: str, loop_time: float) -> None:
        if timer := self._timers.get(code):
            timer.cancel()
        self._timers[code] = asyncio.get_running_loop().call_at(loop_time, self._ring, code)

    def _confirm(self, code: str, at: datetime | None, game_id: int | None) -> None:
        """A deadline that has been read. If it is news, the game is read again when it comes."""
        known = self._expected.get(code)
        self.expect(code, at, game_id, known.bots if known and known.at == at else None)

    async def look_at(self, code: str) -> None:
        """This server has changed the room."""
        for due in await in_database(_deadlines, Room.objects.filter(code=code)):
            self._confirm(*due)

    async def poll(self) -> None:
        now = timezone.now()
        self._failed_at = {code: at for code, at in self._failed_at.items() if now - at < RETRY}
        # Among several servers, a deadline's writer gets the time to serve it first.
        horizon = now - POLL if settings.REDIS_URL else now + POLL
        for code, at, game_id in await in_database(_due_by, horizon):
            if code not in self._failed_at and code not in self._serving:
                self._confirm(code, at, game_id)

    def _ring(self, code: str) -> None:
        rang_for = self._timers.pop(code).when()
        if (expected := self._expected.get(code)) is None:
            return
        if expected.loop_time > rang_for:
            self._set_timer(code, expected.loop_time)
            return
        _, _, game_id, bots = self._expected.pop(code)
        if code in self._serving:
            return
        self._serving.add(code)
        if bots is None:
            work = self._serve_game(code, game_id) if game_id else in_database(_start_if_due, code)
            spawn(self._serve(code, work))
            return
        if not self._bots:
            spawn(self._serve_bots())
        self._bots[code] = bots

    async def _serve_bots(self) -> None:
        await asyncio.sleep(_GATHER_SECONDS)
        due, self._bots = self._bots, {}
        moves = await in_database(think_together, list(due.values()))
        for (code, game), move in zip(due.items(), moves, strict=True):
            spawn(self._serve(code, self._move(code, game, move)))

    async def _move(self, code: str, game: GameSnapshot, move: Move | None) -> None:
        moved = await in_transaction(
            game.id, lambda: move_for_bot(game, timezone.now(), move), may_wait=False
        )
        await publish_game(code, moved)
        self.follow(code, moved)

    async def _serve(self, code: str, work: Awaitable[None]) -> None:
        try:
            await work
        except DamagedError:
            self._failed_at[code] = timezone.now()
            spawn(_set_aside(code))
        except Exception as error:  # noqa: BLE001
            # One broken table must neither stop nor crowd out the others.
            log_failure(f"The clock of room {code}", error)
            self._failed_at[code] = timezone.now()
        finally:
            self._serving.discard(code)

    async def _serve_game(self, code: str, game_id: int) -> None:
        game = await in_database(
            lambda: serve_deadline(game_id, timezone.now(), may_search=True, calm=outages.calm)
        )
        await publish_game(code, game)
        if _is_due(game) and (search := search_for(game)):
            # If the pool is busy or late, the seat gets a move that takes no search.
            found = await pool.run(search)
            game = await in_database(lambda: move_for_bot(game, timezone.now(), found))
            await publish_game(code, game)
        if _is_due(game) and game.waits_for_person:  # The other servers have yet to vouch for it.
            self.expect(code, timezone.now() + _LOOK_AGAIN, game_id)
        else:
            self.follow(code, game)


async def _set_aside(code: str) -> None:
    await in_database(load_room, code)  # Reading a damaged room closes it.


def _start_if_due(code: str) -> None:
    now = timezone.now()
    outages.beat(now)  # The wait may have run out only because the machine slept.
    start_if_due(code, now)


def _is_due(game: GameSnapshot) -> bool:
    return game.deadline is not None and game.deadline <= timezone.now()


def _deadlines(rooms: QuerySet[Room]) -> list[_Due]:
    rows = rooms.values_list("code", "starts_at", "game__deadline", "game")[:_MOST_POLLED]
    return [
        (code, deadline, game_id) if deadline else (code, starts_at, None)
        for code, starts_at, deadline, game_id in rows
    ]


def _due_by(horizon: datetime) -> list[_Due]:
    games = Room.objects.filter(game__deadline__lte=horizon).order_by("game__deadline")
    return _deadlines(games) + _deadlines(Room.objects.filter(starts_at__lte=horizon))


clock: Final = Clock()
