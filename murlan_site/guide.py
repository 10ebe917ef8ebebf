"""The page that teaches the game."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.rules import CLASSIC, STANDARD
from games.rules.scoring import POINTS_BY_PLACE
from games.table.wording import SWITCHES


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    switches = [
        {"label": label, "help": text, "on": (getattr(STANDARD, name), getattr(CLASSIC, name))}
        for name, (label, text) in SWITCHES.items()
    ]
    return render(request, "guide/rules.html", {"switches": switches, "points": POINTS_BY_PLACE})
