"""A quick, sensible player: it looks one move ahead and never searches."""

from typing import Final

from games.rules import Action, Move, Phase, View

from .appraisal import WEIGHTS, Appraisal, Weights
from .manners import answers, leads

_GIFT_PER_RANK: Final = 0.04
"""What each rank of a gift is worth to whoever gets it."""


def medium_move(view: View, weights: Weights = WEIGHTS) -> Move:
    seat = view.seat
    assert seat is not None
    if view.phase is Phase.EXCHANGE:
        return _gift(view, Appraisal(view, weights))
    plays = view.legal_plays()
    if not plays:
        return Move(seat, Action.PASS)
    for play in plays:
        if len(play.cards) == len(view.cards):
            return Move(seat, Action.PLAY, play.cards)
    appraisal = Appraisal(view, weights)
    if view.pile is None:
        best = max(leads(view, plays, appraisal), key=appraisal.of_lead)
        return Move(seat, Action.PLAY, best.cards)
    plays, may_pass = answers(view, plays, appraisal)
    answer = max(plays, key=appraisal.of_follow, default=None)
    if answer is None or (may_pass and appraisal.of_pass() > appraisal.of_follow(answer)):
        return Move(seat, Action.PASS)
    return Move(seat, Action.PLAY, answer.cards)


def _gift(view: View, appraisal: Appraisal) -> Move:
    assert view.exchange is not None
    to_partner = view.rules.partner(view.exchange.first) == view.exchange.last
    per_rank = _GIFT_PER_RANK if to_partner else -_GIFT_PER_RANK
    return max(
        view.legal_moves(),
        key=lambda move: appraisal.rest(move.cards).worth + per_rank * move.cards[0].rank,
    )
