"""The least that Daphne can do for a table: pass bytes to four sockets. No Django, no rules."""

import asyncio
import gc
import json
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final

from autobahn.exception import Disconnected

# The site's own values, which cannot be imported without Django. A test compares them.
PING_INTERVAL_SECONDS: Final = 5
PING_TIMEOUT_SECONDS: Final = 10
HEARTBEAT: Final = "<!---->"
QUIET_SECONDS: Final = 1.5

_Event = dict[str, Any]
_Send = Callable[[_Event], Awaitable[None]]


@dataclass(slots=True, eq=False)
class _Socket:
    send: _Send
    sent_at: float

    async def push(self, text: str) -> None:
        self.sent_at = time.monotonic()
        with suppress(Disconnected):
            await self.send({"type": "websocket.send", "text": text})


_tables: Final[defaultdict[str, list[_Socket]]] = defaultdict(list)


async def application(scope: _Event, receive: Callable[[], Awaitable[_Event]], send: _Send) -> None:
    """The sockets of one path are a table. A move says how many bytes each is to get."""
    if scope["type"] == "http":
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body"})
        return
    await receive()
    await send({"type": "websocket.accept"})
    table, me = _tables[scope["path"]], _Socket(send, time.monotonic())
    table.append(me)
    while (event := await receive())["type"] == "websocket.receive":
        for socket, size in zip(table, json.loads(event["text"])["sizes"], strict=False):
            await socket.push("x" * size)
    table.remove(me)


async def _beat() -> None:
    while True:
        await asyncio.sleep(1)
        for table in list(_tables.values()):
            for socket in table:
                if time.monotonic() - socket.sent_at >= QUIET_SECONDS:
                    await socket.push(HEARTBEAT)


def serve(port: int) -> None:
    from daphne.server import Server, twisted_loop  # noqa: PLC0415 (it installs a reactor)

    # Full collections walk every socket. A server can be tuned out of them, so they are no floor.
    young, middle, _ = gc.get_threshold()
    gc.set_threshold(young, middle, 10**9)
    beating = twisted_loop.create_task(_beat())
    Server(
        application,
        endpoints=[f"tcp:port={port}:interface=127.0.0.1"],
        ping_interval=PING_INTERVAL_SECONDS,
        ping_timeout=PING_TIMEOUT_SECONDS,
        websocket_timeout=-1,
    ).run()
    beating.cancel()


if __name__ == "__main__":
    serve(int(sys.argv[-1]))
