"""The least that Daphne can do for a table: pass bytes to four sockets. No Django, no rules."""

import asyncio
import gc
import json
import math
import sys
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Final, cast
from urllib.parse import parse_qs

from autobahn.exception import Disconnected

# The site's own values, which cannot be imported without Django. A test compares them.
PING_INTERVAL_SECONDS: Final = 5
PING_TIMEOUT_SECONDS: Final = 10
HEARTBEAT: Final = "<!---->"
QUIET_SECONDS: Final = 1.5

_Event = dict[str, Any]
_Send = Callable[[_Event], Awaitable[None]]
_Receive = Callable[[], Awaitable[_Event]]


@dataclass(slots=True, eq=False)
class _Socket:
    send: _Send
    sent_at: float

    async def push(self, text: str) -> None:
        self.sent_at = time.monotonic()
        with suppress(Disconnected):
            await self.send({"type": "websocket.send", "text": text})


_tables: Final[defaultdict[str, list[_Socket]]] = defaultdict(list)
_replayed: Final[dict[int, _Socket]] = {}
_scripts: Final[set[asyncio.Task[None]]] = set()


async def application(scope: _Event, receive: _Receive, send: _Send) -> None:
    if scope["type"] == "http":
        await _answer(scope["path"], receive, send)
        return
    await receive()
    await send({"type": "websocket.accept"})
    serve_socket = _replay if scope["path"].startswith("/replay/") else _play
    await serve_socket(scope["path"], receive, _Socket(send, time.monotonic()))


async def _answer(path: str, receive: _Receive, send: _Send) -> None:
    if path == "/script":
        form = b""
        while True:
            form += (part := await receive())["body"]
            if not part.get("more_body"):
                break
        bursts = json.loads(parse_qs(form.decode())["bursts"][0])
        _scripts.add(asyncio.create_task(_send_unasked(bursts)))
    size = int(path.rpartition("/")[2]) if path.startswith("/bytes/") else 0
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body", "body": b"x" * size})


async def _play(path: str, receive: _Receive, me: _Socket) -> None:
    """The sockets of one path are a table. A move says how many bytes each is to get."""
    table = _tables[path]
    table.append(me)
    while (event := await receive())["type"] == "websocket.receive":
        for socket, size in zip(table, json.loads(event["text"])["sizes"], strict=False):
            await socket.push("x" * size)
    table.remove(me)


async def _replay(path: str, receive: _Receive, me: _Socket) -> None:
    """A numbered socket of recorded traffic, whose heartbeats are a part of the script."""
    number = int(path.rpartition("/")[2])
    _replayed[number] = me
    if "/page/" in path:
        # The site pings these only every few minutes. Daphne binds `send` to the connection.
        cast("Any", me.send).args[0].last_ping = math.inf
    while (event := await receive())["type"] == "websocket.receive":
        await _send_all(json.loads(event["text"])["to"])
    del _replayed[number]


async def _send_unasked(bursts: list[tuple[float, list[tuple[int, int]]]]) -> None:
    began = time.monotonic()
    for at, frames in bursts:
        await asyncio.sleep(began + at - time.monotonic())
        await _send_all(frames)


async def _send_all(frames: list[tuple[int, int]]) -> None:
    for number, size in frames:
        if socket := _replayed.get(number):
            await socket.push(HEARTBEAT if size == len(HEARTBEAT) else "x" * size)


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
