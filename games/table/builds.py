"""A page that stays open through an upgrade must not put new markup under its old scripts."""

from collections.abc import Callable

from django.contrib.staticfiles.storage import staticfiles_storage
from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRefresh

_View = Callable[[HttpRequest], HttpResponse]


def current_build() -> str:
    """It changes with any script or style sheet."""
    return getattr(staticfiles_storage, "manifest_hash", "") or "source"


def reload_outdated(get_response: _View) -> _View:
    """Only when it asks to see something: a reload would lose a form that is being sent."""

    def middleware(request: HttpRequest) -> HttpResponse:
        build = request.headers.get("Murlan-Build")
        if request.method == "GET" and build not in (None, current_build()):
            return HttpResponseClientRefresh()
        return get_response(request)

    return middleware
