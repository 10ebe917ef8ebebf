"""The home page, and the choices that its form remembers."""

from dataclasses import replace
from typing import Any, Final

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone, translation
from django.utils.safestring import SafeString
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts import players
from accounts.models import Player
from games.lobby import panels
from games.lobby.tables import PRACTICE_TABLES, USUAL_PRACTICE, new_offer
from games.play.lengths import span_of_minutes
from games.play.lifecycle import DEFAULT_BOT
from games.rules import STANDARD
from games.rules.ruleset import MOST_SEATS
from games.table.fragments import word_all
from games.table.wording import BOT_LEVELS

MODES: Final = {"teams": replace(STANDARD, teams=True), "solo": STANDARD}


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    return home_page(request)


def home_page(request: HttpRequest, status: int = 200, **extra: Any) -> HttpResponse:
    player = players.find_player(request)
    context = {
        "is_home": True,
        "player": player,
        "parts": _parts(player),
        "mode": chosen_mode(request),
        "level": chosen_level(request),
        "levels": BOT_LEVELS,
        "offer": new_offer(),
        "modes": [(name, rules, span_of_minutes(rules)) for name, rules in MODES.items()],
        "table": chosen_table(request),
        "tables": [
            (name, rules, span_of_minutes(rules, replace(rules, teams=rules.seats == MOST_SEATS)))
            for name, rules in PRACTICE_TABLES.items()
        ],
        **extra,
    }
    return render(request, "lobby/home.html", context, status=status)


def _parts(player: Player | None) -> dict[str, SafeString]:
    own = panels.read_own([player.pk])[player.pk] if player else panels.Own()
    # A crowd of newcomers shares one read. A player may have just left a table, which must show.
    board = (player is None and panels.Board.latest) or panels.read_board(timezone.now())
    panels.Board.asked_for = True
    parts = own.card | board.lists(own.company) | board.friends(own)
    return word_all(parts, translation.get_language())


def chosen_mode(request: HttpRequest) -> str:
    mode = request.POST.get("mode") or request.COOKIES.get("mode")
    return "solo" if mode == "solo" else "teams"


def chosen_table(request: HttpRequest) -> str:
    table = request.POST.get("table") or request.COOKIES.get("table", "")
    return table if table in PRACTICE_TABLES else USUAL_PRACTICE


def chosen_level(request: HttpRequest) -> str:
    level = request.POST.get("level") or request.COOKIES.get("level", "")
    return level if level in BOT_LEVELS else DEFAULT_BOT
