"""What one seat, or a spectator, may know."""

from collections.abc import Sequence
from typing import NamedTuple

from .cards import Card, opening_card
from .combinations import Combination
from .exchange import Exchange, allowed_gifts
from .judging import judge_gift, judge_holding, judge_play
from .moves import EXCHANGING, PASS, PASSES, PLAY, PLAYING, SET_MOVES, Action, Move, Phase, Refusal
from .plays import legal_plays
from .ruleset import Rules
from .scoring import HandResult


class View(NamedTuple):
    """All that a seat may know and nothing else. Bots and pages are made from this alone."""

    rules: Rules
    seat: int | None
    """None for a spectator."""
    phase: Phase
    hand_number: int
    scores: tuple[int, ...]
    target: int
    results: tuple[HandResult, ...]
    winners: tuple[int, ...]
    turn: int | None = None
    cards: tuple[Card, ...] = ()
    """This seat's own cards, weakest first."""
    counts: tuple[int, ...] = ()
    opening: bool = False
    """The next play must contain the opening card."""
    exchange: Exchange | None = None
    pile: Combination | None = None
    pile_seat: int | None = None
    passed: frozenset[int] = frozenset()
    """The seats that have passed since the last play."""
    places: tuple[int, ...] = ()
    """The seats that are out, first place first."""
    moves: tuple[Move, ...] = ()
    """This hand's moves. A gift that this seat did not see has no cards."""
    turned_up: tuple[Card, ...] = ()
    """What the last player was left with, which everyone sees once the hand is over."""

    @property
    def my_turn(self) -> bool:
        return self.seat is not None and self.seat == self.turn

    @property
    def opening_card(self) -> Card | None:
        """The card that this seat must play now. With two seats, nobody else may know it."""
        return opening_card(self.cards) if self.opening and self.my_turn else None

    @property
    def round(self) -> tuple[Move, ...]:
        """The moves since the last lead; none while a lead is awaited."""
        moves, passes = self.moves, 0
        start, still_in = len(moves), {seat for seat, count in enumerate(self.counts) if count}
        for index in range(len(moves) - 1, -1, -1):
            seat, action, _ = moves[index]
            if action is PASS:
                passes += 1
                continue
            still_in.add(seat)
            if action is not PLAY or passes >= len(still_in) - 1:
                break
            start, passes = index, 0
        return moves[start:]

    def legal_plays(self) -> list[Combination]:
        """What this seat could play on the pile as it stands, whoever is to move."""
        if self.phase is not PLAYING:
            return []
        plays = legal_plays(self.cards, self.pile, self.rules)
        # `opening` is asked first, to spare every later move the property's call.
        if self.opening and (needed := self.opening_card):
            return [play for play in plays if needed in play.cards]
        return plays

    def legal_moves(self) -> list[Move]:
        """This seat's moves in a fixed order, a pass last; none unless it is to move."""
        seat = self.seat
        if seat is None or seat != self.turn:
            return []
        if self.phase is EXCHANGING:
            assert self.exchange is not None
            gifts = allowed_gifts(self.cards, self.exchange)
            return [Move(seat, Action.GIVE, (card,)) for card in gifts]
        made, plays = SET_MOVES[seat], self.legal_plays()
        moves = [made.get(play.cards) or Move(seat, PLAY, play.cards) for play in plays]
        if self.pile is not None:
            moves.append(PASSES[seat])
        return moves

    def timeout_move(self) -> Move:
        """The move made when time runs out: a pass, or else the opening card or the lowest."""
        if self.seat is None or not self.my_turn:
            raise ValueError("this seat is not to move")
        if self.pile is not None:
            return Move(self.seat, Action.PASS)
        if self.phase is Phase.EXCHANGE:
            return self.legal_moves()[0]
        return Move(self.seat, Action.PLAY, (self.opening_card or self.cards[0],))

    def judge(self, cards: Sequence[Card]) -> Combination | Refusal:
        """What these cards would be if played, or given, on the table as it stands."""
        if refusal := judge_holding(cards, self.cards):
            return refusal
        if self.phase is Phase.EXCHANGE and self.my_turn:
            assert self.exchange is not None
            if refusal := judge_gift(cards, self.cards, self.exchange):
                return refusal
        # A seat never has to beat its own play: it will be leading, or answering another.
        pile = None if self.pile_seat == self.seat else self.pile
        return judge_play(cards, pile, self.rules, needed=self.opening_card)
