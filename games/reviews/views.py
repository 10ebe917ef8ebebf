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
from games.play.models import Game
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
    seats = log.seats_of(review.game)
    record = log.read_log(review.game, seats)
    state = log.final_state(review.game, record)
    player = players.find_player(request)
    own_seat = next((seat.number for seat in seats if player and seat.player == player), 0)
    seat = {str(one.number): one.number for one in seats}.get(request.GET.get("seat", ""), own_seat)
    judgements = list(review.judgements.all())
    own = [judgement for judgement in judgements if judgement.seat == seat]
    return {
        "seat": seat,
        "name": record.players[seat],
        "teams": state.rules.teams,
        "summaries": report.summaries(record.players, judgements),
        "mistakes": report.costliest(own, record),
        "graphs": report.graphs(own, state),
        "range": report.points_range(state),
    }
