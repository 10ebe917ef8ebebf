"""The review page: asking, waiting and the report."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts import players
from games.play import log
from games.play.holders import Holders
from games.play.models import Game, Seat
from games.reviews import report
from games.reviews.models import Review
from games.reviews.requesting import ask_for_review


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def review_page(request: HttpRequest, public_id: str) -> HttpResponse:
    game = get_object_or_404(Game.objects.revealed(), public_id=public_id)
    if request.method == "POST":
        if obstacle := ask_for_review(game, players.require_player(request), timezone.now()):
            messages.info(request, str(obstacle.value))
        return redirect("review", public_id)
    review = Review.objects.filter(game=game).first()
    context: dict[str, Any] = {"game": game, "review": review}
    try:
        if review:
            context |= _report(request, review) if review.finished_at else _progress(review)
    except log.DamagedError:
        return redirect("replay", public_id)  # It says what is wrong.
    return render(request, "reviews/review.html", context)


@require_safe
@never_cache
def progress(request: HttpRequest, public_id: str) -> HttpResponse:
    review = get_object_or_404(Review, game__public_id=public_id)
    if review.finished_at:
        return HttpResponseClientRefresh()
    context = {"game": review.game, "review": review, **_progress(review)}
    return render(request, "reviews/progress.html", context)


def _progress(review: Review) -> dict[str, int]:
    ahead = Review.objects.filter(finished_at=None, asked_at__lt=review.asked_at)
    return {"done": review.judgements.count(), "ahead": ahead.count()}


def _report(request: HttpRequest, review: Review) -> dict[str, Any]:
    holders = log.holders_of(review.game)
    record = log.read_log(review.game, holders.latest)
    state = log.final_state(review.game, record)
    chosen = _chosen(request, holders)
    judged = report.by_holder(review.judgements.all(), holders, record)
    shown = [one for one in holders if judged[one] or one == chosen or not one.replaced]
    return {
        "holder": chosen,
        "seat": chosen.number,
        "name": log.seat_name(chosen),
        "teams": state.rules.teams,
        "summaries": [report.summary(one, holders, judged[one]) for one in shown],
        "mistakes": report.costliest(judged[chosen], record),
        "graphs": report.graphs(judged[chosen], state),
        "range": report.points_range(state),
    }


def _chosen(request: HttpRequest, holders: Holders) -> Seat:
    """The one that the address names; or else the viewer, or whoever had the seat last."""
    player = players.find_player(request)
    own = holders.held_by(player.pk if player else None)
    numbers = {str(one.number): one.number for one in holders}
    line = holders.in_seat(numbers.get(request.GET.get("seat", ""), own.number if own else 0))
    places = {str(place): one for place, one in enumerate(line, 1)}
    return places.get(request.GET.get("holder", ""), own if own and own in line else line[-1])
