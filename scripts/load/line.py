"""A socket that opens again whenever it drops, on the next of its servers."""

import asyncio
import json
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import cycle
from typing import Final

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

HEARTBEAT: Final = b"<!---->"
OPENING_SECONDS: Final = 30
RETRY_SECONDS: Final = (0.2, 1.0)


class Line:
    """Pings are answered and heartbeats counted; every other frame goes to `on_frame`."""

    def __init__(
        self,
        servers: Sequence[str],
        path: str,
        *,
        cookies: str = "",
        headers: Mapping[str, str] | None = None,
        on_frame: Callable[[str], None],
        on_drop: Callable[[], None] = lambda: None,
    ) -> None:
        self.counts: Counter[str] = Counter()
        """Of `pushes`, their `bytes`, `heartbeats` and `drops`."""
        self.echo: Line | None = None
        """Another line that sends all that this one does."""
        self.on_wire: Callable[[str, int], None] = lambda _kind, _size: None
        """Told of each `open`, `close`, `move`, other message `sent` and frame `heard`."""
        self._servers = cycle(servers)
        self._path = path
        self._headers = {"Cookie": cookies, **(headers or {})}
        self._on_frame = on_frame
        self._on_drop = on_drop
        self._socket: ClientConnection | None = None
        self._opened = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = asyncio.create_task(self._stay_open())

    async def open(self) -> None:
        self.start()
        await asyncio.wait_for(self._opened.wait(), OPENING_SECONDS)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            with suppress(asyncio.CancelledError):
                await self._task

    async def send(self, action: str, **fields: object) -> None:
        """A message for a line that is down is lost, and `on_drop` tells of that."""
        if self.echo:
            await self.echo.send(action, **fields)
        if self._socket:
            text = json.dumps({"action": action, **fields})
            self.on_wire("move" if action in ("play", "pass") else "sent", len(text))
            with suppress(ConnectionClosed):
                await self._socket.send(text)

    @property
    def transport(self) -> asyncio.Transport | None:
        return self._socket.transport if self._socket else None

    async def _stay_open(self) -> None:
        for server in self._servers:
            with suppress(OSError, WebSocketException):
                await self._listen(server)
            self.counts["drops"] += 1
            self._on_drop()
            await asyncio.sleep(random.uniform(*RETRY_SECONDS))

    async def _listen(self, server: str) -> None:
        self._socket = socket = await connect(
            server.replace("http", "ws", 1) + self._path,
            additional_headers={"Origin": server, **self._headers},
            open_timeout=OPENING_SECONDS,
            ping_interval=None,  # Browsers send none.
            proxy=None,
        )
        self._opened.set()
        self.on_wire("open", 0)
        try:
            while True:
                frame = await socket.recv(decode=False)
                self.on_wire("heard", len(frame))
                if frame == HEARTBEAT:
                    self.counts["heartbeats"] += 1
                else:
                    self.counts["pushes"] += 1
                    self.counts["bytes"] += len(frame)
                    self._on_frame(frame.decode())
        finally:
            self._socket = None
            self.on_wire("close", 0)
            socket.transport.abort()
