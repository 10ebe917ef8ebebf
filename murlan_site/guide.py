"""The pages that teach the game and explain the site."""

from datetime import timedelta
from math import inf
from typing import Literal

from babel.dates import format_timedelta
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.views.decorators.http import require_safe

from games.bots.judging import MISTAKE_POINTS
from games.chat import messages
from games.clubs.models import MOST_CLUBS, MOST_MEMBERS
from games.clubs.places import CLAIM_LASTS
from games.clubs.standings import EVEN_GAMES
from games.conduct import cooldowns
from games.invitations.acquaintances import LATELY
from games.invitations.api import DECLINE_LASTS
from games.invitations.validity import SENDER_AWAY
from games.play.attendance import PATIENCE
from games.play.moves import TIMEOUTS_BEFORE_STAND_IN
from games.play.patience import USUAL_SECONDS
from games.profiles.following import MOST_FOLLOWED
from games.ratings import skill
from games.ratings.models import MOST_FROM_ONE_RIVAL, PROVISIONAL_GAMES, RIVALS_TO_BE_LISTED
from games.reviews.requesting import MOST_A_DAY
from games.rooms import sweep
from games.rooms.bench import MOST_BENCHED
from games.rooms.models import LINK_LASTS
from games.rooms.tally import EVENING_BREAK
from games.rules import CLASSIC, STANDARD
from games.table.wording import SEATED_LEVELS, SWITCHES
from games.tournaments.models import FEWEST_PEOPLE, MOST_PEOPLE


@require_safe
def rules(request: HttpRequest) -> HttpResponse:
    switches = [
        {"label": label, "help": text, "on": (getattr(STANDARD, name), getattr(CLASSIC, name))}
        for name, (label, text) in SWITCHES.items()
    ]
    return render(request, "guide/rules.html", {"switches": switches, "points": STANDARD.points})


@require_safe
def fair(request: HttpRequest) -> HttpResponse:
    return render(request, "guide/fair.html")


@require_safe
def help_page(request: HttpRequest) -> HttpResponse:
    """Every figure is the constant that the site acts on, so the page cannot fall behind."""
    waits = {
        "offline": sweep.STAND_IN_AFTER,
        "patience": PATIENCE,
        "deserted": sweep.DESERTED_AFTER,
        "idle": sweep.IDLE_AFTER,
        "practice": sweep.WAITING_GAME_IDLE_AFTER,
        "link": LINK_LASTS,
        "pause": sweep.LONGEST_PAUSE,
        "evening": EVENING_BREAK,
        "claim": CLAIM_LASTS,
        "reset": timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT),
        "chat": messages.KEPT_FOR,
        "lately": LATELY,
        "declined": DECLINE_LASTS,
        "sender_away": SENDER_AWAY,
        "remembered": cooldowns.REMEMBERED_FOR,
        "shortest_pause": cooldowns.COOL_DOWNS[1],
        "longest_pause": cooldowns.COOL_DOWNS[-1],
    }
    context = {
        "wait": {name: _in_words(wait) for name, wait in waits.items()},
        "seconds": USUAL_SECONDS,
        "timeouts": TIMEOUTS_BEFORE_STAND_IN,
        "start": round(skill.NEWCOMER.mu),
        "provisional": PROVISIONAL_GAMES,
        "rival": MOST_FROM_ONE_RIVAL,
        "needed": RIVALS_TO_BE_LISTED,
        "even_games": EVEN_GAMES,
        "most_members": MOST_MEMBERS,
        "most_clubs": MOST_CLUBS,
        "benched": MOST_BENCHED,
        "fewest": FEWEST_PEOPLE,
        "most": MOST_PEOPLE,
        "followed": MOST_FOLLOWED,
        "reviews": MOST_A_DAY,
        "levels": SEATED_LEVELS,
        "mistake": MISTAKE_POINTS,
    }
    return render(request, "guide/help.html", context)


def _in_words(wait: timedelta) -> str:
    unit: Literal["day", "hour", "minute"]
    unit = "day" if wait.days else "hour" if wait >= timedelta(hours=1) else "minute"
    # An endless threshold keeps Babel to that unit, where it would call seven days a week.
    return format_timedelta(wait, unit, threshold=inf, locale=translation.get_language())
