"""A room's page."""

from datetime import timedelta
from typing import Final

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import players
from accounts.models import Player
from games.rooms import screens
from games.rooms.models import Happening
from games.rooms.snapshots import RoomSnapshot, room_asked_for

_JUST_MOVED: Final = timedelta(seconds=15)


@require_safe
@never_cache
def room_page(request: HttpRequest, code: str) -> HttpResponse:
    """Looking takes no seat and makes no guest, so a chat app's preview leaves no trace."""
    player = players.find_player(request)
    room = room_asked_for(request, code, player)
    if room is None:
        return render(request, "rooms/not_found.html", status=404)
    if room.code != code:
        return redirect("room", room.code)
    player_id = player.pk if player else None
    if room.leads_to and room.seat_lost(player_id) == Happening.MOVED:
        messages.info(request, _("Two tables had free seats, so they have become one."))
        return redirect("room", room.leads_to.code)
    if page := room.leads_back(player_id):
        return redirect(page)
    if table := room.leads_on(player_id):
        lately = timezone.now() - _JUST_MOVED
        if any(
            line[1:3] == (Happening.MOVED, player_id) for line in room.events if line.at > lately
        ):
            messages.info(request, _("The host has moved you to this table."))
        return redirect("room", table)
    return show_room(request, room, player)


def show_room(
    request: HttpRequest, room: RoomSnapshot, player: Player | None, status: int = 200, **more: str
) -> HttpResponse:
    player_id, language = player.pk if player else None, translation.get_language()
    seated, screen = room.sitter(player_id), screens.screen_for(room, player_id)
    origin = screens.origin_of(request)
    context = {
        "room": room,
        "branch": room.game.branch if room.game and seated else None,
        "inviter": "" if room.keep else room.invited_by,
        "door": screens.render_door(screen, language),
        "player": player,
        "at_own_table": seated and room.policy.stand_ins,
        "origin": origin,
        "stage": screens.render_stage(screen, room, origin, language),
        "countdown": screens.render_countdown(screen.countdown, timezone.now()),
    }
    return render(request, "rooms/room.html", context | more, status=status)
