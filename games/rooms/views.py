"""A room's page, and the ways in and out of it."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import players
from games.rooms import cooling, screens, seating
from games.rooms.finding import room_asked_for
from games.rooms.models import Room
from games.rooms.problems import Problem, RoomError, SeatedElsewhereError

QUESTION_FIELDS = ("mode", "level", "seat", "code", "offer", "seed", "hand", "move")
"""What a form that sits down may carry, and must carry again after a warning."""

_P = ParamSpec("_P")
_View = Callable[Concatenate[HttpRequest, _P], HttpResponse]


def warns_of_other_seat(view: _View[_P]) -> _View[_P]:
    """Where sitting down would cost a live seat, ask first, then post the same form again.

    Only a POST sits down. Going back to the warning, or reloading it, leads home.
    """

    @wraps(view)
    def wrapper(request: HttpRequest, /, *args: _P.args, **kwargs: _P.kwargs) -> HttpResponse:
        if request.method != "POST":
            return redirect("home")
        try:
            return view(request, *args, **kwargs)
        except SeatedElsewhereError as elsewhere:
            fields = {name: request.POST[name] for name in QUESTION_FIELDS if name in request.POST}
            context = {"old": elsewhere.room, "fields": fields, **_price(request, elsewhere.room)}
            return render(request, "moderation/public/give_up.html", context)
        except RoomError as error:
            # The home page says why and until when, and offers what is still open.
            messages.info(request, str(error.problem.value))
            return redirect("home")

    return wrapper


def _price(request: HttpRequest, old: Room) -> dict[str, int]:
    player = players.find_player(request)
    if player is None or old.game is None or not old.is_playing:
        return {}
    price = cooling.price_of_abandoning(player, old.game, timezone.now())
    return {} if price is None else {"cool_down_minutes": int(price.total_seconds()) // 60}


@require_safe
@never_cache
def room_page(request: HttpRequest, code: str) -> HttpResponse:
    """Looking takes no seat and makes no guest, so a chat app's preview leaves no trace."""
    room = room_asked_for(request, code)
    if room is None:
        return render(request, "rooms/not_found.html", status=404)
    if room.code != code:
        return redirect("room", room.code)
    player = players.find_player(request)
    screen = screens.screen_for(room, player.pk if player else None)
    origin = f"{request.scheme}://{request.get_host()}"
    context = {
        "room": room,
        "branch": room.game.branch if room.game and player and room.sitter(player.pk) else None,
        "host": room.sitter(room.host_id),
        "player": player,
        "origin": origin,
        "stage": screens.render_stage(screen, room, origin, translation.get_language()),
        "countdown": screens.render_countdown(screen.countdown, timezone.now()),
    }
    return render(request, "rooms/room.html", context)


@warns_of_other_seat
def join(request: HttpRequest, code: str) -> HttpResponse:
    room = room_asked_for(request, code)
    if room is None:
        return render(request, "rooms/not_found.html", status=404)
    return sit_down(request, room.code)


def sit_down(request: HttpRequest, code: str) -> HttpResponse:
    """Go to the room: to a seat if there is one, or else to watch, and be told why."""
    wanted = request.POST.get("seat", "")
    try:
        seating.join(
            code,
            players.require_player(request),
            timezone.now(),
            number=int(wanted) if wanted in {"0", "1", "2", "3"} else None,
            give_up=request.POST.get("give_up", ""),
        )
    except RoomError as error:
        if error.problem is Problem.COOLING_DOWN:
            raise
        messages.info(request, str(error.problem.value))
    return redirect("room", code)


@require_POST
def leave(request: HttpRequest, code: str) -> HttpResponse:
    player = players.find_player(request)
    if player and (room := seating.room_of(player)) and room.code == code:
        with suppress(RoomError):
            seating.leave(code, player.pk, timezone.now())
    return redirect("home")


@require_safe
@never_cache
def table_call(request: HttpRequest) -> HttpResponse:
    """Polled by pages that people visit between games, so that none starts behind their back."""
    player = players.find_player(request)
    room = seating.room_of(player) if player else None
    if room is None:
        return HttpResponse()
    calling = room.is_playing or room.starts_at is not None
    return render(request, "rooms/call.html", {"my_room": room, "calling": calling})
