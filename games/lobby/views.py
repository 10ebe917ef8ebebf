"""The forms by which people sit down and get up."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Concatenate, Final, ParamSpec

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from accounts import players
from accounts.models import Player
from games.conduct import cooldowns
from games.lobby.home import chosen_level, chosen_mode, chosen_table, home_page
from games.lobby.names import named_player
from games.lobby.tables import Press
from games.rooms import api
from games.rooms.codes import read_code, read_long_code
from games.rooms.models import Room
from games.rooms.snapshots import room_asked_for
from games.rooms.views import show_room
from games.rules.ruleset import MOST_SEATS
from games.table.problems import Problem, RoomError

SEATING_ROUTES: Final = {
    *("quick_play", "practice", "create_room", "join", "join_by_code"),
    *("try_it", "club_sit", "daily_play", "daily_play_day"),
    *("tournament_enter", "tournament_partner"),
}
QUESTION_FIELDS: Final = (
    *("mode", "level", "table", "offer", "seed"),
    *("seat", "code", "from_list", "hand", "move"),
    *("name", "shown_name", "this_table"),
)
"""What a form that sits down may carry, and must carry again after a warning."""

_CLUB_LINK: Final = re.compile(r"/clubs/((join|back)/)?[a-z0-9]{12,32}")
_TOURNAMENT_LINK: Final = re.compile(r"/tournaments/[A-Za-z0-9]{8}(/partner/[a-z0-9]{20})?")
NOT_A_CODE: Final = gettext_lazy(
    "A room’s code has six letters and digits, and a tournament’s eight. "
    "You can also paste the whole link."
)
_P = ParamSpec("_P")
_View = Callable[Concatenate[HttpRequest, _P], HttpResponse]


def warns_of_other_seat(view: _View[_P]) -> _View[_P]:
    """Where sitting down would cost a live seat, ask first, then post the same form again.

    Only a POST sits down. Going back to the warning, or reloading it, leads home, or to its room.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: _P.args, **kwargs: _P.kwargs) -> HttpResponse:
        if request.method != "POST":
            return redirect("room", kwargs["code"]) if "code" in kwargs else redirect("home")
        try:
            return view(request, *args, **kwargs)
        except api.SeatedElsewhereError as elsewhere:
            fields = {name: request.POST[name] for name in QUESTION_FIELDS if name in request.POST}
            context = {"old": elsewhere.room, "fields": fields, **_price(request, elsewhere.room)}
            return render(request, "lobby/give_up.html", context)
        except RoomError as error:
            # The home page says why and until when, and offers what is still open.
            messages.info(request, str(error.problem.value))
            return redirect("home")

    return wrapper


def _price(request: HttpRequest, old: Room) -> dict[str, int]:
    player = players.find_player(request)
    if player is None or old.game is None or not old.is_playing:
        return {}
    price = cooldowns.price_of_abandoning(player, old.game, timezone.now())
    return {} if price is None else {"cool_down_minutes": int(price.total_seconds()) // 60}


def name_refusal(request: HttpRequest, error: ValidationError) -> dict[str, str]:
    """For lobby/name_field.html."""
    return {"typed_name": request.POST["name"][:100], "name_error": error.messages[0]}


@warns_of_other_seat
def press(request: HttpRequest, button: Callable[[Press], str]) -> HttpResponse:
    choices = {
        "mode": chosen_mode(request),
        "level": chosen_level(request),
        "table": chosen_table(request),
    }
    fields = {name: request.POST.get(name, "") for name in ("give_up", "offer", "seed")}
    try:
        player, teams = named_player(request), choices["mode"] == "teams"
    except ValidationError as error:
        return home_page(request, status=422, **name_refusal(request, error))
    pressed = Press(player, timezone.now(), teams, choices["level"], choices["table"], **fields)
    response = redirect("room", button(pressed))
    for name, choice in choices.items():
        response.set_cookie(
            name,
            choice,
            max_age=settings.SESSION_COOKIE_AGE,
            samesite="Lax",
            secure=settings.SESSION_COOKIE_SECURE,
        )
    return response


def other_page(typed: str) -> str:
    """The club's or tournament's that a code or a link leads to, if it is no room's."""
    if link := _CLUB_LINK.search(typed) or _TOURNAMENT_LINK.search(typed):
        return f"{link[0]}/"
    code = read_long_code(typed)
    return reverse("tournament", args=[code]) if code else ""


@warns_of_other_seat
def join_by_code(request: HttpRequest) -> HttpResponse:
    typed = request.POST.get("code", "")[:500]
    if page := other_page(typed):
        return redirect(page)
    code = read_code(typed)
    if code is None:
        error = str(NOT_A_CODE)
    elif room_asked_for(request, code, players.find_player(request)) is None:
        error = _("No room has that code. Check it, or ask for the link.")
    else:
        return sit_down(request, code, players.require_player(request))
    return home_page(request, status=422, typed_code=typed, code_error=error)


@warns_of_other_seat
def join(request: HttpRequest, code: str) -> HttpResponse:
    room = room_asked_for(request, code, players.find_player(request))
    if room is None:
        return render(request, "rooms/not_found.html", status=404)
    try:
        player = named_player(request)
    except ValidationError as error:
        return show_room(
            request, room, players.find_player(request), status=422, **name_refusal(request, error)
        )
    return sit_down(request, room.code, player)


def sit_down(request: HttpRequest, code: str, player: Player) -> HttpResponse:
    """Go to the room: to a seat if there is one, or else to watch, and be told why.

    Someone who picked it from the home page's list wants a seat, and is told why on that page.
    """
    wanted, from_list = request.POST.get("seat", ""), "from_list" in request.POST
    try:
        code = api.join(
            code,
            player,
            timezone.now(),
            number=int(wanted) if wanted in map(str, range(MOST_SEATS)) else None,
            give_up=request.POST.get("give_up", ""),
            from_list=from_list,
            this_table="this_table" in request.POST,
        )
    except RoomError as error:
        if from_list and error.problem is Problem.NO_SEAT:
            raise RoomError(Problem.SEAT_GONE) from None
        if from_list or error.problem is Problem.COOLING_DOWN:
            raise
        messages.info(request, str(error.problem.value))
    return redirect("room", code)


@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    player = players.find_player(request)
    if player and any(room.code == code for room in api.rooms_of(player)):
        with suppress(RoomError):
            if "for_good" in request.POST:
                api.leave_for_good(code, player, timezone.now())
                messages.info(request, _("You have left the table."))
            else:
                before_deal = "before_deal" in request.POST
                api.leave(code, player.pk, timezone.now(), before_deal=before_deal)
    return redirect("home")
