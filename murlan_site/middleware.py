"""What every page gets: a content security policy, and one answer to a rate limit."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from accounts.limits import LimitReachedError

_View = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: _View) -> _View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        # Django's debug pages are styled inline, and a 400 may be about the host name itself.
        if response.status_code == 400 or (settings.DEBUG and response.status_code >= 404):
            return response
        # Older Safari does not count a WebSocket to the page's own host as 'self'.
        socket = f"{'wss' if request.is_secure() else 'ws'}://{request.get_host()}"
        response.headers["Content-Security-Policy"] = (
            f"default-src 'self'; img-src 'self' data:; connect-src 'self' {socket}; "
            "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
        )
        return response

    return middleware


class RateLimitMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, LimitReachedError):
            return render(request, "429.html", status=429)
        return None
