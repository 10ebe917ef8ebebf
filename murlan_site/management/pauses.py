"""Keeps work that visits every socket from holding up a move."""

import asyncio
import gc
import sys
import time
from collections.abc import Mapping
from typing import Any, Final

from games.live.tasks import repeat, spread

SWITCH_SECONDS: Final = 0.0005
FULL_SECONDS: Final = 20
FULL_GROWTH: Final = 1.15
_YOUNG_OBJECTS: Final = 50_000
_NEVER: Final = 10**9
CHECK_SECONDS: Final = 2
_CHECKS_AT_ONCE: Final = 64


def share_the_interpreter() -> None:
    """The database thread gives way at each row that it reads, and a busy event loop would make it
    wait Python's usual 5 ms every time."""
    sys.setswitchinterval(SWITCH_SECONDS)


async def collect_garbage() -> None:
    """Moves leave no cycles behind, so Python's frequent collections would find next to nothing.

    Each walks every socket's screen, since what a push makes replaces what the last one made. So
    the young are looked at only once pages have left many, and the rest once the heap has grown.
    """
    gc.collect()
    gc.freeze()  # Django's own objects are there for good.
    gc.set_threshold(_YOUNG_OBJECTS, _NEVER, _NEVER)
    blocks = sys.getallocatedblocks()
    while True:
        await asyncio.sleep(FULL_SECONDS)
        if sys.getallocatedblocks() > FULL_GROWTH * blocks:
            gc.collect()
            blocks = sys.getallocatedblocks()
        blocks = min(blocks, sys.getallocatedblocks())


async def check_timeouts(connections: Mapping[Any, Any]) -> None:
    """Daphne would ping all silent sockets in one go."""

    async def check() -> None:
        now = time.monotonic()
        awake = [protocol for protocol in connections if getattr(protocol, "rests_until", 0) < now]
        async for some in spread(awake, CHECK_SECONDS, _CHECKS_AT_ONCE):
            for protocol in filter(connections.__contains__, some):
                protocol.check_timeouts()

    await repeat(check, CHECK_SECONDS)
