"""An exercise, and one person's way through it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Final, NamedTuple

from games.rules import Action, Card, GameState, Move, Phase, Refusal, View, parse_cards
from games.table.hints import bot_choice
from games.table.scene import Label, Scene

LONGEST_TRAIL: Final = 1000
"""In characters. One of the lesson's whole hands takes up to about 250."""
_PASSED: Final = "p"
_REPLIED: Final = "r"


class Mood(StrEnum):
    """The last two end the exercise."""

    ASKING = "asking"
    OBJECTING = "objecting"
    SOLVED = "solved"
    FAILED = "failed"


class Words(NamedTuple):
    """What the coach says. A phone has room for about 85 characters of English."""

    text: str
    mood: Mood = Mood.ASKING


@dataclass(frozen=True, slots=True)
class Exercise:
    state: GameState
    seat: int
    labels: tuple[Label, ...]
    coach: Callable[[View], Words]
    objection: Callable[[View, Move], str] = lambda _view, _move: ""
    hint: Callable[[View], tuple[Card, ...]] = bot_choice
    """No cards mean a pass."""
    reply: Callable[[View], Move] | None = None
    """The move of another seat, from its own view alone. Without it, the others never move."""


class Attempt:
    """Its `trail` is all that is needed to take it up again."""

    def __init__(self, exercise: Exercise, trail: str = "") -> None:
        """A trail comes from a browser, so it is followed only as far as it could be played."""
        self.exercise = exercise
        self._state = exercise.state
        self._steps: list[str] = []
        for step in trail[:LONGEST_TRAIL].split("_"):
            if not self._retrace(step):
                break

    @property
    def trail(self) -> str:
        return "_".join(self._steps)

    @property
    def view(self) -> View:
        return self._state.view(self.exercise.seat)

    @property
    def words(self) -> Words:
        return self.exercise.coach(self.view)

    @property
    def is_over(self) -> bool:
        return self.words.mood in (Mood.SOLVED, Mood.FAILED)

    @property
    def scene(self) -> Scene:
        """Once it is over, nobody is shown to be to move."""
        return Scene(self.view, self.exercise.labels, len(self._steps), closed=self.is_over)

    @property
    def awaits_reply(self) -> bool:
        others_turn = self._state.turn not in (None, self.exercise.seat)
        return others_turn and self.exercise.reply is not None and not self.is_over

    def move(self, cards: tuple[Card, ...] | None) -> Refusal | str:
        """Play or give cards, or pass with None. Returns what stood in the way, if anything did."""
        giving = self._state.phase is Phase.EXCHANGE
        action = Action.PASS if cards is None else Action.GIVE if giving else Action.PLAY
        move = Move(self.exercise.seat, action, cards or ())
        after = self._state.apply(move)
        if isinstance(after, Refusal):
            return after
        assert after.hand is not None
        # As the rules wrote it down, so that the order in which cards were named does not count.
        if objection := self.exercise.objection(self.view, after.hand.moves[-1]):
            return objection
        self._state = after
        self._steps.append("-".join(card.code for card in move.cards) or _PASSED)
        return ""

    def reply(self) -> None:
        assert self.exercise.reply is not None
        after = self._state.apply(self.exercise.reply(self._state.view(self._state.turn)))
        assert not isinstance(after, Refusal), after
        self._state = after
        self._steps.append(_REPLIED)

    def _retrace(self, step: str) -> bool:
        if step == _REPLIED and self.awaits_reply:
            self.reply()
            return True
        try:
            cards = None if step == _PASSED else parse_cards(step.replace("-", " "))
        except ValueError:
            return False
        return not (self.is_over or self.move(cards))
