"""Bounds on what one connection can cost. Daphne has none, and a host may have no proxy."""

# ruff: noqa: N802 (the methods are Twisted's)

import asyncio
import random
import time
from typing import Any, Final

from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol
from django.http import HttpRequest, parse_cookie
from django.template.loader import render_to_string
from django.utils import translation

from games.live.metrics import DROPPED
from games.live.sockets import site
from games.transfer.importing import LARGEST_FILE
from murlan_site.management.sending import PING, is_pong, send_now, short_text, text_frame

LARGEST_BODY: Final = LARGEST_FILE + 100_000
"""The largest import, and the form around it."""
LINGER_SECONDS: Final = 2
FLOOD_FRAMES: Final = 2000
FLOOD_BYTES: Final = 2_000_000
FLOOD_SECONDS: Final = 10
MOST_UNREAD_BYTES: Final = 192 * 1024
"""Beyond the 64 kB at which Twisted says that a reader is behind."""
STALLED_SECONDS: Final = 120
"""For which a download waits for a reader who takes nothing."""
REST_SECONDS: Final = 120
_SITE_SOCKET: Final = f"/{site.PATH}".encode()


class BoundedSocket(WebSocketProtocol):  # type: ignore[misc]  # Daphne has no type information.
    """Drops a peer that floods, or that does not read. Its browser reconnects to a snapshot."""

    rests_until = 0.0
    """Its timeouts need no check before then."""
    _heard_at = _window_ends = 0.0
    _pinged_at: float | None = None
    _frames = _bytes = 0
    _unread: int | None = None
    _dropped = False

    def connectionMade(self) -> None:
        super().connectionMade()
        # This also lets go of the HTTP request that opened the socket.
        self.transport.unregisterProducer()
        self.transport.registerProducer(self, streaming=True)

    def dataReceived(self, data: bytes) -> None:
        if (now := time.monotonic()) > self._window_ends:
            self._window_ends, self._frames, self._bytes = now + FLOOD_SECONDS, 0, 0
        self._heard_at, self._pinged_at = now, None
        self._bytes += len(data)
        if self._bytes > FLOOD_BYTES:
            self._drop("flood")
        elif (
            self.state != self.STATE_OPEN or self.inside_message or self.current_frame or self.data
        ):
            super().dataReceived(data)
        elif is_pong(data):
            self._count_frame()
        elif (text := short_text(data)) is None:
            super().dataReceived(data)  # Autobahn judges everything that is in any way unusual.
        elif self._count_frame():
            self.onMessage(text, isBinary=False)

    def onFrameEnd(self) -> bool | None:
        return self._count_frame() and super().onFrameEnd()

    def _count_frame(self) -> bool:
        # Frames, since pings and fragments cost as much to parse as messages do.
        self._frames += 1
        if self._frames > FLOOD_FRAMES:
            self._drop("flood")
        return self._frames <= FLOOD_FRAMES

    def check_timeouts(self) -> None:
        """Daphne's pings set a timer each, and a second would void the answer to the first."""
        now = time.monotonic()
        if self.state != self.STATE_OPEN:
            super().check_timeouts()
        elif self._pinged_at is not None:
            if round(now - self._pinged_at) >= self.server.ping_timeout:
                self.dropConnection(abort=True)
        elif now - self._heard_at > self.server.ping_interval:
            self._pinged_at = now
            self.sendData(PING)
        elif self.path == _SITE_SOCKET:
            # No clock runs for a page without a table, so its dead line may be found late.
            first = random.random() if not self.rests_until else 1
            self.rests_until = now + first * REST_SECONDS

    def serverSend(self, content: str | bytes, binary: bool = False) -> None:
        if self._takes(content):
            super().serverSend(content, binary)

    def send_text(self, text: str) -> None:
        """Skips ASGI's layers and autobahn's, which cost more than the sending."""
        if self.state == self.STATE_OPEN and self._takes(text):
            self.sendData(text_frame(text))

    def _takes(self, content: str | bytes) -> bool:
        if self._unread is not None:
            self._unread += len(content)
            if self._unread > MOST_UNREAD_BYTES:
                self._drop("unread")
        return not self._dropped

    def sendData(self, data: bytes, sync: bool = False, chopsize: int | None = None) -> None:
        if rest := send_now(self.transport, data):
            super().sendData(rest)

    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None

    def stopProducing(self) -> None:
        """The connection has gone, which `onClose` deals with."""

    def _drop(self, reason: str) -> None:
        if not self._dropped:
            self._dropped = True
            DROPPED.labels(reason).inc()
            self.dropConnection(abort=True)


class BoundedRequest(WebRequest):  # type: ignore[misc]
    """Refuses a large body as soon as its size is known, and keeps none of it.

    A download waits here for its reader, or all of it would pile up in memory.
    """

    _received = 0
    _refused = False

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)  # Django does that.
        self._keeps_up = asyncio.Event()
        self._keeps_up.set()

    async def drained(self) -> None:
        if self.channel and not self.producer:
            self.registerProducer(self, streaming=True)
        try:
            await asyncio.wait_for(self._keeps_up.wait(), STALLED_SECONDS)
        except TimeoutError:
            DROPPED.labels("unread").inc()
            self.channel.transport.abortConnection()
            await asyncio.Event().wait()  # Django cancels the response when it hears of that.

    def pauseProducing(self) -> None:
        self._keeps_up.clear()

    def resumeProducing(self) -> None:
        self._keeps_up.set()

    stopProducing = resumeProducing  # noqa: N815

    def finish(self) -> None:
        if self.producer:
            self.unregisterProducer()
        super().finish()

    def gotLength(self, length: int | None) -> None:
        if length is not None and length > LARGEST_BODY:
            self._refuse()
        super().gotLength(0 if self._refused else length)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._received > LARGEST_BODY:
            self._refuse()
        if not self._refused:
            super().handleContentChunk(data)

    def process(self) -> None:
        if not self._refused:
            super().process()

    def _refuse(self) -> None:
        if self._refused:
            return
        self._refused = True
        self.requestHeaders.removeHeader(b"Expect")
        with translation.override(self._language()):
            page = render_to_string("413.html", {"megabytes": LARGEST_FILE // 10**6}).encode()
        transport = self.channel.transport
        transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nConnection: close\r\n"
            b"Content-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n%b"
            % (len(page), page)
        )
        # Closing at once would reset the connection before a browser has read the answer.
        self.channel.callLater(LINGER_SECONDS, transport.abortConnection)

    def _language(self) -> str:
        request = HttpRequest()
        request.META["HTTP_ACCEPT_LANGUAGE"] = self._header(b"Accept-Language")
        request.COOKIES = parse_cookie(self._header(b"Cookie"))
        return translation.get_language_from_request(request)

    def _header(self, name: bytes) -> str:
        return str((self.getHeader(name) or b"").decode("latin1"))


class BoundedFactory(HTTPFactory):  # type: ignore[misc]
    def buildProtocol(self, addr: Any) -> Any:
        protocol = super().buildProtocol(addr)
        protocol.requestFactory = BoundedRequest
        return protocol
