"""The review page: asking, waiting, the report and its puzzles."""

from collections import Counter
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts import players
from games.play import log
from games.play.holders import Holders
from games.play.models import Game, Seat
from games.replays.timeline import timeline_of
from games.replays.views import not_yet, revealed_or_404
from games.reviews import puzzles, report
from games.reviews.findings import finding_of
from games.reviews.models import Review
from games.reviews.requesting import ask_for_review


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def review_page(request: HttpRequest, public_id: str) -> HttpResponse:
    game = get_object_or_404(Game, public_id=public_id)
    if not game.is_revealed_to(players.find_player(request)):
        return not_yet(request, game)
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
    review = get_object_or_404(Review, game=revealed_or_404(request, public_id))
    if review.finished_at:
        return HttpResponseClientRefresh()
    context = {"game": review.game, "review": review, **_progress(review)}
    return render(request, "reviews/progress.html", context)


@require_safe
@never_cache
def puzzle_page(request: HttpRequest, public_id: str) -> HttpResponse:
    """One of a holder's mistakes, the costliest first; after the last, the ending."""
    game = revealed_or_404(request, public_id)
    timeline = timeline_of(public_id)
    review = Review.objects.filter(game=game, finished_at__isnull=False).first()
    if review is None or timeline.damage:
        return redirect("review", public_id)
    try:
        holders = log.holders_of(game)
    except log.DamagedError:
        return redirect("replay", public_id)
    holder, is_own = _chosen(request, holders)
    found = review.judgements.filter(mistake=True)
    mistakes = report.mistakes(report.by_holder(found, holders, timeline)[holder])
    query = report.summary(holder, holders, mistakes).query
    if not mistakes:
        return redirect(reverse("review", args=[public_id]) + query)
    numbers = {str(number): number for number in range(1, len(mistakes) + 2)}
    number = numbers.get(request.GET.get("puzzle", ""), 1)
    context = {"game": game, "query": query, "number": number, "count": len(mistakes)}
    if number > len(mistakes):
        findings = (finding_of(one, timeline, own=is_own) for one in mistakes)
        recap = Counter(one.reason for one in findings if one.explanation).most_common()
        return render(request, "reviews/solved.html", context | {"recap": recap})
    mistake, answered = mistakes[number - 1], "answer" in request.GET
    key = puzzles.key_of(public_id, mistake.hand, mistake.move, answered=answered)
    return puzzles.shelf.page(request, key, "reviews/puzzle.html", context | {"answered": answered})


def _progress(review: Review) -> dict[str, int]:
    ahead = Review.objects.filter(finished_at=None, asked_at__lt=review.asked_at)
    return {"done": review.judgements.count(), "ahead": ahead.count()}


def _report(request: HttpRequest, review: Review) -> dict[str, Any]:
    holders = log.holders_of(review.game)
    record = log.read_log(review.game, holders.latest)
    state = log.final_state(review.game, record)
    chosen, is_own = _chosen(request, holders)
    timeline = timeline_of(review.game.public_id)
    judged = report.by_holder(review.judgements.all(), holders, timeline)
    shown = [one for one in holders if judged[one] or one == chosen or not one.replaced]
    mistakes = [finding_of(one, timeline, own=is_own) for one in report.mistakes(judged[chosen])]
    best = report.best_play(judged[chosen], timeline)
    return {
        "chosen": report.summary(chosen, holders, judged[chosen]),
        "is_own": is_own,
        "seat": chosen.number,
        "name": log.seat_name(chosen),
        "teams": state.rules.teams,
        "summaries": [report.summary(one, holders, judged[one]) for one in shown],
        "mistakes": mistakes[: report.KEY_MOMENTS],
        "lesser": mistakes[report.KEY_MOMENTS :],
        "good": best and finding_of(best, timeline, own=is_own),
        "graphs": report.graphs(judged[chosen], state),
        "range": report.points_range(state),
    }


def _chosen(request: HttpRequest, holders: Holders) -> tuple[Seat, bool]:
    """The one that the address names, or else the viewer, or whoever had the seat last; and
    whether that is the viewer."""
    player = players.find_player(request)
    own = holders.held_by(player.pk if player else None)
    numbers = {str(one.number): one.number for one in holders}
    line = holders.in_seat(numbers.get(request.GET.get("seat", ""), own.number if own else 0))
    places = {str(place): one for place, one in enumerate(line, 1)}
    chosen = places.get(request.GET.get("holder", ""), own if own and own in line else line[-1])
    return chosen, chosen == own
