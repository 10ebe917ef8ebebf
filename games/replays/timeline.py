"""Every position of an ended game, rebuilt from its log by the rules."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from games.play import log
from games.play.models import Game
from games.rules import Fault, GameState, positions


class Moment(NamedTuple):
    """Counted as in a record's faults: hands from 1, and move 0 is the deal."""

    hand: int
    move: int


@dataclass(frozen=True, slots=True)
class Timeline:
    hands: tuple[tuple[GameState, ...], ...]
    fault: Fault | None

    @property
    def end(self) -> Moment:
        return Moment(len(self.hands), len(self.hands[-1]) - 1)

    def nearest(self, hand: int, move: int) -> Moment:
        if hand > len(self.hands):
            return self.end
        hand = max(hand, 1)
        return Moment(hand, min(max(move, 0), len(self.hands[hand - 1]) - 1))

    def at(self, moment: Moment) -> GameState:
        return self.hands[moment.hand - 1][moment.move]

    def seq(self, moment: Moment) -> int:
        return sum(len(hand) - 1 for hand in self.hands[: moment.hand - 1]) + moment.move

    def before(self, moment: Moment) -> Moment | None:
        if moment.move > 0:
            return Moment(moment.hand, moment.move - 1)
        previous = moment.hand - 1
        return Moment(previous, len(self.hands[previous - 1]) - 1) if previous else None

    def after(self, moment: Moment) -> Moment | None:
        if moment.move < len(self.hands[moment.hand - 1]) - 1:
            return Moment(moment.hand, moment.move + 1)
        return Moment(moment.hand + 1, 0) if moment.hand < len(self.hands) else None


@lru_cache(maxsize=64)
def timeline_of(public_id: str) -> Timeline:
    """An ended game's log never changes, so stepping through it reads it once."""
    game = Game.objects.get(public_id=public_id, ended_at__isnull=False)
    hands: list[list[GameState]] = []
    fault = None
    for position in positions(log.read_log(game, log.seats_of(game))):
        if isinstance(position, Fault):
            fault = position
        elif position.hand_number > len(hands):
            hands.append([position])
        else:
            hands[-1].append(position)
    return Timeline(tuple(map(tuple, hands)), fault)
