"""A club as a moderator sees it, and the acts on it. Its link and notebook are not shown."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_safe

from accounts.forms import posted
from accounts.models import User
from games.clubs.models import Club, Role
from games.moderation import club_acts, conflicts, dossier, roles
from games.moderation.audit import Warrant
from games.moderation.forms import ClubNameForm, ReasonForm
from games.moderation.models import Act
from games.moderation.report_acts import open_reports
from games.moderation.views.asking import ask
from games.moderation.views.frame import show
from games.moderation.views.gate import needs


@needs()
@require_safe
def club_page(request: HttpRequest, moderator: User, public_id: str) -> HttpResponse:
    club = get_object_or_404(Club, public_id=public_id)
    conflict = conflicts.over_club(moderator, club)
    reports = open_reports(moderator).filter(club=club).select_related("reporter", "room", "game")
    context = {
        "club": club,
        "conflict": conflict,
        "may_act": not (conflict or club.closed_at) and moderator.has_perm(roles.ACT_ON_ROOMS),
        "size": club.people().count(),
        "running_it": club.people().exclude(role=Role.MEMBER).select_related("player"),
        "open": dossier.evidence_of(reports.order_by("-pk")[: dossier.MOST_SHOWN]),
    }
    return show(request, moderator, "club", context)


@needs(roles.ACT_ON_ROOMS)
def act_on_club(request: HttpRequest, moderator: User, public_id: str, act: Act) -> HttpResponse:
    club = get_object_or_404(Club, public_id=public_id)
    form = (ClubNameForm if act is Act.RENAME_CLUB else ReasonForm)(posted(request))

    def do(warrant: Warrant) -> None:
        if act is Act.RENAME_CLUB:
            club_acts.rename(warrant, club.pk, form.cleaned_data["name"])
        elif act is Act.CLEAR_NOTE:
            club_acts.clear_note(warrant, club.pk)
        else:
            club_acts.close(warrant, club.pk)

    return ask(
        request,
        moderator,
        act,
        form,
        do,
        conflict=conflicts.over_club(moderator, club),
        back=reverse("moderation_club", args=[public_id]),
        about=club.name,
        quote=club.note if act is Act.CLEAR_NOTE else "",
    )
