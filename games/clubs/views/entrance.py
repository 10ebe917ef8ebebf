"""Ways into a club: founding one, its link, and the link that gives a place back."""

from collections.abc import Callable

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from accounts.forms import posted
from accounts.models import Player
from accounts.players import find_player
from games.clubs import api, board, places
from games.clubs.api import ClubError, Refusal
from games.clubs.forms import NameForm, zone_of
from games.clubs.models import MOST_CLUBS, MOST_MEMBERS, Club, memberships
from games.lobby.names import named_player
from games.lobby.views import name_refusal
from games.rooms.snapshots import room_asked_for
from games.table.problems import RoomError


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def clubs_page(request: HttpRequest) -> HttpResponse:
    player, form, now = find_player(request), NameForm(posted(request)), timezone.now()
    if form.is_valid():
        try:
            if player is None:
                raise ClubError(Refusal.NO_ACCOUNT)
            return redirect(api.found(player, form.cleaned_data["name"], zone_of(request), now))
        except ClubError as error:
            form.add_error("name", str(error.refusal.value))
    own = list(memberships().filter(player=player.pk).select_related("club")) if player else []
    companies = board.read_company(now, [place.club_id for place in own]) if own else {}
    rows = [
        (place, len(companies.get(place.club_id, board.Company()).seen_by(place.player_id)))
        for place in sorted(own, key=lambda place: place.club.name.casefold())
    ]
    closed = Club.objects.filter(members__player=player.pk if player else 0, members__left_at=None)
    context = {
        "form": form,
        "places": rows,
        "closed": closed.exclude(closed_at=None) if player else (),
        "most_members": MOST_MEMBERS,
        "most_clubs": MOST_CLUBS,
    }
    return render(request, "clubs/clubs.html", context, status=422 if form.errors else 200)


@require_POST
def found_from_evening(request: HttpRequest, code: str) -> HttpResponse:
    player = find_player(request)
    room = room_asked_for(request, code, player)
    if room is None or player is None:
        return render(request, "rooms/not_found.html", status=404)
    try:
        club = api.found_from(player, room.code, _("Our club"), zone_of(request), timezone.now())
    except ClubError as error:
        messages.error(request, str(error.refusal.value))
    except RoomError as error:
        messages.error(request, str(error.problem.value))
    else:
        messages.success(request, _("Tonight’s people and games are in the club."))
        messages.info(request, _("From now on, invite people with the club’s link."))
        return redirect(club)
    return redirect("room", room.code)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def link_page(request: HttpRequest, token: str) -> HttpResponse:
    """Looking makes no guest, and the preview that a chat app makes of it names nothing."""
    club, player = Club.objects.filter(token=token, closed_at=None).first(), find_player(request)
    if club and player and memberships().filter(club=club, player=player).exists():
        return redirect(club)

    def join(club_id: int, newcomer: Player) -> None:
        name = newcomer.name
        api.join(club_id, token, newcomer, timezone.now())
        if newcomer.name != name:
            told = _(
                "The club has a %(name)s already, so you are %(new)s. "
                "If that was you on another phone, ask an admin for your place back."
            )
            messages.info(request, told % {"name": name, "new": newcomer.name})

    return _enter(request, club, join)


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def claim_page(request: HttpRequest, token: str) -> HttpResponse:
    place = (
        places.claims(timezone.now()).filter(claim=token).select_related("club", "player").first()
    )
    return _enter(
        request,
        place.club if place else None,
        lambda key, who: places.claim(key, token, who, timezone.now()),
        **dict.fromkeys(("place_of", "typed_name"), place.player.name if place else ""),
    )


def _enter(
    request: HttpRequest, club: Club | None, act: Callable[[int, Player], None], **shown: str
) -> HttpResponse:
    player = find_player(request)
    if club is None or not api.is_welcome(club, player):
        return render(request, "clubs/dead_link.html", status=404)
    if request.method == "POST":
        try:
            player = player or named_player(request)
            with transaction.atomic():  # Someone who is refused keeps their name.
                act(club.pk, named_player(request))
        except ValidationError as error:
            shown |= name_refusal(request, error)
        except ClubError as error:
            shown["refusal"] = str(error.refusal.value)
        else:
            return redirect(club)
    is_in = player and memberships().filter(club=club, player=player).exists()
    context = {"name": club.name, "player": player, "own": is_in and club, **shown}
    return render(request, "clubs/link.html", context, status=422 if request.POST else 200)
