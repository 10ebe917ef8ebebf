"""One hand, from the deal until only one seat has cards."""

from collections.abc import Sequence
from typing import NamedTuple

from .cards import THREE_OF_SPADES, Card
from .combinations import Combination
from .exchange import Exchange, open_exchange
from .judging import judge_gift, judge_holding, judge_play
from .moves import Action, Move, Phase, Reason, Refusal
from .ruleset import SEATS, Rules


class HandState(NamedTuple):
    """Everything about a hand, hidden cards included."""

    rules: Rules
    held: tuple[frozenset[Card], ...]
    phase: Phase
    turn: int | None
    opening: bool = False
    """The next play must contain the 3♠."""
    exchange: Exchange | None = None
    pile: Combination | None = None
    pile_seat: int | None = None
    passed: frozenset[int] = frozenset()
    """The seats that have passed since the last play."""
    places: tuple[int, ...] = ()
    """The seats that are out, first place first; all four once the hand is over."""
    moves: tuple[Move, ...] = ()

    @staticmethod
    def dealt(deal: Sequence[Sequence[Card]], rules: Rules, places: Sequence[int]) -> "HandState":
        """Start a hand. `places` is the previous hand's finishing order, empty for the first."""
        held = tuple(frozenset(cards) for cards in deal)
        if not places:
            opener = next(seat for seat in SEATS if THREE_OF_SPADES in held[seat])
            return HandState(rules, held, Phase.PLAY, opener, opening=rules.forced_opening)
        exchange = open_exchange(places[0], places[-1], held, rules)
        if exchange.jokers:
            return HandState(rules, held, Phase.PLAY, exchange.first, exchange=exchange)
        return HandState(rules, held, Phase.EXCHANGE, exchange.last, exchange=exchange)

    def apply(self, move: Move) -> "HandState | Refusal":
        if self.turn is not None and move.seat != self.turn:
            return Refusal(reason=Reason.NOT_YOUR_TURN, turn=self.turn)
        if self.phase is not (Phase.EXCHANGE if move.action == Action.GIVE else Phase.PLAY):
            return Refusal(reason=Reason.WRONG_PHASE, phase=self.phase)
        if move.action == Action.PASS:
            return self._pass(move.seat)
        if refusal := judge_holding(move.cards, self.held[move.seat]):
            return refusal
        return self._give(move) if move.action == Action.GIVE else self._play(move)

    def _give(self, move: Move) -> "HandState | Refusal":
        exchange = self.exchange
        assert exchange is not None
        if refusal := judge_gift(move.cards, self.held[move.seat], exchange):
            return refusal
        receiver = exchange.last if exchange.gifts else exchange.first
        held = list(self.held)
        held[move.seat] = held[move.seat].difference(move.cards)
        held[receiver] = held[receiver].union(move.cards)
        return self._replace(
            held=tuple(held),
            phase=Phase.PLAY if exchange.gifts else Phase.EXCHANGE,
            turn=receiver,
            exchange=exchange._replace(gifts=(*exchange.gifts, *move.cards)),
            moves=(*self.moves, Move(move.seat, Action.GIVE, tuple(move.cards))),
        )

    def _play(self, move: Move) -> "HandState | Refusal":
        play = judge_play(move.cards, self.pile, self.rules, opening=self.opening)
        if isinstance(play, Refusal):
            return play
        seat = move.seat
        left = self.held[seat].difference(play.cards)
        places = self.places if left else (*self.places, seat)
        following = self._next_with_cards(seat)
        over = len(places) == len(SEATS) - 1
        return self._replace(
            held=(*self.held[:seat], left, *self.held[seat + 1 :]),
            phase=Phase.BETWEEN if over else Phase.PLAY,
            turn=None if over else following,
            opening=False,
            pile=None if over else play,
            pile_seat=None if over else seat,
            passed=frozenset(),
            places=(*places, following) if over else places,
            moves=(*self.moves, Move(seat, Action.PLAY, play.cards)),
        )

    def _pass(self, seat: int) -> "HandState | Refusal":
        owner = self.pile_seat
        if owner is None:
            return Refusal(reason=Reason.MUST_LEAD)
        moves = (*self.moves, Move(seat, Action.PASS))
        following = self._next_with_cards(seat)
        if following != owner and following not in self.passed:
            return self._replace(turn=following, passed=self.passed | {seat}, moves=moves)
        leader = owner if self.held[owner] else self._next_with_cards(owner)
        return self._replace(
            turn=leader, pile=None, pile_seat=None, passed=frozenset(), moves=moves
        )

    def _next_with_cards(self, seat: int) -> int:
        seat = (seat + 1) % 4
        while not self.held[seat]:
            seat = (seat + 1) % 4
        return seat
