"""A person's page, and the acts on them, their reports and their appeals."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from accounts.forms import posted
from accounts.models import Player, Sanction, SanctionKind, User
from accounts.standing import standing_of
from games.moderation import (
    conflicts,
    dossier,
    forms,
    listing,
    report_acts,
    resetting,
    roles,
    sanctioning,
)
from games.moderation.audit import Warrant
from games.moderation.models import Act, Appeal, Report
from games.moderation.views.asking import ask
from games.moderation.views.frame import page_of, show
from games.moderation.views.gate import needs
from games.rooms.api import rooms_of


@needs()
@require_safe
def person_page(request: HttpRequest, moderator: User, player_id: int) -> HttpResponse:
    player, now = get_object_or_404(Player, pk=player_id), timezone.now()
    reports = conflicts.reports_for(moderator).filter(player=player).order_by("-pk")
    reports = reports.select_related("reporter", "room", "game", "club", "tournament")
    page = page_of(request, reports.filter(closed_at=None))
    conflict = conflicts.over_person(moderator, player)
    context = {
        "person": player,
        "standing": standing_of(player.pk, now),
        "rooms": rooms_of(player),
        "tournaments": listing.tournaments(Q(organiser=player)),
        "conflict": conflict,
        "may_sanction": not conflict and moderator.has_perm(roles.SANCTION),
        "needs_an_admin": not conflict and resetting.needs_an_admin(player),
        "page": page,
        "open": dossier.evidence_of(page),
        "earlier": dossier.evidence_of(reports.exclude(closed_at=None)[: dossier.MOST_SHOWN]),
        "penalties": dossier.penalties_of(dossier.sanctions_of(player, now), now),
        "sharers": dossier.sharers_of(player, conflicts.reports_for(moderator), now),
        "games": dossier.games_of(player, now),
    }
    return show(request, moderator, "person", context)


@needs(roles.SANCTION)
def sanction(
    request: HttpRequest, moderator: User, player_id: int, kind: SanctionKind
) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)
    timed, standing = kind in sanctioning.TIMED_KINDS, standing_of(player.pk, timezone.now())
    form = (forms.TimedSanctionForm if timed else forms.SanctionForm)(posted(request))
    if moderator.has_perm(roles.DECIDE_REPORTS):
        reports = report_acts.open_reports(moderator).filter(player=player)
        form.offer(reports, upheld=True, ticked=True)

    def do(warrant: Warrant) -> None:
        sanctioning.give(warrant, player, kind, form.lasts, seen=request.POST.get("seen", ""))
        report_acts.close_all(warrant, player, through=form.through, upheld=True)

    return ask(
        request,
        moderator,
        kind.value,
        form,
        do,
        conflict=conflicts.over_person(moderator, player),
        back=_page(player),
        person=player,
        quote=player.user.bio if player.user and kind is SanctionKind.BIO_RESET else "",
        in_force=[one for one in (standing.ban, standing.mute) if one and timed],
        seen=sanctioning.state_of(player, kind),
    )


@needs(roles.SANCTION)
def lift(request: HttpRequest, moderator: User, sanction_id: int) -> HttpResponse:
    given = get_object_or_404(Sanction, pk=sanction_id)
    return ask(
        request,
        moderator,
        Act.LIFT,
        # It answers an appeal, which may arrive while the moderator types.
        forms.SharedReasonForm(posted(request)),
        lambda warrant: _tell(request, restored=sanctioning.lift(warrant, given)),
        conflict=conflicts.over_person(moderator, given.player),
        back=_page(given.player),
        person=given.player,
        about=given.get_kind_display(),
        quote=given.reason,
        in_force=sanctioning.lifted_along(given, timezone.now()),
    )


@needs(roles.SANCTION)
def decide_appeal(request: HttpRequest, moderator: User, appeal_id: int, act: Act) -> HttpResponse:
    appeal = get_object_or_404(Appeal, pk=appeal_id)
    player = appeal.sanction.player

    def do(warrant: Warrant) -> None:
        _tell(
            request, restored=sanctioning.decide_appeal(warrant, appeal, granted=act is Act.GRANT)
        )

    return ask(
        request,
        moderator,
        act,
        forms.SharedReasonForm(posted(request)),
        do,
        conflict=conflicts.over_person(moderator, player),
        back=reverse("moderation_appeals"),
        person=player,
        about=appeal.sanction.get_kind_display(),
        quote=appeal.text,
        in_force=sanctioning.lifted_along(appeal.sanction, timezone.now())
        if act is Act.GRANT
        else (),
    )


@needs(roles.DECIDE_REPORTS)
def close_report(request: HttpRequest, moderator: User, report_id: int, act: Act) -> HttpResponse:
    report = get_object_or_404(Report, pk=report_id)
    others = report_acts.open_reports(moderator).filter(player=report.player).exclude(pk=report.pk)
    form = forms.ReportsForm(posted(request))
    conflict, upheld = conflicts.over_report(moderator, report), act is Act.RESOLVE
    form.offer(others, upheld=upheld, ticked=False)

    def do(warrant: Warrant) -> None:
        report_acts.close_report(warrant, report, upheld=upheld)
        report_acts.close_all(warrant, report.player, through=form.through, upheld=upheld)

    return ask(
        request,
        moderator,
        act,
        form,
        do,
        conflict=conflict,
        back=reverse("moderation_reports") if conflict else _page(report.player),
        person=report.player,
        about=report.get_complaint_display(),
        quote=report.details,
    )


@needs(roles.ISSUE_RESET_LINK)
def reset_link(request: HttpRequest, moderator: User, player_id: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=player_id)

    def do(warrant: Warrant) -> HttpResponse:
        link = resetting.issue_reset_link(warrant, player, request)
        return render(request, "moderation/reset_link.html", {"person": player, "link": link})

    return ask(
        request,
        moderator,
        Act.RESET_LINK,
        forms.ReasonForm(posted(request)),
        do,
        conflict=conflicts.over_person(moderator, player),
        back=_page(player),
        person=player,
    )


def _tell(request: HttpRequest, *, restored: bool) -> None:
    if not restored:
        messages.info(
            request, _("The old name or bio has been replaced or taken, so it stays away.")
        )


def _page(player: Player) -> str:
    return reverse("moderation_person", args=[player.pk])
