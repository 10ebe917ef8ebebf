"""The form for a report: a page, or a fragment for a drawer at the table."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods
from django.views.decorators.vary import vary_on_headers

from accounts import players
from accounts.forms import posted
from accounts.handles import find_by_handle
from accounts.limits import LimitReachedError, network_of
from accounts.models import Player
from games.conduct.blocks import Distance, keep_distance
from games.moderation.public import reports
from games.moderation.public.bans import ban_on
from games.moderation.public.forms import ReportForm
from games.moderation.public.reports import (
    REPORTS,
    REPORTS_FROM_A_NETWORK,
    Setting,
    Sighting,
    file_report,
)
from games.rooms.codes import read_code, read_long_code
from games.rooms.snapshots import room_asked_for
from games.table.problems import Problem, RoomError


@require_http_methods(["GET", "HEAD", "POST"])
@vary_on_headers("HX-Request")
@never_cache
def report(request: HttpRequest, handle: str) -> HttpResponse:
    player, viewer = find_by_handle(handle), players.find_player(request)
    seen = _sighting(request, player, viewer) if player else None
    if player is None or seen is None:
        if not request.htmx:  # type: ignore[attr-defined]
            raise Http404
        return _answer(request, refusal=Problem.NOBODY.value)
    shown: dict[str, Any] = {"player": player, "back": _way_back(request, player, seen.setting)}
    if viewer == player:
        return _answer(request, 403, refusal=_("You cannot report yourself."), **shown)
    if ban_on(request, timezone.now()):
        return _answer(request, 403, refusal=Problem.BANNED.value, **shown)
    form = ReportForm(posted(request), auto_id="report-%s")
    status = 422 if form.errors else 200
    if form.is_valid():
        try:
            return _answer(request, sent=True, **_send(request, player, seen, form), **shown)
        except LimitReachedError as limit:
            form.add_error(None, f"{_('You have sent many reports.')} {limit.advice}")
            status = 429
    sealed, attached = reports.seal(seen, player), seen.setting != Setting()
    return _answer(request, status, form=form, sealed=sealed, attached=attached, seen=seen, **shown)


def _send(request: HttpRequest, player: Player, seen: Sighting, form: ReportForm) -> dict[str, Any]:
    network, told = network_of(request.META.get("REMOTE_ADDR")), form.cleaned_data
    REPORTS_FROM_A_NETWORK.check(network)
    reporter = players.require_player(request)
    REPORTS.spend(str(reporter.pk))
    REPORTS_FROM_A_NETWORK.spend(network)
    file_report(reporter, player, told["complaint"], told["details"], seen, timezone.now())
    if told["block"]:
        try:
            keep_distance(reporter.pk, player.pk, Distance.BLOCK)
        except RoomError as error:
            return {"not_blocked": error.problem.value}
    return {"blocked": told["block"]}


def _sighting(request: HttpRequest, player: Player, viewer: Player | None) -> Sighting | None:
    if sealed := reports.unseal(request.POST.get("sealed", ""), player):
        return sealed
    setting = _setting(request, player, viewer)
    return Sighting.of(player, setting) if setting else None


def _setting(request: HttpRequest, player: Player, viewer: Player | None) -> Setting | None:
    query = request.GET
    if "room" in query:
        room = room_asked_for(request, query["room"], viewer)
        return reports.at_table(player, room.code) if room else None
    if "club" in query:
        club = query["club"]
        return reports.in_club(player, viewer, club) if viewer and club.isalnum() else None
    if "tournament" in query:
        code, address = read_long_code(query["tournament"]), request.META.get("REMOTE_ADDR")
        return reports.in_tournament(player, viewer, code, address) if code else None
    if "game" in query:
        hand, move = _number(query.get("hand", "")), _number(query.get("move", ""))
        game = query["game"]
        return reports.in_game(player, game, hand, move) if game.isalnum() else None
    return reports.last_shared(player, viewer) if viewer and viewer != player else Setting()


def _number(text: str) -> int | None:
    return int(text[:6]) if text.isascii() and text.isdigit() else None


def _way_back(request: HttpRequest, player: Player, setting: Setting) -> str:
    if "room" in request.GET:
        code = read_code(request.GET["room"])
        return reverse("room", args=[code]) if code else reverse("home")
    if setting.club_id and request.GET.get("club", "").isalnum():
        return reverse("club", args=[request.GET["club"]])
    if setting.tournament_id and (code := read_long_code(request.GET.get("tournament", ""))):
        return reverse("tournament", args=[code])
    if game := request.GET.get("game"):
        return f"{reverse('replay', args=[game])}?hand={setting.hand}&move={setting.move}"
    return reverse("profile", args=[player.name]) if player.user_id else reverse("home")


def _answer(request: HttpRequest, status: int = 200, **context: Any) -> HttpResponse:
    if request.htmx:  # type: ignore[attr-defined]
        # htmx would not swap a refusal in under its own status.
        return render(request, "moderation/public/report_form.html", context | {"drawer": True})
    return render(request, "moderation/public/report.html", context, status=status)
