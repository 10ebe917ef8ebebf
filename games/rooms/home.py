"""The home page and its buttons."""

from datetime import datetime
from functools import partial
from typing import Any, Final, Protocol

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from accounts import players
from accounts.forms import GuestNameForm
from accounts.models import Player
from accounts.standing import standing_of
from games.play.lifecycle import DEFAULT_BOT
from games.play.models import GameKind
from games.rooms import codes, logins, opening, seating, seeding
from games.rooms.finding import room_asked_for
from games.rooms.problems import Problem
from games.rooms.views import sit_down, warns_of_other_seat
from games.table.wording import BOT_LEVELS

# docs/playing.md says how these were measured.
USUAL_LENGTH: Final = {"teams": {"hands": 7, "minutes": 15}, "solo": {"hands": 11, "minutes": 25}}


class Opener(Protocol):
    def __call__(
        self, player: Player, now: datetime, *, teams: bool, give_up: str, offer: str, seed: str
    ) -> str: ...


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    return _home_page(request)


def _home_page(request: HttpRequest, status: int = 200, **extra: Any) -> HttpResponse:
    player = players.find_player(request)
    room = seating.room_of(player) if player else None
    worth_returning = room and (room.is_waiting or room.is_playing or room.kind == GameKind.PRIVATE)
    context = {
        "player": player,
        "my_room": room if worth_returning else None,
        "mode": _mode(request),
        "level": chosen_level(request),
        "levels": BOT_LEVELS,
        "offer": seeding.new_offer(),
        "length": USUAL_LENGTH,
        **extra,
    }
    return render(request, "rooms/home.html", context, status=status)


def _mode(request: HttpRequest) -> str:
    mode = request.POST.get("mode") or request.COOKIES.get("mode")
    return "solo" if mode == "solo" else "teams"


def chosen_level(request: HttpRequest) -> str:
    level = request.POST.get("level") or request.COOKIES.get("level", "")
    return level if level in BOT_LEVELS else DEFAULT_BOT


def practice(request: HttpRequest) -> HttpResponse:
    response = open_table(request, partial(opening.practise, level=chosen_level(request)))
    _remember(response, "level", chosen_level(request))
    return response


def _remember(response: HttpResponse, name: str, choice: str) -> None:
    response.set_cookie(
        name,
        choice,
        max_age=settings.SESSION_COOKIE_AGE,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


@warns_of_other_seat
def open_table(request: HttpRequest, opener: Opener) -> HttpResponse:
    mode = _mode(request)
    code = opener(
        players.require_player(request),
        timezone.now(),
        teams=mode == "teams",
        give_up=request.POST.get("give_up", ""),
        offer=request.POST.get("offer", ""),
        seed=request.POST.get("seed", ""),
    )
    response = redirect("room", code)
    _remember(response, "mode", mode)
    return response


@warns_of_other_seat
def join_by_code(request: HttpRequest) -> HttpResponse:
    typed = request.POST.get("code", "")[:500]
    code = codes.read_code(typed)
    if code is None:
        error = _("A room code has six letters and digits. You can also paste the whole link.")
    elif room_asked_for(request, code) is None:
        error = _("No room has that code. Check it, or ask for the link.")
    else:
        return sit_down(request, code)
    return _home_page(request, status=422, typed_code=typed, code_error=error)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def choose_name(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        return redirect("home")
    back = request.POST.get("next") or request.GET.get("next", "")
    if not (back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)):
        back = "/"
    guest = players.find_player(request)
    form = GuestNameForm(
        request.POST if request.method == "POST" else None,
        initial={"name": guest.name if guest else ""},
    )
    if form.is_valid() and guest and standing_of(guest.pk, timezone.now()).mute:
        form.add_error("name", str(Problem.NAME_FROZEN.value))
    if form.is_valid():
        logins.rename(players.require_player(request), form.cleaned_data["name"])
        return redirect(back)
    return render(request, "rooms/name.html", {"form": form, "back": back})
