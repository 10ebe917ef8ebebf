"""One hand, from the deal until only one seat has cards."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from .cards import Card, opening_card
from .combinations import Combination
from .exchange import Exchange, open_exchange
from .judging import judge_gift, judge_holding, judge_play
from .moves import (
    EXCHANGING,
    GIVE,
    PASS,
    PASSES,
    PLAY,
    PLAYING,
    SET_MOVES,
    Action,
    Move,
    Phase,
    Reason,
    Refusal,
)
from .ruleset import Rules

_NOBODY: Final[frozenset[int]] = frozenset()


class HandState(NamedTuple):
    """Everything about a hand, hidden cards included."""

    rules: Rules
    held: tuple[frozenset[Card], ...]
    phase: Phase
    turn: int | None
    opening: bool = False
    """The next play must contain the opening card, which the seat to move holds."""
    exchange: Exchange | None = None
    pile: Combination | None = None
    pile_seat: int | None = None
    passed: frozenset[int] = frozenset()
    """The seats that have passed since the last play."""
    places: tuple[int, ...] = ()
    """The seats that are out, first place first; all of them once the hand is over."""
    moves: tuple[Move, ...] = ()

    @staticmethod
    def dealt(deal: Sequence[Sequence[Card]], rules: Rules, places: Sequence[int]) -> "HandState":
        """Start a hand. `places` is the previous hand's finishing order, empty for the first."""
        held = tuple(frozenset(cards) for cards in deal)
        if not places:
            card = opening_card(card for cards in held for card in cards)
            opener = next(seat for seat, cards in enumerate(held) if card in cards)
            return HandState(rules, held, Phase.PLAY, opener, opening=rules.forced_opening)
        exchange = open_exchange(places[0], places[-1], held, rules)
        if exchange.jokers:
            return HandState(rules, held, Phase.PLAY, exchange.first, exchange=exchange)
        return HandState(rules, held, Phase.EXCHANGE, exchange.last, exchange=exchange)

    def apply(self, move: Move) -> "HandState | Refusal":
        seat, action, cards = move
        if seat != self.turn and self.turn is not None:
            return Refusal(reason=Reason.NOT_YOUR_TURN, turn=self.turn)
        giving = action == GIVE
        if self.phase is not (EXCHANGING if giving else PLAYING):
            return Refusal(reason=Reason.WRONG_PHASE, phase=self.phase)
        if action == PASS:
            return self._pass(seat)
        if refusal := judge_holding(cards, self.held[seat]):
            return refusal
        return self._give(move) if giving else self._play(seat, cards)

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

    def _play(self, seat: int, cards: Sequence[Card]) -> "HandState | Refusal":
        rules, held, phase, _, opening, exchange, pile, _, _, places, moves = self
        play = judge_play(cards, pile, rules, needed=opening_card(held[seat]) if opening else None)
        if isinstance(play, Refusal):
            return play
        left = list(held)
        left[seat] = held[seat].difference(cards)
        held = tuple(left)
        moves += (SET_MOVES[seat].get(play.cards) or Move(seat, PLAY, play.cards),)
        turn = _next_with_cards(seat, held)
        if not held[seat]:
            places += (seat,)
        if len(places) == len(held) - 1:
            places += (turn,)
            return HandState(
                rules, held, Phase.BETWEEN, None, exchange=exchange, places=places, moves=moves
            )
        # Every field in order: this takes a fraction of the time of `_replace`.
        fields = (rules, held, phase, turn, False, exchange, play, seat, _NOBODY, places, moves)
        return tuple.__new__(HandState, fields)

    def _pass(self, seat: int) -> "HandState | Refusal":
        rules, held, phase, _, opening, exchange, pile, owner, passed, places, moves = self
        if owner is None:
            return Refusal(reason=Reason.MUST_LEAD)
        turn = _next_with_cards(seat, held)
        if turn != owner and turn not in passed:
            passed |= {seat}
        else:
            turn = owner if held[owner] else _next_with_cards(owner, held)
            pile, owner, passed = None, None, _NOBODY
        moves += (PASSES[seat],)
        fields = (rules, held, phase, turn, opening, exchange, pile, owner, passed, places, moves)
        return tuple.__new__(HandState, fields)


def _next_with_cards(seat: int, held: Sequence[frozenset[Card]]) -> int:
    seat = (seat + 1) % len(held)
    while not held[seat]:
        seat = (seat + 1) % len(held)
    return seat
