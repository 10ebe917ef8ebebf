"""An ended game's log, judged by the rules and indexed so that any position is near."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Final, NamedTuple

from games.play.log import Damage, LoggedMove, proof_of, read_until_damage
from games.play.models import Game
from games.rules import (
    DECK,
    Action,
    Card,
    Combination,
    GameState,
    HandResult,
    Kind,
    Move,
    Phase,
    Refusal,
    classify,
)

LANDMARKS: Final = ("hand", "round", "bomb", "exchange")


class Moment(NamedTuple):
    """Counted as in a record's faults: hands from 1, and move 0 is the deal."""

    hand: int
    move: int

    def query(self, seat: int | None) -> str:
        view = "" if seat is None else f"&seat={seat}"
        return f"?hand={self.hand}&move={self.move}{view}"


class Entry(NamedTuple):
    logged: LoggedMove
    play: Combination | None
    opens_round: int
    """The number, within its hand, of the round that this move leads; else 0."""
    seconds: float | None
    """Since the move before it, or the deal."""


class Chapter(NamedTuple):
    """One hand. Only its first position is kept, since an imported game may have hundreds."""

    dealt: GameState
    seq: int
    entries: list[Entry]

    @property
    def set_aside(self) -> tuple[Card, ...]:
        """The cards that were not dealt, which happens only with two seats."""
        assert self.dealt.hand is not None
        return tuple(sorted(set(DECK).difference(*self.dealt.hand.held)))


@dataclass(frozen=True, slots=True)
class Timeline:
    hands: list[Chapter]
    """Empty if not even the first deal is sound."""
    landmarks: dict[str, list[Moment]]
    results: tuple[HandResult, ...]
    damage: Damage | None
    readable: bool
    """Every row is there and parses, though a move may be illegal."""
    unproven_hand: int | None
    """The first whose deal does not follow from the game's proof."""

    @property
    def end(self) -> Moment:
        return Moment(len(self.hands), self.moves_in(len(self.hands)))

    def moves_in(self, hand: int) -> int:
        return len(self.hands[hand - 1].entries)

    def nearest(self, hand: int, move: int) -> Moment:
        if hand > len(self.hands):
            return self.end
        hand = max(hand, 1)
        return Moment(hand, min(max(move, 0), self.moves_in(hand)))

    def at(self, moment: Moment) -> GameState:
        state, _, entries = self.hands[moment.hand - 1]
        for entry in entries[: moment.move]:
            after = state.apply(entry.logged.move)
            assert isinstance(after, GameState)
            state = after
        return state

    def move_to(self, moment: Moment) -> Move:
        """The move that leads to a moment other than a deal."""
        return self.hands[moment.hand - 1].entries[moment.move - 1].logged.move

    def seq(self, moment: Moment) -> int:
        return self.hands[moment.hand - 1].seq + moment.move

    def after_moves(self, seq: int) -> Moment | None:
        """The last moment at which so many of the game's moves had been made."""
        hand = bisect_right(self.hands, seq, key=lambda chapter: chapter.seq)
        moment = Moment(hand, seq - self.hands[hand - 1].seq)
        return moment if moment <= self.end else None

    def before(self, moment: Moment) -> Moment | None:
        if moment.move > 0:
            return Moment(moment.hand, moment.move - 1)
        previous = moment.hand - 1
        return Moment(previous, self.moves_in(previous)) if previous else None

    def after(self, moment: Moment) -> Moment | None:
        if moment.move < self.moves_in(moment.hand):
            return Moment(moment.hand, moment.move + 1)
        return Moment(moment.hand + 1, 0) if moment.hand < len(self.hands) else None

    def around(self, moment: Moment, landmark: str) -> tuple[Moment | None, Moment | None]:
        """The nearest such landmark before this moment, and the nearest after it."""
        marks = self.landmarks[landmark]
        earlier, later = bisect_left(marks, moment), bisect_right(marks, moment)
        return marks[earlier - 1] if earlier else None, marks[later] if later < len(marks) else None


@lru_cache(maxsize=64)
def timeline_of(public_id: str) -> Timeline:
    """An ended game's log never changes, so stepping through it reads it once.

    The caller must know that the game is revealed to its reader.
    """
    game = Game.objects.get(public_id=public_id, ended_at__isnull=False)
    log, proof = read_until_damage(game), proof_of(game)
    deals = enumerate((hand.deal for hand in log.hands), 1)
    unproven = next((n for n, deal in deals if proof and not proof.gives(n, deal)), None)
    hands: list[Chapter] = []
    landmarks: dict[str, list[Moment]] = {name: [] for name in LANDMARKS}
    state, seq, readable = GameState(log.rules), 0, log.damage is None
    for number, hand in enumerate(log.hands, 1):
        rounds, since = 0, hand.dealt_at
        for move, logged in enumerate((None, *hand.moves)):
            after = state.deal(hand.deal) if logged is None else state.apply(logged.move)
            if isinstance(after, Refusal):
                damage = Damage(number, move, after.reason.value)
                return Timeline(hands, landmarks, state.results, damage, readable, unproven)
            play = None
            if logged is None:
                hands.append(Chapter(after, seq, []))
            else:
                if logged.move.action is Action.PLAY:
                    play = classify(logged.move.cards, log.rules)
                leads = _awaits_lead(state)
                rounds += leads
                seq += 1
                seconds, since = _seconds(since, logged.made_at), logged.made_at
                hands[-1].entries.append(Entry(logged, play, rounds if leads else 0, seconds))
            state = after
            for name in _landmarks_at(state, play):
                landmarks[name].append(Moment(number, move))
    return Timeline(hands, landmarks, state.results, log.damage, readable, unproven)


def _seconds(since: datetime | None, until: datetime | None) -> float | None:
    return (until - since).total_seconds() if since and until and until > since else None


def _awaits_lead(state: GameState) -> bool:
    return state.hand is not None and state.phase is Phase.PLAY and state.hand.pile is None


def _landmarks_at(state: GameState, play: Combination | None) -> list[str]:
    hand = state.hand
    assert hand is not None
    exchange, leads = hand.exchange, _awaits_lead(state)
    found = {
        "hand": not hand.moves,
        "round": leads,
        "bomb": play is not None and play.kind in (Kind.BOMB, Kind.FLUSH),
        # Both gifts lie on the table, or the jokers that cancel them.
        "exchange": leads and exchange is not None and len(hand.moves) == len(exchange.gifts),
    }
    return [name for name, here in found.items() if here]
