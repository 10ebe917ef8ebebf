"""Making a tournament, entering it alone or as a partner, and leaving it."""

from typing import Final

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from accounts.forms import posted
from accounts.models import Player
from accounts.players import find_player, require_player
from games.clubs.forms import zone_of
from games.lobby.names import named_player
from games.lobby.views import name_refusal
from games.tournaments import api
from games.tournaments.api import Refusal, TournamentError
from games.tournaments.forms import PlanForm
from games.tournaments.models import FEWEST_PEOPLE, MOST_PEOPLE, Tournament
from games.tournaments.views.pages import show_tournament, with_tournament

MOST_LISTED: Final = 30


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def tournaments_page(request: HttpRequest) -> HttpResponse:
    player = find_player(request)
    form = PlanForm(player, posted(request), initial={"club": request.GET.get("club", "")})
    with timezone.override(zone_of(request)):
        is_valid = form.is_valid()
    if is_valid:
        try:
            return redirect(api.create(require_player(request), form.plan(), timezone.now()))
        except TournamentError as error:
            form.add_error("name", str(error.refusal.value))
    for name in list(form.errors)[:1]:  # It may lie below the first screen.
        form.fields[name].widget.attrs["autofocus"] = True
    own = api.shown_to(player.pk) if player else Tournament.objects.none()
    context = {
        "form": form,
        "own": own.order_by(F("ended_at").desc(nulls_first=True), "-pk")[:MOST_LISTED],
        "fewest": FEWEST_PEOPLE,
        "most": MOST_PEOPLE,
    }
    return render(
        request, "tournaments/tournaments.html", context, status=422 if form.errors else 200
    )


@with_tournament
def enter(request: HttpRequest, tournament: Tournament, viewer: Player | None) -> HttpResponse:
    if request.method == "POST" and (refused := _enter(request, tournament, viewer)):
        return show_tournament(request, tournament, find_player(request), 422, **refused)
    return redirect(tournament)


@require_http_methods(["GET", "HEAD", "POST"])
@with_tournament
def partner_page(
    request: HttpRequest, tournament: Tournament, viewer: Player | None, token: str
) -> HttpResponse:
    if viewer and tournament.people().filter(player=viewer, entry__token=token).exists():
        return redirect(tournament)
    pair = api.open_pair(tournament, token)
    if pair is None or tournament.ended_at:
        raise TournamentError(Refusal.ENDED if tournament.ended_at else Refusal.DEAD_LINK)
    context: dict[str, object] = {"tournament": tournament, "asker": pair.entrants.first()}
    if request.method == "POST":
        if not (refused := _enter(request, tournament, viewer, token)):
            return redirect(tournament)
        context |= refused
    context["player"] = find_player(request)
    return render(request, "tournaments/partner.html", context, status=422 if request.POST else 200)


def _enter(
    request: HttpRequest, tournament: Tournament, viewer: Player | None, token: str = ""
) -> dict[str, str]:
    """Returns what the name field says, if their name is refused."""
    try:
        viewer = viewer or named_player(request)
        with transaction.atomic():  # Someone who is refused keeps their name.
            player = named_player(request)
            name = player.name
            api.enter(tournament.pk, player, timezone.now(), token)
    except ValidationError as error:
        return name_refusal(request, error)
    if player.name != name:
        told = _("There is a %(name)s here already, so you are %(new)s.")
        messages.info(request, told % {"name": name, "new": player.name})
    return {}


@require_http_methods(["GET", "HEAD", "POST"])
@with_tournament
def leave(request: HttpRequest, tournament: Tournament, viewer: Player | None) -> HttpResponse:
    if viewer is None or tournament.ended_at or not tournament.people().filter(player=viewer):
        return redirect(tournament)
    if request.method != "POST":
        begun = tournament.rounds.count()
        context = {
            "tournament": tournament,
            "has_begun": begun > 0,
            "is_last": begun == tournament.round_count,
        }
        return render(request, "tournaments/leave.html", context)
    api.CHANGES.spend(str(viewer.pk))
    api.leave(tournament.pk, viewer.pk, timezone.now())
    return redirect(tournament)
