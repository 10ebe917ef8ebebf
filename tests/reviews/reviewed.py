"""Reviewed games whose verdicts a test chooses."""

from games.bots.judging import Verdict
from games.bots.reasons import explain
from games.reviews import runner
from games.reviews.decisions import decisions_of
from games.reviews.models import Review
from tests.play.games import NOW


def review_of(game):
    return Review.objects.create(game=game, asked_at=NOW, decisions=1, finished_at=NOW)


def where(game, why, seat=None):
    """A decision, and a move against which it has this fault."""
    return next(
        (decision, other)
        for decision in decisions_of(game)
        if seat in (None, decision.made.seat)
        for other in decision.view.legal_moves()
        if other.cards != decision.made.cards
        and getattr(explain(decision.view, decision.made, other), "why", None) is why
    )


def blame(review, decision, better, loss=0.5, as_good=None):
    """Without `as_good`, the row is as earlier releases stored it."""
    runner.store(review, decision, Verdict(1, loss, 0.01, better), as_good)


def blame_every_seat(game):
    review = review_of(game)
    for decision in {one.made.seat: one for one in decisions_of(game)}.values():
        other = next(move for move in decision.view.legal_moves() if move != decision.made)
        blame(review, decision, other, as_good=[])


def codes(move):
    return " ".join(card.code for card in move.cards)
