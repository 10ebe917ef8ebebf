"""A day's page, the button that begins its game, and two games side by side."""

from datetime import date
from typing import Any, Final

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.forms import number_in
from accounts.models import Player
from accounts.players import find_player
from accounts.privacy import Fact, hidden, may_see
from games.daily import attempts, board, comparison, days, sharing, streaks
from games.daily.models import MOST_POINTS, Attempt
from games.lobby.home import home_page
from games.lobby.names import named_player
from games.lobby.views import name_refusal, warns_of_other_seat
from games.replays.timeline import timeline_of
from games.rooms.screens import origin_of

MOST_WAITING: Final = 3


@warns_of_other_seat
def play(request: HttpRequest, day: date | None = None) -> HttpResponse:
    """Without a day it is today's, however long the page has been open."""
    now = timezone.now()
    today = days.day_at(now)
    if day and not days.first_day(today) <= day <= today:
        raise Http404
    try:
        player = named_player(request)
    except ValidationError as error:
        return home_page(request, status=422, **name_refusal(request, error))
    attempt = attempts.begin(player, day or today, now)
    return redirect(attempts.room_of(attempt) if attempt.is_running else "daily")


@require_safe
@never_cache
def day_page(request: HttpRequest, day: date | None = None) -> HttpResponse:
    viewer, today = find_player(request), days.day_at(timezone.now())
    day, first_day = day or today, days.first_day(today)
    if not first_day <= day <= today:
        raise Http404
    own = attempts.attempts_of(viewer, day)
    shown = _chosen(request, own)
    streak = streaks.streak_of(viewer, today) if viewer else 0
    spread = board.spread_of(day)
    month = _month(request, first_day, today) or day
    waiting = Attempt.objects.filter(game__room__seats__player=viewer, game__ended_at=None)
    context = {
        "day": day,
        "today": today,
        "yesterday": today - days.ONE_DAY,
        "ends_at": days.end_of(today),
        "player": viewer,
        "running": any(one.is_running for one in own),
        "merged": any(not one.counted and days.day_at(one.game.started_at) == day for one in own),
        "cut_short": any(one.counted and not (one.is_running or one.places) for one in own),
        "waiting": viewer and waiting.exclude(day=day).order_by("-counted", "-day")[:MOST_WAITING],
        "shown": shown,
        "more_games": [one for one in own if one.places and one != shown],
        "most": MOST_POINTS,
        "streak": streak,
        "spread": spread,
        "month": streaks.month_of(viewer, month, first_day, today),
    }
    # What the cards are worth is a hint, so today's scores wait for one's own.
    if day < today or (own and not own[0].is_running):
        context |= _board(request, day, viewer, spread)
    if shown:
        context |= _result(request, shown, spread, streak if day == today else 0, today)
    return render(request, "daily/day.html", context)


def _chosen(request: HttpRequest, own: list[Attempt]) -> Attempt | None:
    """Of the viewer's finished games, the one that the address names, or else the first."""
    for attempt in own:
        attempts.bring_up_to_date(attempt)
    finished = [one for one in own if one.places]
    return min(
        finished, key=lambda one: one.game.public_id != request.GET.get("game"), default=None
    )


def _query(own: Attempt) -> str:
    """Names it to `_chosen`. The counted game needs no name, and stays out of a copied address."""
    return "" if own.counted else f"game={own.game.public_id}"


def _month(request: HttpRequest, first_day: date, today: date) -> date | None:
    try:
        return min(max(date.fromisoformat(f"{request.GET.get('month')}-01"), first_day), today)
    except ValueError:
        return None


def _board(
    request: HttpRequest, day: date, viewer: Player | None, spread: board.Spread
) -> dict[str, Any]:
    after = request.GET.get("after", "")[:12]
    lines = board.page_of(day, viewer, spread, after)
    return {
        "has_board": spread.total > 0,
        "followed": board.followed(day, viewer, spread) if viewer and viewer.user_id else (),
        "lines": lines[: board.PAGE],
        "after": after,
        "next_after": lines[-2].public_id if len(lines) > board.PAGE else None,
        "opted_out": viewer and not may_see(viewer, Fact.RANK, viewer),
    }


def _result(
    request: HttpRequest, shown: Attempt, spread: board.Spread, streak: int, today: date
) -> dict[str, Any]:
    bot = attempts.rival_of(shown)
    link = origin_of(request) + days.address_of(shown.day_id, today)
    return {
        "bot": bot,
        "place": spread.place_of(shown.points),
        "level": spread.people.get(shown.points, 0) - shown.counted,
        "text": shown.counted and sharing.text_of(shown, bot, streak, link),
        "own_query": _query(shown),
    }


@require_safe
@never_cache
def game_page(request: HttpRequest, public_id: str) -> HttpResponse:
    """Leads from a game to its day. Its table asks for a line about the result."""
    attempt = get_object_or_404(Attempt, game__public_id=public_id)
    is_own = attempt.player is not None and attempt.player == find_player(request)
    if request.htmx:  # type: ignore[attr-defined]
        attempts.bring_up_to_date(attempt)
        if not (is_own and attempt.places):
            return HttpResponse(status=204)
        return render(
            request, "daily/verdict.html", {"own": attempt, "bot": attempts.rival_of(attempt)}
        )
    address = days.address_of(attempt.day_id, days.day_at(timezone.now()))
    query = is_own and _query(attempt)
    return redirect(f"{address}?{query}" if query else address)


@require_safe
@never_cache
def compare_page(request: HttpRequest, public_id: str) -> HttpResponse:
    viewer = find_player(request)
    found = Attempt.objects.select_related("game", "player").filter(player__deleted_at=None)
    other = get_object_or_404(found.exclude(hidden(Fact.HISTORY, viewer)), public_id=public_id)
    if not other.places or (other.player and not other.counted and other.player != viewer):
        raise Http404
    back = days.address_of(other.day_id, days.day_at(timezone.now()))
    own = _chosen(request, attempts.attempts_of(viewer, other.day_id))
    if own is None:
        messages.info(request, _("Finish this deal yourself, and then you can compare."))
        return redirect(back)
    timelines = [timeline_of(one.game.public_id) for one in (own, other)]
    if any(timeline.damage for timeline in timelines):
        messages.info(request, _("The site cannot read one of these games."))
        return redirect(back)
    hands = comparison.compare(*timelines)
    first = next((hand for hand in hands if hand.rows), None)
    asked = number_in(request.GET, "hand")
    context = {
        "own": own,
        "other": other,
        # A guest's replay would name them.
        "other_id": "" if other.player and other.player.is_guest else other.game.public_id,
        "most": MOST_POINTS,
        "back": back,
        "own_query": _query(own),
        "tabs": list(zip(hands, own.places, other.places, strict=True)),
        "first": first,
        "hand": next((hand for hand in hands if hand.number == asked), first or hands[0]),
    }
    return render(request, "daily/compare.html", context)
