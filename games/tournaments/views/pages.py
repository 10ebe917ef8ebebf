"""What anyone with the code may look at: the tournament, its projector, its rounds and its CSV."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, Final

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.limits import Limit, network_of
from accounts.models import Player
from accounts.players import find_player
from games.rooms.codes import read_long_code
from games.rooms.screens import origin_of
from games.table.fragments import word_all
from games.table.spreadsheets import Cell, spreadsheet
from games.tournaments import api
from games.tournaments.board import Board
from games.tournaments.forms import NoticeForm
from games.tournaments.models import TIME_A_HAND, Close, Table, Tournament
from games.tournaments.results import Results
from games.tournaments.standings import Field

DOWNLOADS: Final = Limit("tournament-downloads", most=600, seconds=3600)

_View = Callable[Concatenate[HttpRequest, ...], HttpResponseBase]
_OwnView = Callable[Concatenate[HttpRequest, Tournament, Player | None, ...], HttpResponseBase]


def with_tournament(view: _OwnView) -> _View:
    """Hands the view the tournament and the visitor, and shows what it refuses on its page.

    To anyone outside the club, a club's tournament is like one that does not exist.
    """

    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, /, code: str, **more: Any) -> HttpResponseBase:
        viewer, known = find_player(request), read_long_code(code)
        address, viewer_id = request.META.get("REMOTE_ADDR"), viewer.pk if viewer else None
        tournament = api.find_tournament(known, address, viewer_id) if known else None
        if tournament is None or tournament.ending == Close.MODERATED:
            context = {"closed": tournament is not None}
            return render(request, "tournaments/not_found.html", context, status=404)
        try:
            return view(request, tournament, viewer, **more)
        except api.TournamentError as error:
            messages.error(request, str(error.refusal.value))
            return redirect(tournament)

    return guarded


@require_safe
@with_tournament
def tournament_page(
    request: HttpRequest, tournament: Tournament, viewer: Player | None
) -> HttpResponse:
    return show_tournament(request, tournament, viewer)


def show_tournament(
    request: HttpRequest,
    tournament: Tournament,
    viewer: Player | None,
    status: int = 200,
    **more: object,
) -> HttpResponse:
    board, viewer_id = Board(tournament, timezone.now()), viewer.pk if viewer else None
    parts = board.parts(viewer_id, origin_of(request))
    context = {
        "tournament": tournament,
        "player": viewer,
        "organises": board.organises(viewer_id),
        "may_enter": board.may_enter(viewer_id),
        "has_begun": board.begun > 0,
        "minutes": int(TIME_A_HAND.total_seconds()) // 60 * tournament.rules.hands,
        "form": NoticeForm(),
        "live_stage": f"tournament-{tournament.code}",
        "listens": True,
        "parts": word_all(parts, translation.get_language()),
    }
    return render(request, "tournaments/tournament.html", context | more, status=status)


@require_safe
@with_tournament
def projector(request: HttpRequest, tournament: Tournament, viewer: Player | None) -> HttpResponse:
    board = Board(tournament, timezone.now())
    parts = board.parts(viewer.pk if viewer else None, origin_of(request), projector=True)
    context = {
        "tournament": tournament,
        "live_stage": f"projector-{tournament.code}",
        "listens": True,
        "stays": True,
        "parts": word_all(parts, translation.get_language()),
    }
    return render(request, "tournaments/projector.html", context)


@require_safe
@with_tournament
def round_page(
    request: HttpRequest, tournament: Tournament, viewer: Player | None, number: int
) -> HttpResponse:
    scored = list(tournament.rounds.filter(scored=True).order_by("number"))
    if not 1 <= number <= len(scored):
        messages.info(request, _("A round’s hands are shown once all its tables have finished."))
        return redirect(tournament)
    round_, field = scored[number - 1], Field(tournament)
    me = field.people.get(viewer.pk) if viewer else None
    results, entry_id = Results(round_, list(round_.tables.all()), field), me and me.entry_id
    hands = range(1, tournament.rules.hands + 1)
    context = {"tournament": tournament, "round": round_, "rounds": scored, "hands": hands}
    if tournament.duplicate:
        hand = next((n for n in hands if str(n) == request.GET.get("hand")), 1)
        context |= {"hand": hand, "holdings": results.holdings(hand, entry_id)}
    else:
        context["sheets"] = results.sheets(entry_id)
    return render(request, "tournaments/round.html", context)


@require_safe
@with_tournament
def download(
    request: HttpRequest, tournament: Tournament, viewer: Player | None
) -> HttpResponseBase:
    DOWNLOADS.spend(network_of(request.META.get("REMOTE_ADDR")))
    lines, size = Field(tournament).standings(), tournament.entry_size
    head = [pgettext("in standings", "Place"), _("Player"), pgettext("in a pair", "Partner")][
        : 1 + size
    ]
    head += [_("Points"), _("Opponents’ points"), _("Hands won")]
    rounds = range(1, len(lines[0].by_round) + 1) if lines else ()
    head += [pgettext("of a tournament", "Round %(number)s") % {"number": n} for n in rounds]
    rows: list[list[Cell]] = [
        [
            line.place,
            *[*(name or _("Deleted player") for name in line.names), ""][:size],
            *(line.row.score, line.row.second, line.row.third),
            *("" if tenths is None else tenths / 10 for tenths in line.by_round),
        ]
        for line in lines
    ]
    return spreadsheet(request, "murlan-standings.csv", head, rows)


@require_safe
@never_cache
def from_game(request: HttpRequest, public_id: str) -> HttpResponse:
    """A game's address is passed around, and must not give away the code to those who get it."""
    tables = Table.objects.select_related("round__tournament")
    table = tables.filter(room__game__public_id=public_id).first() or get_object_or_404(
        tables, games__game__public_id=public_id
    )
    tournament, viewer = table.round.tournament, find_player(request)
    if viewer is None or not api.involving(viewer.pk).contains(tournament):
        return redirect("tournaments")
    return redirect(tournament)
