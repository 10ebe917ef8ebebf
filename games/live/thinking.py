"""The pool in which bots search, so that no search holds up a socket, a move or the clock."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, Final, TypeVar

from games.bots.workers import cores, start_workers
from games.live.metrics import SEARCHES

logger = logging.getLogger(__name__)

WAITING_PER_WORKER: Final = 8
LATE_SECONDS: Final = 0.7
# Whatever the server itself has to do comes first.
_NICENESS: Final = 10

_T = TypeVar("_T")


class Pool:
    """Bounded, started on first use, and replaced if a worker dies. Used on the event loop."""

    def __init__(self, workers: int) -> None:
        self._size = workers
        self._workers: ProcessPoolExecutor | None = None
        self._jobs: set[Future[Any]] = set()

    @property
    def load(self) -> int:
        """Jobs that are waiting or running, those that came too late included."""
        self._jobs = {job for job in self._jobs if not job.done()}
        return len(self._jobs)

    async def run(self, work: Callable[[], _T], patience: float = LATE_SECONDS) -> _T | None:
        """The result of picklable work; None if the pool is busy, or the work is late or fails."""
        if self.load >= WAITING_PER_WORKER * self._size:
            SEARCHES.labels("busy").inc()
            return None
        workers = self._workers = self._workers or start_workers(self._size, niceness=_NICENESS)
        result, outcome = None, "failed"
        try:
            job = workers.submit(work)
            self._jobs.add(job)
            async with asyncio.timeout(patience):
                result, outcome = await asyncio.wrap_future(job), "done"
        except TimeoutError:
            outcome = "late"
        except BrokenExecutor:
            if self._workers is workers:
                logger.warning("A bots' worker has died; the pool starts afresh")
                self.close()
        except Exception:
            logger.exception("A bot's search failed")
        SEARCHES.labels(outcome).inc()
        return result

    def close(self) -> None:
        if self._workers:
            self._workers.shutdown(wait=False, cancel_futures=True)
        self._workers = None


pool: Final = Pool(workers=min(4, max(1, cores() - 1)))
