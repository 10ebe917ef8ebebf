"""A browser's cookies, the pages that it opens and the forms that it posts."""

import asyncio
import gzip
import random
import secrets
from collections.abc import Callable
from http import HTTPStatus
from http.client import HTTPMessage, parse_headers
from http.cookies import SimpleCookie
from io import BytesIO
from typing import Final, NamedTuple
from urllib.parse import urlencode, urlsplit

PATIENCE_SECONDS: Final = 60
RETRY_SECONDS: Final = (1, 4)
"""As static/js/retry.js."""


class SiteError(RuntimeError):
    """What a visitor would call an error."""


class Answer(NamedTuple):
    status: int
    headers: HTTPMessage
    text: str


class Session:
    def __init__(self, **cookies: str) -> None:
        # The form need only agree with the cookie, so no page is loaded to fetch a token.
        self._cookies = {"csrftoken": secrets.token_hex(16), **cookies}
        self.headers: dict[str, str] = {}
        """Further ones, for its pages and its sockets."""
        self.was_asked_to_wait = False
        self.on_answer: Callable[[int], None] = lambda _size: None

    @property
    def is_known(self) -> bool:
        return "sessionid" in self._cookies

    @property
    def cookie_header(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self._cookies.items())

    async def post(self, server: str, path: str, **fields: str) -> str:
        """Post a form, and return where it redirects to without going there."""
        answer = await self.open(server, path, fields)
        if answer.status != HTTPStatus.FOUND:
            raise SiteError(f"POST {path} gave {answer.status}")
        return answer.headers["Location"]

    async def load(self, server: str, path: str) -> Answer:
        answer = await self.open(server, path)
        if answer.status != HTTPStatus.OK:
            raise SiteError(f"GET {path} gave {answer.status}")
        return answer

    async def open(self, server: str, path: str, form: dict[str, str] | None = None) -> Answer:
        """As `ask`, but it tries again from the gate's waiting page."""
        answer = await self.ask(server, path, form)
        while answer.status == HTTPStatus.SERVICE_UNAVAILABLE and 'id="retry"' in answer.text:
            self.was_asked_to_wait = True
            await asyncio.sleep(random.uniform(*RETRY_SECONDS))
            answer = await self.ask(server, f"{path}?waited=1", form)
        return answer

    async def ask(
        self, server: str, path: str, form: dict[str, str] | None = None, token: str = ""
    ) -> Answer:
        """In HTTP/1.0, whose answer simply ends with its connection. A crowd needs no threads."""
        address, csrf = urlsplit(server), self._cookies["csrftoken"]
        body = "" if form is None else urlencode({**form, "csrfmiddlewaretoken": csrf})
        further = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        request = (
            f"{'GET' if form is None else 'POST'} {path} HTTP/1.0\r\nHost: {address.netloc}\r\n"
            f"Cookie: {self.cookie_header}\r\nContent-Length: {len(body)}\r\n"
            f"Authorization: Bearer {token}\r\n{further}"
            f"Content-Type: application/x-www-form-urlencoded\r\n\r\n{body}"
        )
        async with asyncio.timeout(PATIENCE_SECONDS):
            reader, writer = await asyncio.open_connection(address.hostname, address.port)
            try:
                writer.write(request.encode())
                answer = BytesIO(await reader.read())
            finally:
                writer.close()
        if not (status_line := answer.readline()):
            raise ConnectionResetError
        headers = parse_headers(answer)
        for header in headers.get_all("Set-Cookie", []):
            self._cookies |= {name: kept.value for name, kept in SimpleCookie(header).items()}
        self.on_answer(len(answer.getvalue()))
        page = answer.read()
        page = gzip.decompress(page) if headers["Content-Encoding"] == "gzip" else page
        return Answer(int(status_line.split()[1]), headers, page.decode())
