"""How a step is coached. The learner has seat 0, and the others are the site's easy bots."""

import random
from dataclasses import dataclass, replace
from typing import Final, NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.bots import choose
from games.exercises import Exercise, Mood, Words
from games.play.lifecycle import BOT_NAMES
from games.rules import Action, Card, GameState, Move, View, parse_cards
from games.table.scene import Label
from games.table.wording import card_list

LEARNER: Final = 0
_LEVEL: Final = "easy"


class Ask(NamedTuple):
    """One move that the learner is to make."""

    task: str | Promise
    answer: str
    """Card codes, or none for a pass. Other suits of the same ranks do too."""
    then: str | Promise
    """Said once it is made."""
    instead: str | Promise = ""
    """Said of any other cards that the rules allow."""


@dataclass(frozen=True, slots=True)
class Step:
    title: str | Promise
    state: GameState
    asks: tuple[Ask, ...] = ()
    """With none, it is a whole hand, which the learner plays as they like."""
    moral: str | Promise = ""
    """With one, the bots play on after the last move until someone is out, and it is said then."""

    def exercise(self) -> Exercise:
        learner = Label(pgettext("the name of one's own seat in the lesson", "Learner"))
        labels = (learner, *(Label(name, bot=_LEVEL) for name in BOT_NAMES[1:]))
        free = Exercise(self.state, LEARNER, labels, _coach_whole_hand, reply=_bot_move)
        if not self.asks:
            return free
        return replace(free, coach=self._coach, objection=self._objection, hint=self._answer)

    def _coach(self, view: View) -> Words:
        made = _moves_made(view)
        if made < len(self.asks):
            return Words(str(self.asks[made].task if view.my_turn else self.asks[made - 1].then))
        if self.moral and not view.places:
            return Words(str(self.asks[-1].then))
        return Words(str(self.moral or self.asks[-1].then), Mood.SOLVED)

    def _answer(self, view: View) -> tuple[Card, ...]:
        return parse_cards(self.asks[_moves_made(view)].answer)

    def _objection(self, view: View, move: Move) -> str:
        if [card.rank for card in move.cards] == [card.rank for card in self._answer(view)]:
            return ""
        if move.action is Action.PASS:
            named = {"cards": card_list(self._answer(view))}
            return _("Passing is allowed, but you can beat this. Try: %(cards)s.") % named
        return str(self.asks[_moves_made(view)].instead)


def _coach_whole_hand(view: View) -> Words:
    if view.places[:1] == (LEARNER,):
        won = _("You won! The places score 3, 2, 1 and 0, and a game goes to 21 points.")
        return Words(won, Mood.SOLVED)
    if view.places:
        lost = _("A bot got out first. Try again, and lead your low cards while you can.")
        return Words(lost, Mood.FAILED)
    if view.opening:
        return Words(
            _("A whole hand! The 3 of spades opens a game. Play it in a straight, 3 to 7.")
        )
    return Words(_("Win rounds with high cards, then lead low ones. The bulb gives a hint."))


def _bot_move(view: View) -> Move:
    """The same position always gets the same move."""
    return choose(_LEVEL, view, random.Random(len(view.moves)))


def _moves_made(view: View) -> int:
    return sum(move.seat == LEARNER for move in view.moves)
