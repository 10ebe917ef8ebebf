"""Work on the event loop that nobody waits for."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Sequence
from typing import Any, Final, TypeVar

from django.db import InterfaceError, OperationalError

logger = logging.getLogger(__name__)

_T = TypeVar("_T")
_CHUNK: Final = 200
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
    while True:
        await asyncio.sleep(seconds)
        try:
            await work()
        except Exception as error:  # noqa: BLE001
            log_failure("A periodic task", error)


def log_failure(what: str, error: BaseException) -> None:
    """An absent database fails everything at once, and no traceback would say more."""
    if isinstance(error, OperationalError | InterfaceError):
        logger.error("%s failed: %s", what, str(error).partition("\n")[0])
    else:
        logger.error("%s failed", what, exc_info=error)


def chunks(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    """Each is little enough work that a move can wait for it."""
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))
