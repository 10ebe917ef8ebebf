"""A mistake or a good play, with its position and the reason, for the report and the replay.

Reasons are worked out when they are shown, so every stored review has them.
"""

from functools import partial
from typing import NamedTuple

from django.utils.translation import gettext

from games.bots.reasons import Explanation, explain
from games.play.models import Game
from games.replays.timeline import Moment, Timeline
from games.replays.viewer import Marks
from games.reviews import wording
from games.reviews.models import Judgement
from games.rules import Action, Card, Move, Phase, View, classify, parse_cards


class Finding(NamedTuple):
    judgement: Judgement
    view: View
    """The seat's, before the move."""
    made: Move
    other: Move
    """A mistake's better move, or a good play's next best."""
    reason: str
    explanation: Explanation | None

    @property
    def is_gift(self) -> bool:
        return self.made.action is Action.GIVE

    @property
    def query(self) -> str:
        """Of the replay, as the seat saw it before the move."""
        return Moment(self.judgement.hand, self.judgement.move - 1).query(self.made.seat)


def finding_of(judgement: Judgement, timeline: Timeline, *, own: bool) -> Finding:
    """`own` says that the reader made the move."""
    hand, number = judgement.hand, judgement.move
    view = timeline.at(Moment(hand, number - 1)).view(judgement.seat)
    made = move_of(view, timeline.move_to(Moment(hand, number)).cards)
    if judgement.mistake:
        other = move_of(view, parse_cards(judgement.better))
        found = explain(view, made, other)
        reason = wording.fault(found, view.rules, own=own)
    else:
        other = move_of(view, parse_cards(judgement.next_best))
        found = explain(view, other, made)
        reason = wording.merit(found) or gettext("The next best move does clearly worse.")
    return Finding(judgement, view, made, other, reason, found)


def move_of(view: View, cards: tuple[Card, ...]) -> Move:
    """With its cards in the order in which they are laid down."""
    assert view.seat is not None
    if view.phase is Phase.EXCHANGE:
        return Move(view.seat, Action.GIVE, cards)
    play = classify(cards, view.rules)
    return Move(view.seat, Action.PLAY, play.cards) if play else Move(view.seat, Action.PASS)


def marks_of(game: Game, timeline: Timeline) -> Marks:
    """In one query, since every step of a replay asks."""
    if timeline.damage:
        return {}
    found = Judgement.objects.filter(
        review__game=game, review__finished_at__isnull=False, mistake=True
    )
    return {Moment(j.hand, j.move): partial(finding_of, j, timeline) for j in found}
