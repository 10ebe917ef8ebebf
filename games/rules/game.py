"""A game: a series of hands played to a target."""

from collections.abc import Sequence
from typing import NamedTuple

from .cards import DECK, Card
from .hand import HandState
from .moves import Action, Move, Phase, Reason, Refusal
from .ruleset import Rules
from .scoring import HandResult, score_hand
from .view import View


class GameState(NamedTuple):
    """A position, hidden cards included. A deal or a move returns the next one, or a refusal.

    >>> from games.rules import STANDARD, deal_cards
    >>> game = GameState(STANDARD).deal(deal_cards(b"example", hand_number=1))
    >>> game.apply(Move(game.turn, Action.PASS)).reason.value
    'must_lead'
    >>> game.apply(game.view(game.turn).timeout_move()).view(None).pile.cards
    (3S,)
    """

    rules: Rules
    hand: HandState | None = None
    """The hand being played, or the one that has just ended."""
    hand_number: int = 0
    results: tuple[HandResult, ...] = ()

    @property
    def scores(self) -> tuple[int, ...]:
        return self.results[-1].scores if self.results else (0, 0, 0, 0)

    @property
    def target(self) -> int:
        return self.results[-1].target if self.results else self.rules.target

    @property
    def winners(self) -> tuple[int, ...]:
        return self.results[-1].winners if self.results else ()

    @property
    def phase(self) -> Phase:
        if self.winners:
            return Phase.OVER
        return self.hand.phase if self.hand else Phase.BETWEEN

    @property
    def turn(self) -> int | None:
        return self.hand.turn if self.hand else None

    def deal(self, deal: Sequence[Sequence[Card]]) -> "GameState | Refusal":
        """Start the next hand with these cards, by seat."""
        if self.winners:
            return Refusal(reason=Reason.GAME_OVER)
        if self.phase is not Phase.BETWEEN:
            return Refusal(reason=Reason.BAD_DEAL, phase=self.phase)
        dealt = [card for cards in deal for card in cards]
        not_once = tuple(card for card in DECK if dealt.count(card) != 1)
        if not_once or sorted(map(len, deal)) != [13, 13, 14, 14]:
            return Refusal(reason=Reason.BAD_DEAL, cards=not_once)
        places = self.results[-1].places if self.results else ()
        hand = HandState.dealt(deal, self.rules, places)
        return GameState(self.rules, hand, self.hand_number + 1, self.results)

    def apply(self, move: Move) -> "GameState | Refusal":
        if self.winners:
            return Refusal(reason=Reason.GAME_OVER)
        if self.hand is None:
            return Refusal(reason=Reason.WRONG_PHASE, phase=Phase.BETWEEN)
        hand = self.hand.apply(move)
        if isinstance(hand, Refusal):
            return hand
        results = self.results
        if hand.phase is Phase.BETWEEN:
            results = (*results, score_hand(hand.places, self.scores, self.target, self.rules))
        return GameState(self.rules, hand, self.hand_number, results)

    def view(self, seat: int | None) -> View:
        """What `seat` may know; None gives a spectator's view."""
        head = (self.rules, seat, self.phase, self.hand_number)
        standing = (self.scores, self.target, self.results, self.winners)
        hand = self.hand
        if hand is None:
            return View(*head, *standing)
        exchange, moves = hand.exchange, hand.moves
        if exchange and not (self.rules.open_exchange or seat in (exchange.first, exchange.last)):
            given = len(exchange.gifts)
            exchange = exchange._replace(gifts=(None,) * given)
            moves = (*(Move(move.seat, Action.GIVE) for move in moves[:given]), *moves[given:])
        return View(
            *head,
            *standing,
            turn=hand.turn,
            cards=() if seat is None else tuple(sorted(hand.held[seat])),
            counts=tuple(map(len, hand.held)),
            opening=hand.opening,
            exchange=exchange,
            pile=hand.pile,
            pile_seat=hand.pile_seat,
            passed=hand.passed,
            places=hand.places,
            moves=moves,
        )
