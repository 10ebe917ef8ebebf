"""The profile, your own games, following, the leaderboard, and the choice of who sees them."""

from datetime import UTC, datetime, time
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_POST, require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.http import HttpResponseClientRefresh

from accounts.forms import number_in, posted
from accounts.models import Player, User
from accounts.players import find_player, require_player
from accounts.privacy import Fact, may_see
from games.conduct.blocks import distance_kept
from games.invitations.acquaintances import mates_of
from games.profiles import boards, charts, following, history, statistics
from games.profiles.forms import PrivacyForm
from games.ratings.models import PROVISIONAL_GAMES, RIVALS_TO_BE_LISTED, Rating
from games.ratings.settling import month_of


@require_safe
@vary_on_headers("HX-Request")
@cache_control(private=True, no_cache=True)
def profile(request: HttpRequest, name: str) -> HttpResponse:
    player = _account_or_404(name)
    viewer = find_player(request)
    context: dict[str, Any] = {"player": player, "viewer": viewer, "own": viewer == player}
    shown = may_see(viewer, Fact.HISTORY, player)
    if shown:
        context |= _history(request, player, viewer)
        if request.htmx:  # type: ignore[attr-defined]
            return _history_fragment(request, context)
        context |= _figures(player, viewer, context["filters"])
    elif request.htmx:  # type: ignore[attr-defined]
        return HttpResponseClientRefresh()
    if viewer == player:
        context["followed"] = following.followed_by(player)
    elif viewer:
        # The viewer's own games, which no choice of the other's takes from them.
        context["duel"] = statistics.head_to_head(viewer, player)
        context["follows"] = following.follows(viewer, player)
        context["distance"] = distance_kept(viewer.pk, player.pk)
        context["known"] = context["follows"] or player.pk in mates_of(viewer, timezone.now())
    return render(request, "profiles/profile.html", context | {"shown": shown})


@require_safe
@vary_on_headers("HX-Request")
@cache_control(private=True, no_cache=True)
def your_games(request: HttpRequest) -> HttpResponse:
    """The viewer's history, for guests too, who have no profile."""
    player = find_player(request)
    context: dict[str, Any] = {"own": True}
    if player:
        context |= _history(request, player, player)
        if request.htmx:  # type: ignore[attr-defined]
            return _history_fragment(request, context)
        context |= _filter_choices(player, context["filters"], following.recent_mates(player, 20))
    elif request.htmx:  # type: ignore[attr-defined]
        return HttpResponseClientRefresh()
    return render(request, "profiles/your_games.html", context)


def _history(request: HttpRequest, player: Player, viewer: Player | None) -> dict[str, Any]:
    filters = history.Filters.read(request.GET)
    more = number_in(request.GET, "more") if request.htmx else 0  # type: ignore[attr-defined]
    wanted = filters.page_before(more) if more else filters
    return {"filters": filters, "more": more, "page": history.page_of(player, viewer, wanted)}


def _history_fragment(request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
    return render(request, f"profiles/{'rows' if context['more'] else 'games'}.html", context)


def _filter_choices(
    player: Player, filters: history.Filters, mates: list[Player]
) -> dict[str, Any]:
    totals = statistics.totals_of(player)
    return {
        "totals": totals,
        "modes": history.modes_among({total.tally.seats for total in totals}, filters),
        "outcomes": history.OUTCOME_NAMES,
        "suggested": sorted({other.name for other in mates if other.user_id}),
    }


def _figures(player: Player, viewer: Player | None, filters: history.Filters) -> dict[str, Any]:
    partners = statistics.best_partners(player, viewer)
    mates = [partner.other for partner in partners]
    if viewer:
        mates += following.recent_mates(player, most=20) if viewer == player else [viewer]
    return _filter_choices(player, filters, mates) | {
        "ratings": charts.ratings_of(player),
        "provisional_games": PROVISIONAL_GAMES,
        "partners": partners,
    }


@require_POST
def follow(request: HttpRequest, name: str) -> HttpResponse:
    player = _account_or_404(name)
    page = reverse("profile", args=[player.name])
    if not request.user.is_authenticated:
        return redirect_to_login(page, reverse("account_login"))
    viewer, named = require_player(request), {"name": player.name}
    try:
        if request.POST.get("follow") == "no":
            following.unfollow(viewer, player)
            messages.success(request, _("You no longer follow %(name)s.") % named)
        else:
            following.follow(viewer, player)
            messages.success(request, _("You follow %(name)s.") % named)
    except following.NotFollowedError as refusal:
        messages.error(request, str(refusal))
    at_home = request.POST.get("back") == "home"
    return redirect(f"{reverse('home')}#table-mates" if at_home else page)


@require_safe
@cache_control(private=True, no_cache=True)
def leaderboard(request: HttpRequest) -> HttpResponse:
    mode = "solo" if request.GET.get("mode") == "solo" else "teams"
    period = "month" if request.GET.get("period") == "month" else "all"
    viewer = find_player(request)
    month = month_of(timezone.now())
    if period == "month":
        board = boards.of_month(month, viewer, teams=mode == "teams")
    else:
        board = boards.of_all_time(viewer, teams=mode == "teams")
    context = {
        "mode": mode,
        "period": period,
        "month_began": datetime.combine(month, time(), UTC),
        "board": board,
        "opted_out": viewer and not board.own and not may_see(viewer, Fact.RANK, viewer),
        "rivals_needed": RIVALS_TO_BE_LISTED,
        "unlisted": Rating.objects.filter(
            player=viewer, teams=mode == "teams", listed=False
        ).first(),
        "provisional_games": PROVISIONAL_GAMES,
    }
    return render(request, "profiles/leaderboard.html", context)


@never_cache
@login_required
def privacy_choices(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    saved = {name: getattr(request.user, name) for name in PrivacyForm.base_fields}
    form = PrivacyForm(posted(request), initial=saved)
    if not form.is_valid():
        return render(request, "profiles/choices.html", {"form": form})
    User.objects.filter(pk=request.user.pk).update(**form.cleaned_data)
    messages.success(request, _("Saved."))
    return redirect("privacy_choices")


def _account_or_404(name: str) -> Player:
    if player := history.find_account(name):
        return player
    raise Http404
