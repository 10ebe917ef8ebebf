"""What all the sockets have in common."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from autobahn.exception import Disconnected
from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from games.live.sockets.messages import MalformedError, Message, Throttle, read_message
from games.live.sockets.notices import Cause, Trouble, render_notice
from games.live.tasks import log_failure
from games.table.fragments import render_compact

SEND_TEXT: Final = "murlan.send_text"
"""An ASGI extension of our own server, at a fraction of the usual cost of a send."""
HEARTBEAT: Final = "<!---->"
QUIET_SECONDS: Final = 1.5
"""At a table, a line that has been quiet for this long gets a heartbeat."""
# Close codes. Daphne lets an application use none of the standard ones but 1000.
SERVER_FAULT: Final = 4011
NOT_FOUND: Final = 4404
OUTDATED: Final = 4426


class Line(AsyncWebsocketConsumer):
    is_open = False
    sent_at = 0.0
    _send_text: Callable[[str], None] | None = None

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # Channels' own loop makes a task for each message, to race a channel layer that is not
        # used here, and hops to a thread to close connections that are never opened.
        self.scope, self.base_send = scope, send
        self._send_text = scope.get("extensions", {}).get(SEND_TEXT)
        try:
            while True:
                message = await receive()
                await getattr(self, get_handler_name(message))(message)
        except StopConsumer:
            pass
        except Exception as error:  # noqa: BLE001
            log_failure("A socket", error)
            with suppress(Disconnected):
                await self.close(SERVER_FAULT)
        finally:
            self._leave()

    def _leave(self) -> None:
        """However the socket has ended, nothing may go on holding it."""
        raise NotImplementedError

    async def _open(self) -> None:
        if not self.is_open:
            self.is_open = True
            await self.accept()

    async def _turn_away(self, template: str, language: str, code: int) -> None:
        await self._open()
        await self._send(render_compact(template, {}, language))
        with suppress(Disconnected):
            await self.close(code)

    async def _send(self, html: str) -> None:
        if not html:
            return
        self.sent_at = time.monotonic()
        if self._send_text:
            self._send_text(html)
        else:
            # Daphne raises while a socket is closing, and the caller has others to send to.
            with suppress(Disconnected):
                await self.send(text_data=html)


class TableLine(Line):
    """One that takes a player's taps."""

    language: str
    throttle: Throttle
    warned_at = 0.0

    async def _take(self, text: str | None) -> None:
        """One message from the browser."""
        if not await self._admits_message():
            return
        tap = None
        try:
            message = read_message(text)
            tap = message.number("tap") if "tap" in message.fields else None
            await self._handle(message)
        except MalformedError:
            await self._refuse(Trouble.MALFORMED)
        except Exception as error:  # noqa: BLE001
            await self._recover(error)
        if tap is not None:
            await self._send(f"<!--{tap}-->")  # Until this receipt, the browser keeps the tap.

    async def _handle(self, message: Message) -> None:
        raise NotImplementedError

    async def _refuse(self, cause: Cause) -> None:
        raise NotImplementedError

    async def _recover(self, error: Exception) -> None:
        """By default the socket closes, and the browser opens another."""
        raise error

    async def _beat_if_quiet(self) -> None:
        if time.monotonic() - self.sent_at >= QUIET_SECONDS:
            await self._send(HEARTBEAT)

    async def _admits_message(self) -> bool:
        if self.throttle.is_strained:
            await asyncio.sleep(0)  # A queue of messages must not keep other tables waiting.
        now = time.monotonic()
        if self.throttle.allow(now):
            return True
        if now - self.warned_at > 1:
            self.warned_at = now
            await self._send(render_notice(Trouble.TOO_FAST, self.language))
        return False
