"""Duplicate matches: every deal is played from each seat, so that the cards' luck cancels out."""

import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import inf, sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from games.rules import GameState, Move, Rules, View

from .levels import choose
from .simulation import play_hand

Chooser = Callable[[str, View, random.Random], Move]


class Match(NamedTuple):
    bot: str
    against: str
    rules: Rules
    whole_games: bool
    """Or else first hands only."""


@dataclass
class Board:
    """One seed's deals, played by the bot from each side of the table. Lists are by side."""

    points: list[float] = field(default_factory=list)
    """A seat's, for each hand."""
    wins: list[float] = field(default_factory=list)
    """A draw is a share of a win."""
    seconds: list[float] = field(default_factory=list)
    """CPU time for each of the bot's decisions in which it had a choice."""
    rival_seconds: list[float] = field(default_factory=list)


def play_board(match: Match, seed: str, rival: Chooser = choose) -> Board:
    """`rival` chooses for the other seats, where they are not today's bots."""
    board = Board()
    for side in match.rules.sides:
        rng = random.Random(f"{seed}:{side}")

        def decide(view: View, side: tuple[int, ...] = side, rng: random.Random = rng) -> Move:
            own = view.seat in side
            started = time.process_time()
            move = choose(match.bot, view, rng) if own else rival(match.against, view, rng)
            spent = time.process_time() - started
            if len(view.legal_moves()) > 1:
                (board.seconds if own else board.rival_seconds).append(spent)
            return move

        game, _ = play_hand(GameState(match.rules), seed, decide)
        while match.whole_games and not game.winners:
            game, _ = play_hand(game, seed, decide)
        board.points.append(fmean(game.scores[seat] for seat in side) / game.hand_number)
        board.wins.append(len(side) / len(game.winners) if side[0] in game.winners else 0)
    return board


def warm_up(match: Match) -> None:
    """Load whatever the bot needs, so that no decision is charged for it."""

    def decide(view: View) -> Move:
        return choose(match.bot if view.seat == 0 else "greedy", view, random.Random(0))

    play_hand(GameState(match.rules), "warm-up", decide)


def interval(by_board: Sequence[Sequence[float]]) -> tuple[float, float]:
    """A mean and half its 95% interval. A board's results share their deals, and count as one."""
    means = [fmean(results) for results in by_board]
    return fmean(means), 1.96 * stdev(means) / sqrt(len(means)) if len(means) > 1 else inf
