"""A quick, sensible player: it looks one move ahead and never searches."""

from typing import Final

from games.rules import Action, Move, Phase, View

from .analysis import opinion_of
from .appraisal import WEIGHTS, Appraisal, Weights
from .manners import SURE, answers, leads

_BLUNDER: Final = -11
"""In logits, below the policy's own choice. Nearer to 0, medium would be nearer to expert."""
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
        plays, may_pass, worth_of = leads(view, plays, appraisal), False, appraisal.of_lead
    else:
        (plays, may_pass), worth_of = answers(view, plays, appraisal), appraisal.of_follow
    if winning := [play for play in plays if appraisal.runs_out(play) >= SURE]:
        return Move(seat, Action.PLAY, max(winning, key=worth_of).cards)
    worths = {Move(seat, Action.PLAY, play.cards): worth_of(play) for play in plays}
    if may_pass:
        worths[Move(seat, Action.PASS)] = appraisal.of_pass()
    return max(_without_blunders(view, list(worths)), key=worths.__getitem__)


def _without_blunders(view: View, moves: list[Move]) -> list[Move]:
    if len(moves) == 1:
        return moves
    opinion = opinion_of(view, moves)
    return [move for move, logit in zip(moves, opinion, strict=True) if logit > _BLUNDER]


def _gift(view: View, appraisal: Appraisal) -> Move:
    assert view.exchange is not None
    to_partner = view.rules.partner(view.exchange.first) == view.exchange.last
    per_rank = _GIFT_PER_RANK if to_partner else -_GIFT_PER_RANK
    return max(
        view.legal_moves(),
        key=lambda move: appraisal.rest(move.cards).worth + per_rank * move.cards[0].rank,
    )
