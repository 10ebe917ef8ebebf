"""A beginner's equal: polite, never absurd, and without a plan."""

import random
from typing import Final

from games.rules import Action, Move, Phase, View

from .manners import is_courteous

_SECOND_THOUGHT: Final = 0.3
"""The chance of skipping the obvious move for the next one."""
_NEARLY_OUT: Final = 3
"""Even a beginner pays attention once someone holds so few cards."""


def easy_move(view: View, rng: random.Random) -> Move:
    moves = view.legal_moves()
    if view.phase is Phase.EXCHANGE:
        return moves[0]
    for move in moves:
        if len(move.cards) == len(view.cards):
            return move
    polite = [move for move, fine in zip(moves, is_courteous(view, moves), strict=True) if fine]
    if view.pile is None:
        # It leads all that it has of a rank, or a straight if it happens to see one.
        polite = [move for move in polite if not _splits_a_set(move, view)] or polite
    by_ranks = {tuple(card.rank for card in move.cards): move for move in reversed(polite)}
    obvious = sorted(by_ranks.values(), key=_obviousness)
    if view.pile_seat == view.rules.partner(moves[0].seat) and obvious[-1].action is Action.PASS:
        return obvious[-1]
    tense = any(0 < count <= _NEARLY_OUT for count in view.counts)
    dithers = len(obvious) > 1 and not tense and rng.random() < _SECOND_THOUGHT
    return obvious[1] if dithers else obvious[0]


def _splits_a_set(move: Move, view: View) -> bool:
    return len(move.cards) < sum(card.rank is move.cards[0].rank for card in view.cards)


def _obviousness(move: Move) -> tuple[bool, int, int]:
    lowest = min((card.rank for card in move.cards), default=0)
    return move.action is Action.PASS, lowest, -len(move.cards)
