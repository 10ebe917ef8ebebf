"""A room as a moderator sees it, and the acts on it."""

from typing import Final

from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import translation
from django.views.decorators.http import require_safe

from accounts.forms import posted
from accounts.models import Player, User
from games.clubs.models import Club
from games.moderation import conflicts, roles, room_acts
from games.moderation.audit import Warrant
from games.moderation.dossier import words_of
from games.moderation.forms import NoticeForm, ReasonForm, SharedReasonForm
from games.moderation.models import Act
from games.moderation.views.asking import ask
from games.moderation.views.frame import page_of, show
from games.moderation.views.gate import needs
from games.rooms.models import ChatMessage, Room
from games.rooms.screens import screen_for
from games.rooms.snapshots import load_room
from games.table.fragments import render_all
from games.tournaments.models import Tournament

MOST_PEOPLE: Final = 20


@needs()
@require_safe
def room_page(request: HttpRequest, moderator: User, code: str) -> HttpResponse:
    snapshot = load_room(code)
    room = get_object_or_404(Room.objects.select_related("game"), code=code)
    assert snapshot is not None
    # Always a spectator's screen: this page has no way to ask for a seat's cards.
    screen = screen_for(snapshot, None)
    in_view = screen.scene and not (room.game and room.game.is_under_seal)
    conflict = conflicts.over_room(moderator, room)
    said = room.messages.select_related("player").order_by("-pk")
    if conflict and room.is_playing:
        said = said.exclude(aside_in=room.game_id)
    page = page_of(request, said)
    people = room_acts.people_in(room)
    seated = people.filter(roomseat__room=room).annotate(online=F("roomseat__online"))
    context = {
        "room": room,
        "club": Club.objects.filter(room=room.link_id).first(),
        "tournament": Tournament.objects.filter(rounds__tables__room=room).first(),
        "rules": snapshot.rules_in_play,
        "r": render_all(screen.regions, translation.get_language()) if in_view else None,
        "conflict": conflict,
        "may_act": not conflict and moderator.has_perm(roles.ACT_ON_ROOMS),
        "seated": seated.order_by("roomseat__number"),
        "others": people.exclude(roomseat__room=room).order_by("-pk")[:MOST_PEOPLE],
        "expelled": snapshot.expelled,
        "page": page,
        "lines": [(message, words_of(message.phrase, message.text)) for message in page],
    }
    return show(request, moderator, "room", context, live=("heading", "table", "people", "chat"))


@needs(roles.ACT_ON_ROOMS)
def act_on_room(request: HttpRequest, moderator: User, code: str, act: Act) -> HttpResponse:
    room = get_object_or_404(Room, code=code)
    form = (NoticeForm if act is Act.NOTICE else ReasonForm)(posted(request))

    def do(warrant: Warrant) -> None:
        if act is Act.NOTICE:
            room_acts.send_notice(warrant, room, form.cleaned_data["text"])
        elif act is Act.CLOSE:
            room_acts.close_room(warrant, code)
        else:
            room_acts.set_lock(warrant, code, locked=act is Act.LOCK)

    conflict = conflicts.over_room(moderator, room)
    return ask(request, moderator, act, form, do, conflict=conflict, back=_page(room), room=room)


@needs(roles.ACT_ON_ROOMS)
def remove(request: HttpRequest, moderator: User, code: str, player_id: int) -> HttpResponse:
    room = get_object_or_404(Room, code=code)
    player = get_object_or_404(Player, pk=player_id)
    return ask(
        request,
        moderator,
        Act.REMOVE,
        SharedReasonForm(posted(request)),
        lambda warrant: room_acts.remove_player(warrant, code, player),
        conflict=conflicts.over_room(moderator, room) or conflicts.over_person(moderator, player),
        back=_page(room),
        room=room,
        person=player,
    )


@needs(roles.ACT_ON_ROOMS)
def delete_message(request: HttpRequest, moderator: User, message_id: int) -> HttpResponse:
    message = get_object_or_404(ChatMessage, pk=message_id)
    return ask(
        request,
        moderator,
        Act.DELETE_MESSAGE,
        ReasonForm(posted(request)),
        lambda warrant: room_acts.delete_message(warrant, message),
        conflict=conflicts.over_message(moderator, message),
        back=_page(message.room),
        room=message.room,
        person=message.player,
        quote=words_of(message.phrase, message.text),
    )


def _page(room: Room) -> str:
    return reverse("moderation_room", args=[room.code])
