"""What a move is worth: the cards that it leaves, and its chance of winning the lead."""

from collections.abc import Sequence
from functools import partial
from math import prod
from typing import Final, NamedTuple

from games.rules import Card, Combination, Kind, View

from .odds import Odds, Shape
from .splitting import Split, Splitter, shape_of


class Weights(NamedTuple):
    """Fitted by play. The unit is about one turn: what it costs to hold a low single."""

    # A play still in hand costs a turn, less so if it is high enough to follow or to win a round.
    single: float = -1.0
    single_standing: float = 0.89
    single_control: float = 1.4
    control_decay: float = 0.59
    """What each higher unseen card leaves of a single's control."""
    pair: float = -0.66
    pair_standing: float = 0.98
    pair_control: float = 1.13
    triple: float = -1.08
    triple_standing: float = 1.26
    triple_control: float = 0.95
    straight: float = -0.86
    straight_control: float = 0.56
    bomb: float = 1.5
    # Following rather than passing.
    follow: float = -0.05
    follow_urgency: float = 1.91
    """Divided by the fewest cards that an opponent holds."""
    follow_late: float = -0.03
    """Divided by the number of plays left."""
    win_lead: float = 1.06
    # Leading.
    keep_lead: float = 0.44
    lead_length: float = 0.06
    lead_single: float = -0.49
    lead_covered: float = 0.28
    """A higher play of the same kind stays behind, to win the lead back."""
    lead_fits_opponent: float = -0.26
    """An opponent could go out on it."""
    # Being able to play every card without losing the lead.
    run_out_now: float = 7.03
    run_out_later: float = 0.61
    run_out_after_pass: float = 2.15


WEIGHTS: Final = Weights()


class Appraisal:
    """One seat's position, weighed once for all of its moves."""

    def __init__(self, view: View, weights: Weights = WEIGHTS) -> None:
        self.odds = Odds(view)
        self._weights = weights
        # A method here would make a cycle, and leave every split to the garbage collector.
        self._splitter = Splitter(view.cards, view.rules, partial(_worth, weights, self.odds))
        self._fewest = min(self.odds.opponents.values(), default=len(view.cards))

    def rest(self, cards: Sequence[Card]) -> Split:
        return self._splitter.without(cards)

    def stands(self, play: Combination) -> float:
        return self.odds.stands(shape_of(play))

    def runs_out(self, play: Combination) -> float:
        """The chance of making this play and then all others without losing the lead."""
        return self.stands(play) * self._run_out(self.rest(play.cards))

    def of_pass(self) -> float:
        rest = self.rest(())
        return rest.worth + self._weights.run_out_after_pass * self._run_out(rest)

    def of_follow(self, play: Combination) -> float:
        weights, rest = self._weights, self.rest(play.cards)
        return (
            self._of_play(play, rest)
            + weights.win_lead * self.stands(play)
            + weights.follow
            + weights.follow_urgency / self._fewest
            + weights.follow_late / len(rest.plays)
        )

    def of_lead(self, play: Combination) -> float:
        weights, rest, size = self._weights, self.rest(play.cards), len(play.cards)
        stands = self.stands(play)
        covers = (s for s in rest.plays if s.kind is play.kind and s.height > play.height)
        cover = max((self.odds.stands(s) for s in covers if s.size == size < 4), default=0.0)
        return (
            self._of_play(play, rest)
            + weights.keep_lead * stands
            + weights.lead_length * size
            + weights.lead_single * (size == 1)
            + weights.lead_covered * cover
            + weights.lead_fits_opponent * (1 - stands) * (size in self.odds.opponents.values())
        )

    def _of_play(self, play: Combination, rest: Split) -> float:
        weights, stands = self._weights, self.stands(play)
        timing = weights.run_out_now * stands + weights.run_out_later * (1 - stands)
        return rest.worth + timing * self._run_out(rest)

    def _run_out(self, split: Split) -> float:
        """Given the lead. The weakest play goes last, where it need not stand."""
        return prod(sorted(map(self.odds.stands, split.plays))[1:])


def _worth(weights: Weights, odds: Odds, shape: Shape) -> float:
    match shape.kind:
        case Kind.SINGLE:
            # Higher cards fall as the hand goes on, so a single gains control with time.
            control = weights.control_decay ** odds.higher(shape.height)
            base, high, top = weights.single, weights.single_standing, weights.single_control
        case Kind.PAIR:
            control = odds.stands(shape)
            base, high, top = weights.pair, weights.pair_standing, weights.pair_control
        case Kind.TRIPLE:
            control = odds.stands(shape)
            base, high, top = weights.triple, weights.triple_standing, weights.triple_control
        case Kind.STRAIGHT:
            return weights.straight + weights.straight_control * odds.stands(shape)
        case _:
            return weights.bomb * odds.stands(shape)
    return base + high * odds.standing(shape.height) + top * control
