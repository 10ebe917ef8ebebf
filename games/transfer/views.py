"""The import page, the download of one's games, and the way into a trial."""

from contextlib import suppress
from typing import Any, Final

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_safe

from accounts import players
from accounts.limits import Limit, LimitReachedError, network_of
from games.lobby import tables
from games.lobby.views import chosen_level, warns_of_other_seat
from games.play.copying import NobodyToMoveError, position_in
from games.play.models import Game
from games.play.streaming import json_attachment
from games.rooms import api
from games.rules.malformed import Cause
from games.rules.ruleset import SEATS
from games.transfer import exporting, importing
from games.transfer.faults import CAUSES

ATTEMPTS: Final = Limit("import-attempts", most=600, seconds=3600)
IMPORTS: Final = Limit("imports", most=120, seconds=3600)
EXPORTS: Final = Limit("exports", most=6, seconds=3600)
TRIALS: Final = Limit("trials", most=1200, seconds=3600)
LARGEST_POST: Final = 2_500_000
"""Room for 1 MB as UTF-16, yet below the size at which Django answers with a bare 400."""


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def import_game(request: HttpRequest) -> HttpResponse:
    """The CSRF check parses the whole body, so it follows the check of its size."""
    if request.method != "POST":
        return _import_page(request)
    if (_number(request.META.get("CONTENT_LENGTH", "")) or 0) > LARGEST_POST:
        request.method = "GET"  # Or the page's language switch would read the body.
        too_large = _("That is too large. Import one record at a time.")
        return _import_page(request, 413, error=f"{too_large} {CAUSES[Cause.TOO_LARGE]}")
    return _import(request)


@csrf_protect
def _import(request: HttpRequest) -> HttpResponse:
    text, upload = request.POST.get("record", ""), request.FILES.get("file")
    network = network_of(request.META.get("REMOTE_ADDR"))
    try:
        IMPORTS.check(network)
        ATTEMPTS.spend(network)
        game = importing.import_record(
            upload.read() if upload else text,
            _number(request.POST.get("number", "")),
            timezone.now(),
        )
    except LimitReachedError:
        error = _("Too many imports from your network. Try again in an hour.")
        return _import_page(request, 429, text=text, error=error)
    except importing.RefusedError as refusal:
        several = isinstance(refusal, importing.SeveralRecordsError) or "number" in request.POST
        return _import_page(
            request, 422, text=text, error=str(refusal), several=several, uploaded=bool(upload)
        )
    with suppress(LimitReachedError):  # Another import has just taken the last place.
        IMPORTS.spend(network)
    return redirect("replay", game.public_id)


def _import_page(request: HttpRequest, status: int = 200, **extra: Any) -> HttpResponse:
    player = players.find_player(request)
    context = {
        "has_games": player is not None and exporting.games_of(player).exists(),
        "hands": importing.MOST_HANDS,
        "moves": importing.MOST_MOVES,
        "hourly": IMPORTS.most,
        **extra,
    }
    return render(request, "transfer/import.html", context, status=status)


@never_cache
@require_safe
def export_games(request: HttpRequest) -> HttpResponseBase:
    player = players.find_player(request)
    if player is None or not exporting.games_of(player).exists():
        messages.info(request, _("You have no ended games to download yet."))
        return redirect("import_game")
    EXPORTS.spend(str(player.pk))
    lines = exporting.record_lines(player)
    return json_attachment(request, "murlan-games.jsonl", lines, "application/x-ndjson")


@warns_of_other_seat
def try_it(request: HttpRequest, public_id: str) -> HttpResponse:
    origin = get_object_or_404(Game.objects.revealed(), public_id=public_id)
    hand, move, seat = (_number(request.POST.get(name, "")) for name in ("hand", "move", "seat"))
    TRIALS.spend(network_of(request.META.get("REMOTE_ADDR")))  # Each copies a log.
    try:
        position = position_in(origin, hand or 0, move or 0, seat if seat in SEATS else None)
    except NobodyToMoveError:
        messages.info(request, _("Nobody is to move there. Choose a moment during a hand."))
        return redirect("replay", public_id)
    spec = tables.trial(players.require_player(request), position, chosen_level(request))
    code = api.open_table(spec, timezone.now(), give_up=request.POST.get("give_up", ""))
    return redirect("room", code)


def _number(text: str) -> int | None:
    text = str(text).strip()
    return int(text[:12]) if text.isascii() and text.isdigit() else None
