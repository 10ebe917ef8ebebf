"""What every page gets: a content security policy, and one answer to a rate limit."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from accounts.limits import LimitReachedError

_View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: _View) -> _View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        status = response.status_code
        if settings.DEBUG and (status == 400 or status >= 404):
            return response  # Django's debug pages are styled inline.
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self'; img-src 'self' data:; connect-src {_connections(request)}; "
            "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        )
        return response

    return middleware


def _connections(request: HttpRequest) -> str:
    """Older Safari does not count a WebSocket to the page's own host as 'self'."""
    try:
        return f"'self' {'wss' if request.is_secure() else 'ws'}://{request.get_host()}"
    except DisallowedHost:
        return "'self'"


class RateLimitMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, LimitReachedError):
            return render(request, "429.html", {"long": error.lasts_an_hour}, status=429)
        return None
