"""A game: a series of hands played to a target, or to a fixed number."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from .cards import DECK, Card
from .dealing import hand_sizes
from .hand import HandState
from .moves import Action, Move, Phase, Reason, Refusal
from .ruleset import Rules
from .scoring import HandResult, score_hand, side_scores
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
        return self.results[-1].scores if self.results else (0,) * self.rules.seats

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

    @property
    def may_end_soon(self) -> bool:
        """The hand in play, or else the next, can be the last."""
        rules = self.rules
        if rules.hands:
            return len(self.results) + 1 >= rules.hands
        most = sum(rules.points[: len(rules.sides[0])])
        return max(side_scores(self.scores, rules)) + most >= self.target

    def deal(self, deal: Sequence[Sequence[Card]]) -> "GameState | Refusal":
        """Start the next hand with these cards, by seat."""
        if self.winners:
            return Refusal(reason=Reason.GAME_OVER)
        if self.phase is not Phase.BETWEEN:
            return Refusal(reason=Reason.BAD_DEAL, phase=self.phase)
        dealt = Counter(card for cards in deal for card in cards)
        sizes = hand_sizes(self.rules.seats)
        # Where cards are set aside, a card may be missing.
        fewest = int(sum(sizes) == len(DECK))
        at_fault = tuple(card for card in DECK if not fewest <= dealt[card] <= 1)
        if at_fault or sorted(map(len, deal), reverse=True) != list(sizes):
            return Refusal(reason=Reason.BAD_DEAL, cards=at_fault)
        places = self.results[-1].places if self.results else ()
        hand = HandState.dealt(deal, self.rules, places)
        return GameState(self.rules, hand, self.hand_number + 1, self.results)

    def apply(self, move: Move) -> "GameState | Refusal":
        rules, before, hand_number, results = self
        if results and results[-1].winners:
            return Refusal(reason=Reason.GAME_OVER)
        if before is None:
            return Refusal(reason=Reason.WRONG_PHASE, phase=Phase.BETWEEN)
        hand = before.apply(move)
        if isinstance(hand, Refusal):
            return hand
        if hand.turn is None:
            result = score_hand(hand.places, self.scores, self.target, rules, hand_number)
            results = (*results, result)
        return tuple.__new__(GameState, (rules, hand, hand_number, results))

    def view(self, seat: int | None) -> View:
        """What `seat` may know; None gives a spectator's view."""
        rules, hand, hand_number, results = self
        # The last line of the score sheet, if there is one, has the standing.
        standing = results[-1] if results else self
        scores, target, winners = standing.scores, standing.target, standing.winners
        if hand is None:
            before = (rules, seat, self.phase, hand_number, scores, target, results, winners)
            return View(*before, counts=(0,) * rules.seats)
        _, held, phase, turn, opening, exchange, pile, pile_seat, passed, places, moves = hand
        if exchange and not (rules.open_exchange or seat in (exchange.first, exchange.last)):
            given = len(exchange.gifts)
            exchange = exchange._replace(gifts=(None,) * given)
            moves = (*(Move(move.seat, Action.GIVE) for move in moves[:given]), *moves[given:])
        fields = (
            rules,
            seat,
            Phase.OVER if winners else phase,
            hand_number,
            scores,
            target,
            results,
            winners,
            turn,
            () if seat is None else tuple(sorted(held[seat])),
            tuple(map(len, held)),
            opening,
            exchange,
            pile,
            pile_seat,
            passed,
            places,
            moves,
            tuple(sorted(held[places[-1]])) if turn is None else (),
        )
        # Every field in order: calling View itself is slower, above all with keywords.
        return tuple.__new__(View, fields)
