"""Where people read their sanctions, appeal, and learn what came of their reports."""

from typing import Final

from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from accounts.forms import NAME_TAKEN
from accounts.models import Sanction
from accounts.players import find_player
from accounts.standing import standing_of
from games.moderation import resetting
from games.moderation.public import news
from games.moderation.public.bans import ban_on
from games.moderation.public.forms import AppealForm, NameForm
from games.table.problems import Problem

_MOST_IDS: Final = 200


@require_safe
@never_cache
def standing(request: HttpRequest) -> HttpResponse:
    return _page(request)


def _page(
    request: HttpRequest, typed: dict[int, AppealForm] | None = None, name: NameForm | None = None
) -> HttpResponse:
    player, now = find_player(request), timezone.now()
    cases = news.cases_of(player, now) if player else []
    reports = news.reports_by(player) if player else []
    ban = ban_on(request, now)
    context = {
        "player": player,
        "cases": [
            (case, (typed or {}).get(case.sanction.pk) or _appeal_form(case.sanction))
            for case in cases
        ],
        "name_form": name or NameForm() if player and resetting.may_rename(player) else None,
        "frozen": player and standing_of(player.pk, now).mute,
        "reports": reports,
        "unread": news.unread_among(cases, reports),
        "browsers_ban": ban if ban and not (player and player.pk == ban.player_id) else None,
    }
    status = 422 if typed or name else 200
    return render(request, "moderation/public/standing.html", context, status=status)


def _appeal_form(sanction: Sanction, request: HttpRequest | None = None) -> AppealForm:
    return AppealForm(request.POST if request else None, auto_id=f"appeal-{sanction.pk}-%s")


@require_POST
def acknowledge(request: HttpRequest) -> HttpResponse:
    """The form names what the page showed, so that nothing newer is marked as read."""
    if player := find_player(request):
        read = news.Unread(*(_ids(request, name) for name in ("sanction", "appeal", "report")))
        news.acknowledge(player, read, timezone.now())
        messages.success(request, _("Marked as read."))
    return redirect("standing")


def _ids(request: HttpRequest, name: str) -> list[int]:
    texts = request.POST.getlist(name)[:_MOST_IDS]
    return [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 18]


@never_cache
def appeal(request: HttpRequest, sanction_id: int) -> HttpResponse:
    player = find_player(request)
    if request.method != "POST" or player is None:
        return redirect("standing")
    sanction = get_object_or_404(Sanction, pk=sanction_id, player=player)
    form = _appeal_form(sanction, request)
    if not form.is_valid():
        return _page(request, {sanction.pk: form})
    if news.appeal(sanction, form.cleaned_data["text"], timezone.now()):
        messages.success(request, _("Your appeal is sent. The answer will appear here."))
    else:
        messages.info(request, _("This can no longer be appealed."))
    return redirect("standing")


@never_cache
def rename(request: HttpRequest) -> HttpResponse:
    player = find_player(request)
    if request.method != "POST" or player is None:
        return redirect("standing")
    if not resetting.may_rename(player):
        messages.info(request, _("Your name is %(name)s.") % {"name": player.name})
        return redirect("standing")
    form = NameForm(request.POST)
    if form.is_valid() and standing_of(player.pk, timezone.now()).mute:
        form.add_error("name", str(Problem.NAME_FROZEN.value))
    if form.is_valid():
        try:
            resetting.set_name(player, form.cleaned_data["name"])
        except IntegrityError:
            form.add_error("name", NAME_TAKEN)
        else:
            messages.success(request, _("Your name is %(name)s.") % {"name": player.name})
            return redirect("standing")
    return _page(request, name=form)
