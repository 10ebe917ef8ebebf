"""What every form gets: it acts once however often it is sent, and it outlives a log-in elsewhere.

Two sends are the same if their address and all their fields are. Among those are the CSRF token,
which each rendering masks afresh, and the `attempt` that js/site.js renews after each answer.
"""

import hashlib
import pickle
import time
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Final

from cryptography.fernet import Fernet
from django.conf import settings
from django.core.cache import caches
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.middleware import csrf
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.deprecation import MiddlewareMixin

KEPT_SECONDS: Final = 15 * 60
LONGEST_ACT_SECONDS: Final = 60
"""After this, the server that took the first send is taken to have died."""
LARGEST_OUTCOME: Final = 16_000
"""Compressed. Only a refusal that quotes a flood of text is larger."""
POLL_SECONDS: Final = 0.05
FORMER_COOKIE: Final = "csrfformer"
MOST_FORMER: Final = 4
_CSRF_FIELD: Final = "csrfmiddlewaretoken"
_ACTING: Final = b""
_SEND: Final = "murlan.send"


class _Send:
    """Its outcome may hold a log-in, so it is sealed with a key that only the same fields give."""

    def __init__(self, request: HttpRequest) -> None:
        parts = (
            request.path,
            # The gate's waiting page adds this to the form that it sends again.
            sorted(item for item in request.GET.lists() if item[0] != "waited"),
            sorted(request.POST.lists()),
            [(name, _digest(upload)) for name, upload in request.FILES.items()],
        )
        secret = salted_hmac(__name__, ascii(parts), algorithm="sha512").digest()
        self._key, self._seal = f"sent:{secret[:32].hex()}", Fernet(urlsafe_b64encode(secret[32:]))
        self._cookies = request.COOKIES
        self._outcomes = caches["outcomes"]

    def claim(self) -> bytes | None:
        """None for the first send. Any other waits for what the first leaves behind."""
        while not self._outcomes.add(self._key, _ACTING, LONGEST_ACT_SECONDS):
            if sealed := self._outcomes.get(self._key):
                return bytes(sealed)
            time.sleep(POLL_SECONDS)
        return None

    def replay(self, sealed: bytes) -> HttpResponse | None:
        """Only for the same browser, whether or not the first answer's cookies have reached it."""
        outcome = zlib.decompress(self._seal.decrypt(sealed))
        browsers, response = pickle.loads(outcome)  # noqa: S301 (the seal proves it ours)
        own = _browser(self._cookies)
        return response if any(constant_time_compare(own, one) for one in browsers) else None

    def finish(self, response: HttpResponseBase) -> None:
        """A refusal or a download has changed nothing, so it may be tried again."""
        if isinstance(response, HttpResponse) and response.status_code < 400:
            given = {name: cookie.value for name, cookie in response.cookies.items()}
            browsers = _browser(self._cookies), _browser(self._cookies | given)
            outcome = zlib.compress(pickle.dumps((browsers, _plain(response))), 1)
            if len(outcome) <= LARGEST_OUTCOME:
                self._outcomes.set(self._key, self._seal.encrypt(outcome), KEPT_SECONDS)
                return
        self._outcomes.delete(self._key)


def _digest(upload: Any) -> str:
    digest = hashlib.sha256(upload.read()).hexdigest()
    upload.seek(0)
    return digest


def _browser(cookies: dict[str, str]) -> str:
    names = settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME
    return ascii([cookies.get(name, "") for name in names])


def _plain(response: HttpResponse) -> HttpResponse:
    """Without the request, the template and the files that a response may refer to."""
    plain = HttpResponseRedirect("") if "Location" in response else HttpResponse()
    plain.status_code, plain.content = response.status_code, response.content
    plain.headers, plain.cookies = response.headers, response.cookies
    return plain


def _rendered_token(request: HttpRequest) -> str:
    """The masked token of a form that one of our pages drew, or nothing."""
    with suppress(RequestDataTooBig):  # Its view says so.
        token = request.POST.get(_CSRF_FIELD, "") if request.method == "POST" else ""
        return token if len(token) == csrf.CSRF_TOKEN_LENGTH else ""
    return ""


class ActOnceMiddleware:
    """It stands outside all that sets a cookie, since the cookies are part of the outcome."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        response = self._get_response(request)
        if send := request.META.pop(_SEND, None):
            send.finish(response)
        return response

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if not _rendered_token(request):
            return None
        send = _Send(request)
        if sealed := send.claim():
            return send.replay(sealed)
        request.META[_SEND] = send
        return None


class FormerTokenMiddleware(MiddlewareMixin):
    """A log-in replaces the CSRF secret, which would break the forms of every other tab.

    So the browser's last few secrets still count, but only with an Origin, which Django then
    checks. Whoever learnt one before the log-in still cannot use it from another site.
    """

    def process_view(self, request: HttpRequest, *view: Any) -> None:
        current, former = request.COOKIES.get(settings.CSRF_COOKIE_NAME), _former(request)
        if not (current and former and "Origin" in request.headers):
            return
        if _secret_of(request.META.get(settings.CSRF_HEADER_NAME, "")) in former:
            request.META[settings.CSRF_HEADER_NAME] = current
        if _secret_of(_rendered_token(request)) in former:
            fields = request.POST.copy()
            fields[_CSRF_FIELD] = current
            request.POST = fields  # type: ignore[assignment]

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        old = request.COOKIES.get(settings.CSRF_COOKIE_NAME, "")
        if len(old) == csrf.CSRF_SECRET_LENGTH and old != request.META.get("CSRF_COOKIE"):
            response.set_cookie(
                FORMER_COOKIE,
                ".".join([old, *_former(request)][:MOST_FORMER]),
                max_age=settings.CSRF_COOKIE_AGE,
                secure=settings.CSRF_COOKIE_SECURE,
                httponly=True,
                samesite="Lax",
            )
        return response


def _former(request: HttpRequest) -> list[str]:
    secrets = request.COOKIES.get(FORMER_COOKIE, "").split(".")
    return [one for one in secrets if len(one) == csrf.CSRF_SECRET_LENGTH]


def _secret_of(token: str) -> str:
    with suppress(ValueError):  # A character that no token has.
        if len(token) == csrf.CSRF_TOKEN_LENGTH:
            return str(csrf._unmask_cipher_token(token))  # type: ignore[attr-defined]
    return ""
