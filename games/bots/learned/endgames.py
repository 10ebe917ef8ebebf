"""Once two seats are left and no card is set aside, each knows the other's cards: who goes out
first can be worked out exactly."""

from functools import cache
from typing import Final

from games.rules import DECK, Action, Kind, Phase, View, legal_plays

from . import shapes
from .packing import ONES, Array, pack

MOST_POSITIONS: Final = 3000
"""A longer search is given up. Counted, never timed, so that a position has one answer."""

_TOPS: Final = 8 * ONES
_CARDS: Final[list[int]] = shapes.CARDS.tolist()
_ANSWERS: Final[list[list[list[bool]]]] = shapes.ANSWERS.tolist()


class _TooLong(Exception):
    pass


def solve(view: View, moves: Array) -> list[bool] | None:
    """Whether each move goes out first against any defence; None if that is not known."""
    assert view.seat is not None
    played = (move.cards for move in view.moves if move.action is Action.PLAY)
    unseen = set(DECK).difference(view.cards, *played)
    others = [count for seat, count in enumerate(view.counts) if count and seat != view.seat]
    if view.phase is not Phase.PLAY or others != [len(unseen)]:
        return None
    plays = [
        play for cards in (view.cards, unseen) for play in legal_plays(cards, None, view.rules)
    ]
    if any(play.kind is Kind.FLUSH for play in plays):
        return None  # The search knows no suits.
    search = _Search({shapes.of_play(play) for play in plays}, view.rules.stepped_straights)
    own, other = pack(view.cards), pack(unseen)
    # The last play of a seat that is out must be passed by both.
    stays = view.pile_seat in view.places and not view.passed
    after_pass = shapes.of_play(view.pile) if view.pile and stays else shapes.PASS
    try:
        return [
            not search.wins(other, own - _CARDS[move], after_pass if move == shapes.PASS else move)
            for move in moves.tolist()
        ]
    except _TooLong:
        return None


class _Search:
    def __init__(self, plays: set[int], stepped: bool) -> None:
        # Long and low plays win most often, and one win ends the search of a position.
        self._order = sorted(plays, key=lambda play: (-shapes.SIZE[play], shapes.HEIGHT[play]))
        self._answers = _ANSWERS[stepped]
        self._known: dict[tuple[int, int, int], bool] = {}
        self._plays = cache(self._find_plays)

    def wins(self, own: int, other: int, pile: int) -> bool:
        """For the seat to move."""
        if not other:
            return False
        position = own, other, pile
        if position not in self._known:
            if len(self._known) >= MOST_POSITIONS:
                raise _TooLong
            self._known[position] = any(
                not self.wins(other, own - _CARDS[move], move) for move in self._plays(own, pile)
            )
        return self._known[position]

    def _find_plays(self, cards: int, pile: int) -> list[int]:
        allowed, guarded = self._answers[pile], cards | _TOPS
        held = [p for p in self._order if allowed[p] and (guarded - _CARDS[p]) & _TOPS == _TOPS]
        return [*held, shapes.PASS] if allowed[shapes.PASS] else held
