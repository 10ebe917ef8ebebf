"""Every move, with suits forgotten, as a number. The tables are filled in by the rules."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Final, cast

import numpy as np

from games.rules import DECK, STANDARD, Action, Combination, Kind, Move, Rules, classify
from games.rules.masks import along_line, fifth_in_a_row
from games.rules.plays import legal_plays
from games.rules.ruleset import MOST_SEATS

from .packing import CARD_BITS, RANKS, Array, pack


def _examples() -> list[Combination]:
    """One play of each shape. Spades make the flushes, and the straights where those are off."""
    spades = [card for card in DECK if card.suit == "S"]
    sets = [
        play
        for rank in range(RANKS)
        for play in legal_plays([card for card in DECK if card.rank == rank], None, STANDARD)
    ]
    runs = [
        play
        for flushes in (False, True)
        for play in legal_plays(spades, None, replace(STANDARD, flushes=flushes))
    ]
    return list({(p.kind, p.height, len(p.cards)): p for p in (*sets, *runs)}.values())


_PLAYS: Final = _examples()
_NUMBERS: Final = {(p.kind, p.height, len(p.cards)): number for number, p in enumerate(_PLAYS)}

PASS: Final = len(_PLAYS)
"""Also stands for an empty pile."""
GIVE: Final = PASS + 1
"""Plus the rank that is given."""
COUNT: Final = GIVE + RANKS

_KINDS: Final = list(Kind)
SINGLE, PAIR, TRIPLE, STRAIGHT, BOMB, FLUSH = range(len(_KINDS))
KIND: Final = np.array([*(_KINDS.index(p.kind) for p in _PLAYS), FLUSH + 1, *[FLUSH + 2] * RANKS])
HEIGHT: Final = np.array([*(p.height for p in _PLAYS), 0, *range(RANKS)])
SIZE: Final = np.array([*(len(p.cards) for p in _PLAYS), 0, *[1] * RANKS])
CARDS: Final = np.array([*(pack(p.cards) for p in _PLAYS), 0, *(1 << 4 * r for r in range(RANKS))])

STRAIGHTS: Final = np.flatnonzero(KIND == STRAIGHT)
FLUSHES: Final = np.flatnonzero(KIND == FLUSH)


def _answers(rules: Rules) -> Array:
    table = np.zeros((PASS + 1, COUNT), dtype=bool)
    table[:PASS, :PASS] = [[play.beats(pile, rules) for play in _PLAYS] for pile in _PLAYS]
    table[:PASS, PASS] = table[PASS, :PASS] = True
    return table


ANSWERS: Final = np.stack([_answers(replace(STANDARD, stepped_straights=s)) for s in (False, True)])
"""By stepped straights, then pile: the shapes that may follow it."""

NEXT_STEP: Final = ANSWERS[1].argmax(axis=1)
"""By pile: the weakest shape that beats it."""

_SUITS: Final = np.array([[card.suit == suit for suit in "SHDC"] for card in DECK])


def of_play(play: Combination) -> int:
    return _NUMBERS[play.kind, play.height, len(play.cards)]


def of_move(move: Move, rules: Rules) -> int:
    if move.action is Action.GIVE:
        return GIVE + move.cards[0].rank
    play = classify(move.cards, rules)
    return of_play(play) if play else PASS


def of_moves(moves: Iterable[Move], rules: Rules) -> Array:
    return np.array([of_move(move, rules) for move in moves])


def has_run(ranks: Array) -> Array:
    # The rules' own masks take a whole array as well as one number.
    return np.asarray(fifth_in_a_row(along_line(cast(int, ranks))) != 0)


def from_owners(owners: Array) -> tuple[Array, Array]:
    """From each card's seat, by table: the seats' cards, and their ranks in a suit with a flush."""
    mine = owners[:, None, :] == np.arange(MOST_SEATS)[:, None]
    by_suit = (mine * CARD_BITS) @ _SUITS.astype(np.int64)
    return mine @ CARD_BITS, (by_suit * has_run(by_suit)).max(axis=-1)
