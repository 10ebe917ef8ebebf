"""The import page, the download of one's games, and the way into a trial."""

from typing import Any, Final

from django.contrib import messages
from django.core.exceptions import RequestDataTooBig
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_http_methods, require_safe

from accounts import players
from accounts.limits import Limit, LimitReachedError, network_of
from games.lobby import tables
from games.lobby.home import chosen_level
from games.lobby.views import warns_of_other_seat
from games.play.copying import NobodyToMoveError, position_in, store_record
from games.play.models import Game
from games.play.streaming import attachment
from games.rooms import api
from games.rules.record_files import Entry
from games.transfer import choosing, exporting, importing

ATTEMPTS: Final = Limit("import-attempts", most=600, seconds=3600)
"""Each megabyte that is read counts as one more."""
IMPORTS: Final = Limit("imports", most=120, seconds=3600)
EXPORTS: Final = Limit("exports", most=6, seconds=3600)
TRIALS: Final = Limit("trials", most=1200, seconds=3600)
MEGABYTE: Final = 1_000_000
LONGEST_TEXT: Final = 2_500_000
"""A little below the size at which Django gives up on a form's text."""
TOO_MUCH: Final = gettext_lazy("Pasted text may take 2.5 MB at most. Choose it as a file instead.")


@csrf_exempt
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def import_game(request: HttpRequest) -> HttpResponse:
    """The CSRF check would answer too long a text with a bare 400, so it comes second."""
    if _pasted_too_much(request):
        request.method = "GET"  # Or the page's language switch would read the body.
        return _import_page(request, 413, error=TOO_MUCH)
    text = request.POST.get("record", "")
    try:
        if request.method == "POST":
            return _import(request)
        return _choice_page(request) if "kept" in request.GET else _import_page(request)
    except LimitReachedError as limit:
        too_many = _("Too many imports from your network.")
        error = f"{too_many} {limit.advice}"
        return _import_page(request, 429, text=text, error=error)
    except importing.RefusedError as refusal:
        return _import_page(request, 422, text=text, error=str(refusal))


def _pasted_too_much(request: HttpRequest) -> bool:
    try:
        # If a middleware has met the error already, the form is now without its text.
        return _length(request) > LONGEST_TEXT and not (request.FILES or "record" in request.POST)
    except RequestDataTooBig:
        return True


@csrf_protect
def _import(request: HttpRequest) -> HttpResponse:
    number = _number(request.POST.get("number", "")) or 0
    if token := request.POST.get("kept"):
        entry = choosing.entry_of(token, number)
        _spend_on_reading(request, len(entry.text))
        try:
            return _store(request, Entry(1, entry.text))
        except importing.RefusedError as refusal:  # So that it can be mended here.
            return _import_page(request, 422, text=entry.text, error=str(refusal))
    _spend_on_reading(request, _length(request))
    upload = request.FILES.get("file")
    found = importing.entries_in(
        upload.read() if upload else request.POST.get("record", "").encode()
    )
    if len(found) == 1:
        return _store(request, found[0])
    return redirect(reverse("import_game", query={"kept": choosing.keep(found, timezone.now())}))


def _store(request: HttpRequest, entry: Entry) -> HttpResponse:
    record, notes, end = importing.check(entry)
    IMPORTS.spend(network_of(request.META.get("REMOTE_ADDR")))
    now = timezone.now()
    # Or a copy's link would show cards that others have yet to play.
    reveal_at = Game.objects.sealed_until(record.proof.secret, now) if record.proof else None
    game = store_record(record, now, won=bool(end.winners), notes=notes, reveal_at=reveal_at)
    return redirect("replay", game.public_id)


def _choice_page(request: HttpRequest) -> HttpResponse:
    token = request.GET["kept"]
    page = choosing.page_with(token, _number(request.GET.get("from", "")) or 1)
    _spend_on_reading(request, sum(len(entry.text) for entry in page.entries.values()))
    context = {"token": token, "page": page, "choices": choosing.choices(page)}
    return render(request, "transfer/choose.html", context)


def _spend_on_reading(request: HttpRequest, size: int) -> None:
    for _attempt in range(1 + size // MEGABYTE):
        ATTEMPTS.spend(network_of(request.META.get("REMOTE_ADDR")))


def _length(request: HttpRequest) -> int:
    return _number(request.META.get("CONTENT_LENGTH", "")) or 0


def _import_page(request: HttpRequest, status: int = 200, **extra: Any) -> HttpResponse:
    player = players.find_player(request)
    context = {
        "has_games": player is not None and exporting.games_of(player).exists(),
        "hands": importing.MOST_HANDS,
        "moves": importing.MOST_MOVES,
        "hourly": IMPORTS.most,
        "records": importing.MOST_RECORDS,
        "largest": importing.LARGEST_FILE,
        "longest": LONGEST_TEXT,
        "too_much": TOO_MUCH,
        "megabytes": importing.LARGEST_FILE // MEGABYTE,
        "uploaded": "file" in request.FILES,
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
    return attachment(request, "murlan-games.jsonl", lines, "application/x-ndjson")


@warns_of_other_seat
def try_it(request: HttpRequest, public_id: str) -> HttpResponse:
    origin = get_object_or_404(Game.objects.revealed(), public_id=public_id)
    hand, move, seat = (_number(request.POST.get(name, "")) for name in ("hand", "move", "seat"))
    TRIALS.spend(network_of(request.META.get("REMOTE_ADDR")))  # Each copies a log.
    seat = seat if seat in range(origin.seats.filter(replaced=False).count()) else None
    try:
        position = position_in(origin, hand or 0, move or 0, seat)
    except NobodyToMoveError:
        messages.info(request, _("Nobody is to move there. Choose a moment during a hand."))
        return redirect("replay", public_id)
    spec = tables.trial(players.require_player(request), position, chosen_level(request))
    code = api.open_table(spec, timezone.now(), give_up=request.POST.get("give_up", ""))
    return redirect("room", code)


def _number(text: str) -> int | None:
    text = str(text).strip()
    return int(text[:12]) if text.isascii() and text.isdigit() else None
