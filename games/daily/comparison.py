"""Two games with the same cards, hand by hand: what they share, and then turn beside turn."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from games.daily.models import SEAT
from games.play.lifecycle import BOT_NAMES
from games.replays.timeline import Moment, Timeline
from games.rules import Card, Move


class Step(NamedTuple):
    move: Move
    cards: tuple[Card, ...]
    """In the order in which they are laid down."""
    bot: str
    """Its name; empty for the compared seat."""
    leads: bool
    query: str
    """Of the replay, as the seat saw it before the move."""


class Row(NamedTuple):
    """In each game, a move from the compared seat and the replies."""

    turns: tuple[list[Step], list[Step]]
    alike: bool
    """Up to here the games differ in suits alone."""


class Hand(NamedTuple):
    number: int
    earlier: list[Step]
    """Shared, before the play that was to be beaten where they part."""
    lead_up: list[Step]
    """Shared: that play, and the passes since."""
    held: tuple[Card, ...]
    """By the compared seat, where they part."""
    rows: list[Row]
    """None if they never do."""

    @property
    def first_difference(self) -> int:
        """The number of the first move that differs."""
        return len(self.earlier) + len(self.lead_up) + 1

    @property
    def bots_part(self) -> bool:
        """That move is a bot's, so an earlier hand is the cause."""
        return any(turn[0].bot for turn in self.rows[0].turns)


def compare(one: Timeline, other: Timeline) -> list[Hand]:
    return [_hand(one, other, number) for number in range(1, len(one.hands) + 1)]


def _hand(one: Timeline, other: Timeline, number: int) -> Hand:
    left, right = _steps(one, number), _steps(other, number)
    pairs = enumerate(zip(left, right, strict=False))
    shared = next((n for n, (a, b) in pairs if a.move != b.move), len(left))
    view = one.at(Moment(number, shared)).view(SEAT)
    rows, alike = [], True
    for turns in zip_longest(_turns(left[shared:]), _turns(right[shared:]), fillvalue=list[Step]()):
        alike = alike and _without_suits(turns[0]) == _without_suits(turns[1])
        rows.append(Row(turns, alike))
    piled = max(n for n in range(shared) if left[n].cards) if view.pile and rows else shared
    return Hand(number, left[:piled], left[piled:shared], view.cards, rows)


def _steps(timeline: Timeline, hand: int) -> list[Step]:
    steps = []
    for before, entry in enumerate(timeline.hands[hand - 1].entries):
        move = entry.logged.move
        cards = entry.play.cards if entry.play else move.cards
        bot = "" if move.seat == SEAT else BOT_NAMES[move.seat]
        query = Moment(hand, before).query(SEAT)
        steps.append(Step(move, cards, bot, bool(entry.opens_round), query))
    return steps


def _turns(steps: Sequence[Step]) -> list[list[Step]]:
    """Each has one move of the compared seat. The first also has whatever came before it."""
    turns: list[list[Step]] = []
    for step in steps:
        if not turns or not (step.bot or all(one.bot for one in turns[-1])):
            turns.append([])
        turns[-1].append(step)
    return turns


def _without_suits(steps: Sequence[Step]) -> list[object]:
    return [(s.move.seat, s.move.action, [card.rank for card in s.cards]) for s in steps]
