"""The profile, following and the leaderboard."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers

from accounts.models import Player
from accounts.players import find_player, require_player
from games.conduct.blocks import blocks_between, distance_kept
from games.profiles import boards, charts, following, history, statistics
from games.ratings.models import PROVISIONAL_GAMES, RIVALS_TO_BE_LISTED, Rating
from games.ratings.settling import month_of


@require_safe
@vary_on_headers("HX-Request")
@cache_control(private=True, no_cache=True)
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = _account_or_404(name)
    viewer = find_player(request)
    filters = history.Filters.read(request.GET)
    context: dict[str, Any] = {
        "player": player,
        "own": viewer == player,
        "filters": filters,
        "page": history.page_of(player, viewer, filters),
    }
    if request.htmx:  # type: ignore[attr-defined]
        part = "rows" if filters.before else "games"
        return render(request, f"profiles/{part}.html", context)
    partners = statistics.best_partners(player, viewer)
    context |= {
        "ratings": charts.ratings_of(player),
        "provisional_games": PROVISIONAL_GAMES,
        "totals": statistics.totals_of(player),
        "partners": partners,
        "outcomes": history.OUTCOME_NAMES,
    }
    suggested = [partner.other for partner in partners]
    if viewer == player:
        suggested += following.recent_mates(player, most=20)
        context["followed"] = following.followed_by(player)
    elif viewer:
        suggested.append(viewer)
        context["duel"] = statistics.head_to_head(viewer, player)
        context["follows"] = following.follows(viewer, player)
        context["distance"] = distance_kept(viewer.pk, player.pk)
    context["suggested"] = sorted({other.name for other in suggested if other.user_id})
    return render(request, "profiles/profile.html", context)


@require_POST
def follow(request: HttpRequest, name: str) -> HttpResponse:
    player = _account_or_404(name)
    page = reverse("profile", args=[player.name])
    if not request.user.is_authenticated:
        return redirect_to_login(page, reverse("account_login"))
    viewer = require_player(request)
    if request.POST.get("follow") == "no":
        following.unfollow(viewer, player)
    elif blocks_between(viewer.pk, [player.pk]).exists():
        messages.error(request, _("You cannot follow this player."))
    elif viewer != player and not following.follow(viewer, player):
        refusal = _("You can follow up to %(most)d players. Unfollow someone first.")
        messages.error(request, refusal % {"most": following.MOST_FOLLOWED})
    return redirect("home" if request.POST.get("back") == "home" else page)


@require_safe
@cache_control(private=True, no_cache=True)
def leaderboard(request: HttpRequest) -> HttpResponse:
    mode = "solo" if request.GET.get("mode") == "solo" else "teams"
    period = "month" if request.GET.get("period") == "month" else "all"
    viewer = find_player(request)
    if period == "month":
        board = boards.of_month(month_of(timezone.now()), viewer, teams=mode == "teams")
    else:
        board = boards.of_all_time(viewer, teams=mode == "teams")
    context = {
        "mode": mode,
        "period": period,
        "board": board,
        "rivals_needed": RIVALS_TO_BE_LISTED,
        "unlisted": Rating.objects.filter(
            player=viewer, teams=mode == "teams", listed=False
        ).first(),
        "provisional_games": PROVISIONAL_GAMES,
    }
    return render(request, "profiles/leaderboard.html", context)


def _account_or_404(name: str) -> Player:
    if player := history.find_account(name):
        return player
    raise Http404
