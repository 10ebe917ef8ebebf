"""Changing language without leaving the page."""

from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.encoding import escape_uri_path
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_POST

from accounts.preferences import remember_language
from games.lobby.views import QUESTION_FIELDS, SEATING_ROUTES


def return_fields(request: HttpRequest, *, failed: bool = False) -> dict[str, str]:
    """The hidden fields that bring the switch back to the page that answers `request`."""
    if request.method != "POST":
        return {"next": request.get_full_path()}
    if failed:
        # Posting again might now succeed, and a change of language must not start a game.
        return {"next": request.headers.get("Referer", "")}
    path = escape_uri_path(request.path)
    if request.resolver_match and request.resolver_match.url_name in SEATING_ROUTES:
        # They answer with a page only when they have changed nothing, and no GET shows that page.
        question = {name: request.POST[name] for name in QUESTION_FIELDS if name in request.POST}
        return {"next": path, "again": "1", **question}
    if onward := request.POST.get("next"):
        return {"next": f"{path}?{urlencode({'next': onward})}"}
    return {"next": request.get_full_path()}


@require_POST
def choose_language(request: HttpRequest) -> HttpResponse:
    back = request.POST.get("next", "")
    if url_has_allowed_host_and_scheme(back, request.get_host(), request.is_secure()):
        response = HttpResponseRedirect(back, preserve_request="again" in request.POST)
    else:
        response = HttpResponseRedirect(reverse("home"))
    language = request.POST.get("language", "")
    if language in dict(settings.LANGUAGES):
        remember_language(request, response, language)
    return response
