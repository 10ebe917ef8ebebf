"""A quick, sensible player: it looks one move ahead and never searches."""

from collections.abc import Sequence
from typing import Final

from games.rules import Action, Move, Phase, View

from .analysis import opinions_of
from .appraisal import WEIGHTS, Appraisal, Weights
from .manners import SURE, answers, leads

_BLUNDER: Final = -11
"""In logits, below the policy's own choice. Nearer to 0, medium would be nearer to expert."""
_GIFT_PER_RANK: Final = 0.04
"""What each rank of a gift is worth to whoever gets it."""


def medium_move(view: View, weights: Weights = WEIGHTS) -> Move:
    return medium_moves([view], weights)[0]


def medium_moves(views: Sequence[View], weights: Weights = WEIGHTS) -> list[Move]:
    """For several tables at once: the move that is worth most, unless it is a blunder."""
    weighed = [_weigh(view, weights) for view in views]
    open_ = [(view, worths) for view, worths in zip(views, weighed, strict=True) if len(worths) > 1]
    opinions = opinions_of([(view, list(worths)) for view, worths in open_]) if open_ else []
    for (_, worths), opinion in zip(open_, opinions, strict=True):
        for move, logit in zip(list(worths), opinion, strict=True):
            if logit <= _BLUNDER:
                del worths[move]
    return [max(worths, key=worths.__getitem__) for worths in weighed]


def _weigh(view: View, weights: Weights) -> dict[Move, float]:
    seat = view.seat
    assert seat is not None
    if view.phase is Phase.EXCHANGE:
        return {_gift(view, Appraisal(view, weights)): 0}
    plays = view.legal_plays()
    if not plays:
        return {Move(seat, Action.PASS): 0}
    for play in plays:
        if len(play.cards) == len(view.cards):
            return {Move(seat, Action.PLAY, play.cards): 0}
    appraisal = Appraisal(view, weights)
    if view.pile is None:
        plays, may_pass, worth_of = leads(view, plays, appraisal), False, appraisal.of_lead
    else:
        (plays, may_pass), worth_of = answers(view, plays, appraisal), appraisal.of_follow
    if winning := [play for play in plays if appraisal.runs_out(play) >= SURE]:
        return {Move(seat, Action.PLAY, max(winning, key=worth_of).cards): 0}
    worths = {Move(seat, Action.PLAY, play.cards): worth_of(play) for play in plays}
    if may_pass:
        worths[Move(seat, Action.PASS)] = appraisal.of_pass()
    return worths


def _gift(view: View, appraisal: Appraisal) -> Move:
    assert view.exchange is not None
    to_partner = view.rules.partner(view.exchange.first) == view.exchange.last
    per_rank = _GIFT_PER_RANK if to_partner else -_GIFT_PER_RANK
    return max(
        view.legal_moves(),
        key=lambda move: appraisal.rest(move.cards).worth + per_rank * move.cards[0].rank,
    )
