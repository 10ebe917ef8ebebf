"""A tournament as a moderator sees it, and closing it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.forms import posted
from accounts.models import User
from games.moderation import conflicts, dossier, listing, roles, tournament_acts
from games.moderation.forms import ReasonForm
from games.moderation.models import Act
from games.moderation.report_acts import open_reports
from games.moderation.views.asking import ask
from games.moderation.views.frame import show
from games.moderation.views.gate import needs
from games.tournaments.api import open_rooms
from games.tournaments.models import Close, Tournament


@needs()
@require_safe
def tournament_page(request: HttpRequest, moderator: User, code: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, code=code)
    conflict = conflicts.over_tournament(moderator, tournament)
    is_closed = tournament.ending == Close.MODERATED
    reports = open_reports(moderator).filter(tournament=tournament)
    reports = reports.select_related("reporter", "tournament")
    context = {
        "tournament": tournament,
        "conflict": conflict,
        "may_act": not (conflict or is_closed) and moderator.has_perm(roles.ACT_ON_ROOMS),
        "size": tournament.people().count(),
        "round": tournament.last_round(),
        "rooms": listing.listed(open_rooms(tournament), moderator),
        "open": dossier.evidence_of(reports.order_by("-pk")[: dossier.MOST_SHOWN]),
    }
    return show(request, moderator, "tournament", context)


@needs(roles.ACT_ON_ROOMS)
def close(request: HttpRequest, moderator: User, code: str) -> HttpResponse:
    tournament = get_object_or_404(Tournament, code=code)
    return ask(
        request,
        moderator,
        Act.CLOSE_TOURNAMENT,
        ReasonForm(posted(request)),
        lambda warrant: tournament_acts.close(warrant, tournament.pk),
        conflict=conflicts.over_tournament(moderator, tournament),
        back=reverse("moderation_tournament", args=[code]),
        about=tournament.name,
        quote=tournament.notice,
    )
