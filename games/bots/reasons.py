"""Why one move is worse than another, in facts that the seat could see.

The judge says which move is better. A reason is a difference between the two that a player could
have noticed: it is true of the worse move, and not of the better one.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import StrEnum, auto
from typing import Final, NamedTuple

from games.rules import DECK, Action, Card, Combination, Kind, Move, Rank, View, legal_plays
from games.rules.combinations import SETS, classify

from .learned import endgames, shapes
from .splitting import Splitter, shape_of

_NEARLY_OUT: Final = 3
_LOW: Final = Rank.EIGHT
_HIGH: Final = Rank.KING


class Why(StrEnum):
    COULD_GO_OUT = auto()
    COULD_RUN_OUT = auto()
    PARTNERS_PILE = auto()
    LET_STAND = auto()
    NEXT_HAS_ONE = auto()
    PARTNER_HAS_ONE = auto()
    OPPONENT_HAS_ONE = auto()
    OPPONENT_HAS_TWO = auto()
    SPENT_FLUSH = auto()
    SPENT_BOMB = auto()
    BROKE_FLUSH = auto()
    BROKE_BOMB = auto()
    BROKE_STRAIGHT = auto()
    BROKE_TRIPLE = auto()
    BROKE_PAIR = auto()
    LEFT_LOOSE = auto()
    GAVE_HIGH = auto()
    GAVE_LOW = auto()
    UNBEATABLE = auto()
    HIGHEST_LEFT = auto()
    TOO_LOW = auto()
    LOWER_WOULD_DO = auto()
    SPENT_HIGH = auto()
    LED_HIGH = auto()
    KEPT_LOW = auto()
    COULD_SHED = auto()
    ONE_PLAY_LEFT = auto()
    COULD_COUNT = auto()


_BROKE: Final = {
    Kind.FLUSH: Why.BROKE_FLUSH,
    Kind.BOMB: Why.BROKE_BOMB,
    Kind.STRAIGHT: Why.BROKE_STRAIGHT,
    Kind.TRIPLE: Why.BROKE_TRIPLE,
    Kind.PAIR: Why.BROKE_PAIR,
}


class Explanation(NamedTuple):
    why: Why
    cards: tuple[Card, ...] = ()
    """The seat's combination that was broken up."""
    left: int = 0
    """LET_STAND and TOO_LOW: the cards that the opponent had left."""


def explain(view: View, made: Move, better: Move) -> Explanation | None:
    """The weightiest reason why `made` is the worse move, if there is one to give.

    >>> from games.rules import STANDARD, Phase, parse_cards
    >>> cards = parse_cards("4S 5H 6S 7D 8C KH")
    >>> view = View(STANDARD, 0, Phase.PLAY, 1, (), 21, (), (), 0, cards, (6, 13, 13, 13))
    >>> explain(view, Move(0, Action.PLAY, cards[2:3]), Move(0, Action.PLAY, cards[:5]))
    Explanation(why=<Why.BROKE_STRAIGHT: 'broke_straight'>, cards=(4S, 5H, 6S, 7D, 8C), left=0)
    """
    # Only the score can speak against going out.
    if set(made.cards) in (set(view.cards), set(better.cards)):
        return None
    position = _Position(view)
    pair = position.option(made), position.option(better)
    checks = (
        (_combinations, _gifts)
        if made.action is Action.GIVE
        else (_going_out, _the_others, _combinations, _the_lead, _high_and_low, _the_ending)
    )
    return next((found for check in checks for found in check(position, *pair)), None)


class _Option(NamedTuple):
    move: Move
    play: Combination | None
    """None for a pass or a gift."""
    rest: tuple[Card, ...]
    waste: int
    """How many plays it adds to the fewest in which the seat's cards can go."""


class _Position:
    def __init__(self, view: View) -> None:
        assert view.seat is not None
        self.view, self.rules = view, view.rules
        played = (move.cards for move in view.moves if move.action is Action.PLAY)
        self.unseen = sorted(set(DECK).difference(view.cards, *played))
        seats = len(view.counts)
        after = ((view.seat + step) % seats for step in range(1, seats))
        self.others = {seat: view.counts[seat] for seat in after if view.counts[seat]}
        """The cards of those who are still in, in the order of play."""
        self.partner = view.rules.partner(view.seat)
        self.opponents = {seat: n for seat, n in self.others.items() if seat != self.partner}
        self._splitter = Splitter(view.cards, view.rules, lambda _: -1)

    def option(self, move: Move) -> _Option:
        play = classify(move.cards, self.rules) if move.action is Action.PLAY else None
        rest = tuple(card for card in self.view.cards if card not in move.cards)
        before, after = (len(self._splitter.without(gone).plays) for gone in ((), move.cards))
        waste = after + bool(move.cards) - before
        return _Option(move, play, rest, waste)

    def plays(self, cards: Sequence[Card]) -> list[Combination]:
        return legal_plays(cards, None, self.rules)

    def threats(self, play: Combination) -> set[Kind]:
        """The kinds of answer that an opponent could hold, for all that the seat knows."""
        if play.kind is Kind.STRAIGHT:
            # The unseen cards can make a long straight in a million ways, and one is enough.
            one_each = {card.rank: card for card in self.unseen}.values()
            answers = legal_plays(one_each, play, replace(self.rules, flushes=False))
            answers += legal_plays(self.unseen, SETS[DECK[-1:]], self.rules)
        else:
            answers = legal_plays(self.unseen, play, self.rules)
        most = max(self.opponents.values(), default=0)
        return {answer.kind for answer in answers if len(answer.cards) <= most}

    def answers(self, play: Combination) -> int:
        """How many unseen ranks could beat a single, a pair or a triple with one like it."""
        copies = Counter(card.rank for card in self.unseen)
        return sum(rank > play.height and n >= len(play.cards) for rank, n in copies.items())

    def loose(self, cards: Sequence[Card]) -> int:
        """The fewest of these cards that must go as singles."""
        splitter = Splitter(cards, self.rules, lambda shape: -(shape.size == 1))
        return -round(splitter.without().worth)

    def openings(self, option: _Option) -> int:
        """How many unseen ranks could be played alone on what the move leaves lying."""
        pile = option.play or self.view.pile
        return self.answers(pile) if pile and pile.kind is Kind.SINGLE else 0

    def runs_out(self, option: _Option) -> bool:
        """No opponent can beat the move, nor any play after it until the last."""
        if option.play is None or self.threats(option.play):
            return False
        safe = {shape_of(play) for play in self.plays(option.rest) if not self.threats(play)}
        splitter = Splitter(option.rest, self.rules, lambda shape: -(shape not in safe))
        return splitter.without().worth >= -1


def _going_out(position: _Position, made: _Option, better: _Option) -> Iterator[Explanation]:
    if not better.rest:
        yield Explanation(Why.COULD_GO_OUT)
    if position.runs_out(better) and not position.runs_out(made):
        yield Explanation(Why.COULD_RUN_OUT)


def _the_others(position: _Position, made: _Option, better: _Option) -> Iterator[Explanation]:
    owner = position.view.pile_seat
    if owner in position.others and owner == position.partner and not better.play:
        yield Explanation(Why.PARTNERS_PILE)
    if owner in position.opponents and position.opponents[owner] <= _NEARLY_OUT and not made.play:
        yield Explanation(Why.LET_STAND, left=position.opponents[owner])
    # After a pass, nobody gets another turn at this pile who has passed on it or played it.
    done = set() if made.play and better.play else {owner, *position.view.passed}
    on_one = [seat for seat, count in position.others.items() if count == 1 and seat not in done]
    opened = position.openings(made) - position.openings(better)
    against = [seat for seat in on_one if seat != position.partner]
    if opened > 0 and next(iter(position.others)) in against:
        yield Explanation(Why.NEXT_HAS_ONE)
    if opened < 0 and position.partner in on_one:
        yield Explanation(Why.PARTNER_HAS_ONE)
    if opened > 0 and against:
        yield Explanation(Why.OPPONENT_HAS_ONE)

    def pair_goes_on(option: _Option) -> bool:
        return option.play is not None and Kind.PAIR in position.threats(option.play)

    leads = position.view.pile is None
    if leads and 2 in position.opponents.values() and pair_goes_on(made) > pair_goes_on(better):
        yield Explanation(Why.OPPONENT_HAS_TWO)


def _combinations(position: _Position, made: _Option, better: _Option) -> Iterator[Explanation]:
    play = made.play
    spares = not (better.play and better.play.power) and set(made.move.cards) <= set(better.rest)
    if play and play.power and spares:
        yield Explanation(Why.SPENT_FLUSH if play.kind is Kind.FLUSH else Why.SPENT_BOMB)
    wasteful = made.waste > better.waste
    is_run = play is not None and play.kind in (Kind.STRAIGHT, Kind.FLUSH)
    for kind, why in _BROKE.items():
        # A bomb or a flush is a loss in itself; the rest only if the cards then take longer to go.
        if kind in (Kind.FLUSH, Kind.BOMB) or (wasteful and not is_run):
            broken = _broken(position, made, better, kind)
            plays_it = better.play is not None and better.play.cards in broken
            if broken and (plays_it or not _broken(position, better, made, kind)):
                yield Explanation(why, better.move.cards if plays_it else max(broken, key=len))
    if is_run and position.loose(made.rest) > max(
        position.loose(better.rest), position.loose(position.view.cards)
    ):
        yield Explanation(Why.LEFT_LOOSE)


def _broken(
    position: _Position, option: _Option, other: _Option, kind: Kind
) -> list[tuple[Card, ...]]:
    """The combinations of a kind that one move takes apart, and the other plays or leaves whole."""
    copies = Counter(card.rank for card in position.view.cards)

    def whole(one: _Option) -> set[tuple[int, int]]:
        plays = (*position.plays(one.rest), *position.plays(one.move.cards))
        # A straight that has become a flush for want of other suits is none the worse.
        kinds = (kind, Kind.FLUSH) if kind is Kind.STRAIGHT else (kind,)
        return {(play.height, len(play.cards)) for play in plays if play.kind in kinds}

    kept = whole(option)
    if kind is Kind.FLUSH and kept:
        return []  # A shorter one beats as much.
    lost = whole(other) - kept
    found = [
        play.cards
        for play in position.plays(position.view.cards)
        if play.kind is kind and (play.height, len(play.cards)) in lost
    ]
    if kind not in (Kind.PAIR, Kind.TRIPLE):
        return found
    # Aces and 2s are often worth more apart, so only playing them together is held against that.
    return [
        cards
        for cards in found
        if len(cards) == copies[cards[0].rank]
        and (cards[0].rank < Rank.ACE or cards[0] in other.move.cards)
    ]


def _gifts(position: _Position, made: _Option, better: _Option) -> Iterator[Explanation]:
    exchange = position.view.exchange
    assert exchange is not None
    higher = made.move.cards[0].rank - better.move.cards[0].rank
    if exchange.last == position.partner:
        if higher < 0:
            yield Explanation(Why.GAVE_LOW)
    elif higher > 0:
        yield Explanation(Why.GAVE_HIGH)


def _the_lead(position: _Position, made: _Option, better: _Option) -> Iterator[Explanation]:
    if better.play is None or (position.view.pile is None and better.waste > made.waste):
        return
    if made.play and made.play.kind not in position.threats(made.play):
        return
    if not (threats := position.threats(better.play)):
        yield Explanation(Why.UNBEATABLE)
    elif not better.play.power and better.play.kind not in threats:
        yield Explanation(Why.HIGHEST_LEFT)
    fewest = min(position.opponents.values(), default=0)
    if made.play and position.view.pile and made.play.kind is better.play.kind:
        answers = position.answers(made.play) - position.answers(better.play)
        if len(made.move.cards) <= fewest <= _NEARLY_OUT and answers > 0:
            yield Explanation(Why.TOO_LOW, left=fewest)


def _high_and_low(position: _Position, made: _Option, better: _Option) -> Iterator[Explanation]:
    view, play, other = position.view, made.play, better.play
    if play is None:
        if other and not other.power and not better.waste and _top(other) < _HIGH:
            yield Explanation(Why.COULD_SHED)
        return
    is_high = play.kind is not Kind.STRAIGHT and _top(play) >= min(_HIGH, view.cards[-1].rank)
    if other is None:
        if is_high and _top(play) >= _HIGH:
            yield Explanation(Why.SPENT_HIGH)
    elif view.pile:
        if other.kind is play.kind and other.height < play.height:
            yield Explanation(Why.LOWER_WOULD_DO)
    elif is_high and _top(play) > Rank.TEN and _top(other) < _top(play):
        yield Explanation(Why.LED_HIGH)
    elif _bottom(other) == view.cards[0].rank < min(_bottom(play), _LOW):
        yield Explanation(Why.KEPT_LOW)


def _the_ending(position: _Position, made: _Option, better: _Option) -> Iterator[Explanation]:
    if classify(better.rest, position.rules) and not classify(made.rest, position.rules):
        yield Explanation(Why.ONE_PLAY_LEFT)
    moves = shapes.of_moves((made.move, better.move), position.rules)
    if endgames.solve(position.view, moves) == [False, True]:
        yield Explanation(Why.COULD_COUNT)


def _top(play: Combination) -> Rank:
    return max(play.cards).rank


def _bottom(play: Combination) -> Rank:
    return min(play.cards).rank
