"""The thread on which sockets and the clock use the database.

It keeps a connection of its own, so pages cannot starve it of the pool's, and it commits the moves
that are waiting together. Jobs are answered in the order in which they were run.
"""

import asyncio
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from itertools import count
from queue import PriorityQueue
from typing import Any, Final, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, DataError, Error, IntegrityError, connections, transaction

from games.live.cluster.outages import SLOW_SECONDS, note_trouble
from games.live.tasks import log_failure

LARGEST_BATCH: Final = 32
HEAD_START_SECONDS: Final = 0.25
"""A move goes ahead of other work that has waited less than this, such as a table's rematch.

Nothing goes ahead of a move, so a timeout cannot overtake the move that was in time.
"""

GATHER_SECONDS: Final = 0.015
"""On a busy site a move waits up to this long for others. Three together cost what two do alone."""
_BUSY_GAMES: Final = 24
_BUSY_SECONDS: Final = 0.25
"""A site is busy if people have moved in so many different games within this time."""

_P = ParamSpec("_P")
_T = TypeVar("_T")


@dataclass(slots=True)
class _Job:
    work: Callable[[], Any]
    answer: asyncio.Future[Any]
    game_id: int | None
    place: tuple[float, int]
    result: Any = None
    error: Exception | None = None

    def __lt__(self, other: "_Job") -> bool:
        return self.place < other.place


_jobs: Final[PriorityQueue[_Job]] = PriorityQueue()
_arrivals: Final = count()
_gathered: Final[list[_Job]] = []
_latest_moves: Final[deque[tuple[float, int | None]]] = deque(maxlen=_BUSY_GAMES)


def in_database(work: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> asyncio.Future[_T]:
    return _submit(partial(work, *args, **kwargs), None, may_wait=False)


def in_transaction(
    game_id: int, work: Callable[[], _T], *, may_wait: bool = True
) -> asyncio.Future[_T]:
    """Work on one game, answered once it is committed. If others' work fails, it is run again."""
    return _submit(work, game_id, may_wait=may_wait)


def backlog() -> int:
    return _jobs.qsize()


def _submit(work: Callable[[], _T], game_id: int | None, *, may_wait: bool) -> asyncio.Future[_T]:
    _start_thread()
    loop, now = asyncio.get_running_loop(), time.monotonic()
    answer: asyncio.Future[_T] = loop.create_future()
    due = now - (HEAD_START_SECONDS if game_id else 0)
    _gathered.append(_Job(work, answer, game_id, (due, next(_arrivals))))
    if may_wait:
        _latest_moves.append((now, game_id))
    if not (may_wait and (len(_gathered) > 1 or _is_busy(now))):
        _release()  # Also the moves before it, so that it cannot overtake them.
    elif len(_gathered) == 1:
        loop.call_later(GATHER_SECONDS, _release)
    return answer


def _is_busy(now: float) -> bool:
    recent = now - _latest_moves[0][0] < _BUSY_SECONDS
    return recent and len({game_id for _, game_id in _latest_moves}) == _BUSY_GAMES


def _release() -> None:
    for job in _gathered:
        _jobs.put(job)
    _gathered.clear()


@cache
def _start_thread() -> None:
    threading.Thread(target=_work_for_ever, name="moves", daemon=True).start()


def _work_for_ever() -> None:
    own = connections[DEFAULT_DB_ALIAS]
    options = {key: value for key, value in own.settings_dict["OPTIONS"].items() if key != "pool"}
    own.settings_dict = {**own.settings_dict, "OPTIONS": options}
    while True:
        batch = [_jobs.get()]
        while batch[0].game_id and len(batch) < LARGEST_BATCH and not _jobs.empty():
            job = _jobs.get()
            if not job.game_id:
                _jobs.put(job)
                break
            batch.append(job)
        # Servers that lock games in one order never wait for each other in a circle.
        batch.sort(key=lambda job: job.game_id or 0)
        _run(batch)


def _run(batch: list[_Job]) -> None:
    began = time.monotonic()
    try:
        if batch[0].game_id:
            _commit(batch)
        else:
            batch[0].result = batch[0].work()
    except Exception as error:  # noqa: BLE001 (it is raised again for whoever waits)
        if isinstance(error, Error) and not isinstance(error, IntegrityError | DataError):
            note_trouble()
            connections[DEFAULT_DB_ALIAS].close()  # The next job starts on a new connection.
        elif len(batch) > 1:
            for job in batch:
                _run([job])
            return
        for job in batch:
            job.error = error
    if time.monotonic() - began > SLOW_SECONDS:
        note_trouble()
    loop = batch[0].answer.get_loop()
    if not loop.is_closed():
        loop.call_soon_threadsafe(_answer, batch)


def _commit(batch: list[_Job]) -> None:
    """Raises only if the batch is not known to be committed, since it may then be run again."""
    committed: list[bool] = []
    try:
        with transaction.atomic():
            transaction.on_commit(lambda: committed.append(True))
            for job in batch:
                job.result = job.work()
    except Exception as error:
        if not committed:
            raise
        log_failure("Work that follows a commit", error)


def _answer(batch: list[_Job]) -> None:
    for job in batch:
        if job.answer.cancelled():
            if job.error:
                log_failure("Work that nobody waited for", job.error)
        elif job.error:
            job.answer.set_exception(job.error)
        else:
            job.answer.set_result(job.result)
