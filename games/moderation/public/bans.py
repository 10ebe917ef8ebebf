"""What a ban leaves open on the site's pages."""

from datetime import datetime
from typing import Any, Final

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin

from accounts.models import Sanction
from accounts.players import find_player
from accounts.standing import standing_of
from games.lobby.views import NOT_A_CODE, other_page
from games.rooms.codes import read_code
from games.table.problems import Problem

OPEN_TO_THE_BANNED: Final = frozenset(
    {
        "account_login",
        "account_logout",
        "account_reset_password",
        "account_choose_password",
        "choose_language",
        "acknowledge",
        "appeal",
        "account_download",
        "account_delete",
        "privacy_choices",
        "club_leave",
        "tournament_leave",
    }
)
"""Any other route, a new one too, refuses their POST."""
COOKIE: Final = "ban"
_NOTED: Final = "murlan.ban"


def ban_on(request: HttpRequest, now: datetime) -> Sanction | None:
    """The visitor's ban; without a log-in, also that of whoever last logged out of this browser."""
    player = find_player(request)
    own = standing_of(player.pk, now).ban if player else None
    if own or request.user.is_authenticated:
        return own
    return _noted_ban(request, now)


def _noted_ban(request: HttpRequest, now: datetime) -> Sanction | None:
    """By its player, since another ban may have replaced the one that the cookie names."""
    noted = request.get_signed_cookie(COOKIE, default=None)
    player_id = noted and Sanction.objects.filter(pk=noted).values_list("player", flat=True).first()
    return standing_of(player_id, now).ban if player_id else None


class BanMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if request.method in ("GET", "HEAD", "OPTIONS"):
            return None
        ban = ban_on(request, timezone.now())
        if ban is None:
            return None
        # Logging in and out with a shorter ban must not shed a longer one.
        earlier = _noted_ban(request, timezone.now()) or ban
        request.META[_NOTED] = max(ban, earlier, key=lambda one: (one.until is None, one.until))
        route = request.resolver_match.view_name if request.resolver_match else ""
        if route in OPEN_TO_THE_BANNED:
            return None
        if route == "join_by_code":
            return _to_watch(request)
        player = find_player(request)
        context = {"ban": ban, "own": player and player.pk == ban.player_id, "failed": True}
        response = render(request, "moderation/public/banned.html", context, status=403)
        if request.htmx:  # type: ignore[attr-defined]
            response["HX-Redirect"] = reverse("standing")
        return response

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Logging out and deleting an account are POSTs, and both empty the session.
        if ban := request.META.get(_NOTED):
            response.set_signed_cookie(
                COOKIE,
                str(ban.pk),
                max_age=ban.until - timezone.now() if ban.until else settings.SESSION_COOKIE_AGE,
                secure=request.is_secure(),
                httponly=True,
                samesite="Lax",
            )
        return response


def _to_watch(request: HttpRequest) -> HttpResponse:
    """A typed code leads to its room, but past the view, which would make a guest and seat them."""
    typed = request.POST.get("code", "")[:500]
    if page := other_page(typed):
        return redirect(page)
    code = read_code(typed)
    if code is None:
        messages.info(request, str(NOT_A_CODE))
        return redirect("home")
    messages.info(request, str(Problem.BANNED.value))
    return redirect("room", code)
