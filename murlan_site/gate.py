"""Lets pages in a few at a time, so that no crowd starves the tables that are running.

Django gives every request a thread at once. Hundreds of those would take the interpreter and the
database's write lock from the moves.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from contextvars import Context, copy_context
from io import BytesIO
from typing import Any, Final

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.conf import settings
from django.core.exceptions import BadRequest, SuspiciousOperation
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import HttpRequest, HttpResponseBase
from django.http.multipartparser import MultiPartParserError
from django.urls import Resolver404, resolve
from django.utils import translation
from django.utils.html import format_html_join

from games.live.metrics import TURNED_AWAY
from games.live.running import until_there_is_room
from games.lobby.views import QUESTION_FIELDS, SEATING_ROUTES
from games.table.fragments import region, render

AT_ONCE: Final = 2
IDLE_THREADS: Final = 8
SLOW_SECONDS: Final = 0.5
"""A page that takes longer is waiting for something, such as a mail server, and stops counting."""
PATIENCE_SECONDS: Final = 5
LONG_PATIENCE_SECONDS: Final = 25
"""For a try from the waiting page, which stays on the screen meanwhile."""
LANDING: Final = frozenset({"home", "room", "daily", "tournament", "tournament_partner"})
_FIELDS: Final = ("csrfmiddlewaretoken", "attempt", "give_up", *QUESTION_FIELDS)
_HEADERS: Final = (
    (b"content-type", b"text/html; charset=utf-8"),
    (b"cache-control", b"no-store"),
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    ),
    (b"retry-after", b"5"),
)

_Application = Callable[[Any, Any, Any], Awaitable[None]]


class Pages(ASGIHandler):
    """Django's handler, on threads that last.

    Left alone, it starts a thread and a SQLite connection for each request, and changes threads
    twice for each middleware. That costs more than the page does.
    """

    def __init__(self) -> None:
        super().__init__()
        self._idle: list[Context] = []

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        own = self._idle.pop() if self._idle else await asyncio.create_task(_with_a_thread())
        try:
            await asyncio.create_task(super().__call__(scope, receive, send), context=own.copy())
        finally:
            if len(self._idle) < IDLE_THREADS:
                self._idle.append(own)

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


async def _with_a_thread() -> Context:
    """All synchronous work in this context runs on one thread, which ends when it is dropped."""
    await ThreadSensitiveContext().__aenter__()  # type: ignore[no-untyped-call]
    return copy_context()


class Gate:
    """Newcomers queue in a lane of their own, so only one is ever ahead of those who are in."""

    def __init__(self, pages: _Application) -> None:
        self._pages = pages
        self._turns = asyncio.Semaphore(AT_ONCE)
        self._lane = asyncio.Semaphore(1)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        sent: list[Any] = []

        async def replay() -> Any:
            return sent.pop(0) if sent else await receive()

        with ExitStack() as held:
            if _is_newcomer(scope):
                while not sent or sent[-1].get("more_body"):
                    sent.append(await receive())
                if not await self._enter_lane(held, receive, _patience(scope)):
                    body = b"".join(part.get("body", b"") for part in sent)
                    await _ask_to_wait(ASGIRequest(scope, BytesIO(body)), send)
                    return
            await self._turns.acquire()
            held.callback(self._turns.release)
            asyncio.get_running_loop().call_later(SLOW_SECONDS, held.close)
            await self._pages(scope, replay, send)

    async def _enter_lane(self, held: ExitStack, receive: Any, patience: float) -> bool:
        """False if it takes too long, or the browser hangs up: no seat is taken for a ghost."""

        async def queue() -> None:
            await self._lane.acquire()
            held.callback(self._lane.release)
            await until_there_is_room()

        turn, hang_up = asyncio.create_task(queue()), asyncio.ensure_future(receive())
        try:
            await asyncio.wait([turn, hang_up], timeout=patience, return_when="FIRST_COMPLETED")
            return turn.done() and not hang_up.done()
        finally:
            turn.cancel()
            hang_up.cancel()


def _is_newcomer(scope: Any) -> bool:
    """They ask for a seat, or come to the site without a session."""
    try:
        request = ASGIRequest(scope, BytesIO())
        route = resolve(request.path_info).url_name
    except (Resolver404, UnicodeDecodeError):
        return False
    if request.method == "POST":
        return route in SEATING_ROUTES
    return route in LANDING and settings.SESSION_COOKIE_NAME not in request.COOKIES


def _patience(scope: Any) -> float:
    return LONG_PATIENCE_SECONDS if scope["query_string"] == b"waited=1" else PATIENCE_SECONDS


async def _ask_to_wait(request: ASGIRequest, send: Any) -> None:
    """The page sends the same form again. No query is made, and one rendering serves everyone."""
    fields: dict[str, str] = {}
    with suppress(BadRequest, MultiPartParserError, SuspiciousOperation):  # The view refuses it.
        fields = {name: str(request.POST[name]) for name in _FIELDS if name in request.POST}
    language = translation.get_language_from_request(request)
    inputs = format_html_join("", '<input type="hidden" name="{}" value="{}">', fields.items())
    page = region("errors/busy.html", method="post" if request.method == "POST" else "get")
    html = render(page, language).replace("</form>", f"{inputs}</form>", 1)
    TURNED_AWAY.inc()
    await send({"type": "http.response.start", "status": 503, "headers": list(_HEADERS)})
    await send({"type": "http.response.body", "body": html.encode()})
