"""Work on the event loop that nobody waits for."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from typing import Any, Final, TypeVar

from games.play import OUTAGES

logger = logging.getLogger(__name__)

_T = TypeVar("_T")
_running: Final[set[asyncio.Task[None]]] = set()


def spawn(work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
    task = asyncio.get_event_loop().create_task(work)
    _running.add(task)
    task.add_done_callback(_reap)
    return task


def _reap(task: asyncio.Task[None]) -> None:
    _running.discard(task)
    if not task.cancelled() and (error := task.exception()):
        log_failure("Work in the background", error)


async def repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    began = time.monotonic()
    while True:
        await asyncio.sleep(began + seconds - time.monotonic())
        began = time.monotonic()
        try:
            await work()
        except Exception as error:  # noqa: BLE001
            log_failure("A periodic task", error)


def log_failure(what: str, error: BaseException) -> None:
    """An absent or read-only database fails everything at once, and no traceback would say more."""
    if isinstance(error, OUTAGES):
        logger.error("%s failed: %s", what, str(error).partition("\n")[0], extra={"error": error})
    else:
        logger.error("%s failed", what, exc_info=error)


async def spread(items: Sequence[_T], seconds: float, most: int) -> AsyncIterator[Sequence[_T]]:
    """A few at a time, evenly over the seconds, so that no move waits for all of them."""
    began = time.monotonic()
    for start in range(0, len(items), most):
        await asyncio.sleep(began + seconds * start / len(items) - time.monotonic())
        yield items[start : start + most]
