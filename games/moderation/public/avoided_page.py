"""Muting and blocking from a page, and the list of the people whom one avoids."""

from typing import Final

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts import players
from accounts.handles import find_by_handle
from games.conduct.blocks import Distance, distance_kept, keep_distance
from games.table.problems import RoomError

_CONFIRMATIONS: Final = {
    Distance.NONE: _("%(name)s is no longer muted or blocked."),
    Distance.MUTE: _("You have muted %(name)s."),
    Distance.BLOCK: _("You have blocked %(name)s."),
}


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
    player = players.require_player(request)
    try:
        keep_distance(player.pk, other.pk, Distance(distance))
    except RoomError as error:
        messages.error(request, str(error.problem.value))
    else:
        if request.htmx and distance == Distance.NONE:  # type: ignore[attr-defined]
            # The row stays, or the next person's button would move up under a second tap.
            return render(request, "moderation/public/undone.html")
        confirmation = _CONFIRMATIONS[distance_kept(player.pk, other.pk)]
        messages.success(request, confirmation % {"name": other.shown_name})
    if request.POST.get("back") == "profile" and other.user_id:
        return redirect("profile", other.name)
    return redirect("avoided")
