"""Muting and blocking from a page, and the list of the people whom one avoids."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import players
from accounts.handles import find_by_handle
from games.conduct.blocks import Distance, keep_distance
from games.table.problems import RoomError


@require_safe
@never_cache
def avoided(request: HttpRequest) -> HttpResponse:
    player = players.find_player(request)
    rows = player.avoidances.select_related("avoided").order_by("-pk") if player else ()
    return render(request, "moderation/public/avoided.html", {"avoidances": rows})


@require_POST
def avoid(request: HttpRequest, handle: str) -> HttpResponse:
    other, distance = find_by_handle(handle), request.POST.get("distance", "")
    if other is None:
        raise Http404
    if distance not in tuple(Distance):
        return HttpResponseBadRequest()
    try:
        keep_distance(players.require_player(request).pk, other.pk, Distance(distance))
    except RoomError as error:
        messages.error(request, str(error.problem.value))
    if request.POST.get("back") == "profile" and other.user_id:
        return redirect("profile", other.name)
    return redirect("avoided")
