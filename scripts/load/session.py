"""A browser's cookies, and the forms that it posts."""

import asyncio
import secrets
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import Final
from urllib.parse import urlencode, urlsplit

PATIENCE_SECONDS: Final = 60


class Session:
    def __init__(self) -> None:
        # The form need only agree with the cookie, so no page is loaded to fetch a token.
        self._cookies = {"csrftoken": secrets.token_hex(16)}

    @property
    def cookie_header(self) -> str:
        return "; ".join(f"{name}={value}" for name, value in self._cookies.items())

    async def post(self, server: str, path: str, **fields: str) -> str:
        """Post a form, and return where it redirects to without going there."""
        return await asyncio.to_thread(self._post, server, path, fields)

    def _post(self, server: str, path: str, fields: dict[str, str]) -> str:
        body = urlencode({**fields, "csrfmiddlewaretoken": self._cookies["csrftoken"]})
        headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Cookie": self.cookie_header,
        }
        with closing(HTTPConnection(urlsplit(server).netloc, timeout=PATIENCE_SECONDS)) as http:
            http.request("POST", path, body, headers)
            response = http.getresponse()
            response.read()
        if response.status != HTTPStatus.FOUND:
            raise RuntimeError(f"POST {path} gave {response.status}")
        for header in response.headers.get_all("Set-Cookie", []):
            self._cookies |= {name: kept.value for name, kept in SimpleCookie(header).items()}
        return response.headers["Location"]
