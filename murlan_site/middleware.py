"""What every page gets: a content security policy, a lasting session, one answer to a limit."""

from collections.abc import Callable
from contextlib import nullcontext, suppress
from datetime import timedelta

from django.conf import settings
from django.contrib.sessions.backends import db
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.middleware import SessionMiddleware
from django.contrib.sessions.models import Session
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from accounts.limits import LimitReachedError
from accounts.preferences import set_language_cookie

_View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: _View) -> _View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if settings.DEBUG and (status == 400 or status >= 404):
            return response  # Django's debug pages are styled inline.
        # A view that may be framed says so with the older header, which this one overrules.
        framers = "self" if response.get("X-Frame-Options") == "SAMEORIGIN" else "none"
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self'; img-src 'self' data:; connect-src {_connections(request)}; "
            f"object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors '{framers}'"
        )
        return response

    return middleware


def _connections(request: HttpRequest) -> str:
    """Older Safari does not count a WebSocket to the page's own host as 'self'."""
    try:
        return f"'self' {'wss' if request.is_secure() else 'ws'}://{request.get_host()}"
    except DisallowedHost:
        return "'self'"


class SessionStore(db.SessionStore):
    """Django signs sessions with the name of this class, so it must stay."""

    is_ageing = False

    def _get_session_from_db(self) -> Session | None:
        row: Session | None = super()._get_session_from_db()  # type: ignore[misc]
        fresh = timezone.now() + timedelta(days=-1, seconds=settings.SESSION_COOKIE_AGE)
        self.is_ageing = row is not None and row.expire_date < fresh
        return row


class RenewingSessionMiddleware(SessionMiddleware):
    """Renews the session and the choice of language, at the cost of one write a day."""

    def process_request(self, request: HttpRequest) -> None:
        request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        session = request.session
        if not (isinstance(session, SessionStore) and session.is_ageing):
            return super().process_response(request, response)
        changed, session.modified = session.modified, True
        language = request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")
        chosen_now = settings.LANGUAGE_COOKIE_NAME in response.cookies
        if language in dict(settings.LANGUAGES) and not chosen_now:
            set_language_cookie(request, response, language)
        # A session that has just ended, or a full disk, must not cost a page that only reads.
        with nullcontext() if changed else suppress(SessionInterrupted):
            return super().process_response(request, response)
        return response


class RateLimitMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, LimitReachedError):
            response = render(request, "429.html", {"advice": error.advice}, status=429)
            response["Retry-After"] = error.seconds_left
            return response
        return None
