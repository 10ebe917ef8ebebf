"""A club's own page, sitting down from it, and its notebook."""

from contextlib import suppress
from datetime import date

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from games.clubs import api, board, downloads, standings
from games.clubs.models import Entry, Member
from games.clubs.views.gate import for_members
from games.lobby.views import sit_down, warns_of_other_seat
from games.rooms.screens import origin_of
from games.table.fragments import word_all
from games.table.spreadsheets import spreadsheet


@for_members
@require_safe
def club_page(request: HttpRequest, me: Member) -> HttpResponse:
    club, now, language = me.club, timezone.now(), translation.get_language()
    book = board.read_book(club, now)
    company = board.read_company(now, [club.pk]).get(club.pk, board.Company())
    parts = board.page_parts(club, book, company, me.player_id, origin_of(request))
    context = {
        "club": club,
        "me": me,
        "alone": len(book.members) == 1,
        "live_stage": f"club-{club.public_id}",
        "parts": word_all(parts, language),
    }
    return render(request, "clubs/club.html", context)


@for_members
@warns_of_other_seat
def sit(request: HttpRequest, me: Member) -> HttpResponse:
    return sit_down(request, api.table_of(me, timezone.now()), me.player)


@for_members
@require_safe
def notebook_page(request: HttpRequest, me: Member) -> HttpResponse:
    club, before = me.club, standings.this_month(me.club, timezone.now())
    with suppress(ValueError):
        before = min(before, date.fromisoformat(request.GET.get("before", "")))
    ranked, people = standings.standings(club), club.people().select_related("player")
    champions, older = standings.champions(club, before)
    played = people.filter(player__in=[row.player_id for row in ranked]).order_by("player__name")
    facing = next((one for one in played if str(one.pk) == request.GET.get("of")), me)
    context = {
        "club": club,
        "me": me,
        "rows": ranked,
        "champions": champions,
        "older": older,
        "pairs": standings.best_pairs(club),
        "played": played,
        "facing": facing,
        "meetings": standings.head_to_head(facing),
    }
    return render(request, "clubs/notebook.html", context)


@for_members
@require_safe
def games_page(request: HttpRequest, me: Member) -> HttpResponse:
    before = request.GET.get("before", "")
    last = me.club.entries.filter(game__public_id=before).first() if before.isalnum() else None
    entries = standings.games(me.club, last)
    shown = entries[: standings.GAMES_A_PAGE]
    context = {
        "club": me.club,
        "me": me,
        "entries": shown,
        "before": before if last else "",
        "older": shown[-1].game.public_id if shown != entries else "",
    }
    return render(request, "clubs/games.html", context)


@require_POST
@for_members
def strike(request: HttpRequest, me: Member, game_id: str) -> HttpResponse:
    entry = get_object_or_404(Entry, club=me.club, game__public_id=game_id)
    struck, before = "count" not in request.POST, request.POST.get("before", "")
    api.set_struck(me, entry, timezone.now(), struck=struck)
    messages.success(request, _("The game is struck.") if struck else _("The game counts again."))
    query = {"before": before} if before else None
    return redirect(reverse("club_games", args=[me.club.public_id], query=query, fragment=game_id))


@for_members
@require_safe
def download(request: HttpRequest, me: Member, sheet: str) -> HttpResponseBase:
    downloads.DOWNLOADS.spend(str(me.player_id))
    if sheet == "games":
        head, rows = downloads.games_sheet(me.club, origin_of(request))
    else:
        head, rows = downloads.standings_sheet(me.club)
    return spreadsheet(request, f"murlan-{sheet}.csv", head, rows)
