"""The lesson's page."""

from typing import Final

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.players import find_player
from games.exercises import Exercise, Shelf
from games.lessons.steps import STEPS
from games.play.policies import kinds
from games.rooms.models import Room

BOOKMARK: Final = "lesson"
"""A cookie that js/lesson.js sets to the step to go on from."""


def _find(key: str, _player_id: int | None) -> Exercise | None:
    return STEPS[key].exercise() if key in STEPS else None


shelf: Final = Shelf("learn", _find)


@require_safe
@never_cache
def lesson(request: HttpRequest, step: str | None = None) -> HttpResponse:
    """With `?framed`, as a waiting room shows it: the room's own page stays open behind it."""
    slugs, framed = list(STEPS), "framed" in request.GET
    entering = step is None
    if step is None:
        step = marked if (marked := request.COOKIES.get(BOOKMARK, "")) in STEPS else slugs[0]
    elif step not in STEPS:
        raise Http404
    room = None if framed else _room_among_friends(request)
    if room and room.game_id is None:
        return redirect(reverse("room", args=[room.code]) + "#learn")
    number = slugs.index(step) + 1
    context = {
        "steps": STEPS,
        "step": step,
        "title": STEPS[step].title,
        "number": number,
        "following": slugs[number % len(slugs)],
        "is_last": number == len(slugs),
        "query": "?framed" if framed else "",
        # While its game is on, every page calls them back.
        "seat_at": room if entering and room and room.game and room.game.ended_at else None,
    }
    if framed:
        context |= {"framed": True, "at_own_table": True}
    response = shelf.page(request, step, "lessons/lesson.html", context)
    if framed:
        response["X-Frame-Options"] = "SAMEORIGIN"
    return response


def _room_among_friends(request: HttpRequest) -> Room | None:
    """Where the visitor has a seat, and a host could start without them at any moment."""
    player = find_player(request)
    rooms = Room.objects.filter(kind__in=kinds(lambda policy: policy.by_invitation))
    return rooms.filter(seats__player=player).first() if player else None
