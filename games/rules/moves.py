"""What a seat can do, and the typed reasons for refusing it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final, NamedTuple

from .cards import Card, Rank
from .combinations import SETS, Combination
from .ruleset import MOST_SEATS


class Phase(StrEnum):
    EXCHANGE = "exchange"
    PLAY = "play"
    BETWEEN = "between"
    """Waiting for a deal: before the first hand, and after each one that does not end the game."""
    OVER = "over"


class Action(StrEnum):
    PLAY = "play"
    PASS = "pass"  # noqa: S105
    GIVE = "give"


class Move(NamedTuple):
    seat: int
    action: Action
    cards: tuple[Card, ...] = ()


# Python 3.11 is slow to look up an enum's member, so what every move needs has a plain name.
EXCHANGING: Final = Phase.EXCHANGE
PLAYING: Final = Phase.PLAY
PLAY: Final = Action.PLAY
PASS: Final = Action.PASS
GIVE: Final = Action.GIVE

PASSES: Final = tuple(Move(seat, PASS) for seat in range(MOST_SEATS))
SET_MOVES: Final = tuple(
    {cards: Move(seat, PLAY, cards) for cards in SETS} for seat in range(MOST_SEATS)
)
"""By seat and then by cards. Nearly every move is a pass or one of these, so they are made once."""


class Reason(StrEnum):
    """Why something is refused. Where several apply, the first one listed is given."""

    BAD_RECORD = "bad_record"
    GAME_OVER = "game_over"
    BAD_DEAL = "bad_deal"
    UNVERIFIED_DEAL = "unverified_deal"
    NOT_YOUR_TURN = "not_your_turn"
    WRONG_PHASE = "wrong_phase"
    CARDS_NOT_HELD = "cards_not_held"
    BAD_GIFT = "bad_gift"
    MUST_LEAD = "must_lead"
    NOT_A_COMBINATION = "not_a_combination"
    NEEDS_THREE_OF_SPADES = "needs_three_of_spades"
    DOES_NOT_BEAT = "does_not_beat"


@dataclass(frozen=True, slots=True, kw_only=True)
class Refusal:
    """A reason and the facts that explain it, none of them hidden from the refused seat."""

    reason: Reason
    turn: int | None = None
    """NOT_YOUR_TURN: the seat to move."""
    phase: Phase | None = None
    """WRONG_PHASE, and BAD_DEAL during a hand: the phase that the game is in."""
    cards: tuple[Card, ...] = ()
    """The cards at fault; for BAD_GIFT, the cards that may be given instead."""
    needed: Card | None = None
    """NEEDS_THREE_OF_SPADES: the card that must open, which with two seats may be another."""
    play: Combination | None = None
    """DOES_NOT_BEAT: what was offered."""
    pile: Combination | None = None
    """DOES_NOT_BEAT: what it had to beat."""
    next_step: tuple[Rank, ...] = ()
    """DOES_NOT_BEAT, with stepped straights: the one straight that would, if there is one."""
