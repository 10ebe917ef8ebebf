"""Keeps work that visits every socket from holding up a move."""

import asyncio
import gc
from collections.abc import Mapping
from typing import Any, Final

from games.live.tasks import repeat, spread

FULL_COLLECTION_SECONDS: Final = 120
CHECK_SECONDS: Final = 2
_CHECKS_AT_ONCE: Final = 64


async def collect_rarely() -> None:
    """A full collection walks every socket, and Python would start one every few seconds."""
    gc.collect()
    gc.freeze()  # Django's own objects are there for good.
    gc.set_threshold(2000, 10, 10**9)
    while True:
        await asyncio.sleep(FULL_COLLECTION_SECONDS)
        gc.collect()


async def check_timeouts(connections: Mapping[Any, Any]) -> None:
    """Daphne would ping all silent sockets in one go."""

    async def check() -> None:
        async for some in spread(list(connections), CHECK_SECONDS, _CHECKS_AT_ONCE):
            for protocol in filter(connections.__contains__, some):
                protocol.check_timeouts()

    await repeat(check, CHECK_SECONDS)
