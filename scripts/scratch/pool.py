"""A few games that bots really play, whose scores and figures are then used many times."""

from dataclasses import dataclass, replace
from typing import Final

from games.bots.simulation import play_game
from games.ratings.reading import figures_of
from games.rules import STANDARD, GameState, Record

POOL: Final = 40


@dataclass(frozen=True, slots=True)
class Played:
    record: Record
    state: GameState
    figures: tuple[dict[str, int], ...]


def play_pool(most: int, seed: int) -> list[Played]:
    """All of four, to 21: half of them 2 vs 2, half free-for-all."""
    pool = []
    for number in range(min(most, POOL)):
        rules = replace(STANDARD, teams=number % 2 == 0)
        record, state = play_game(["greedy"] * rules.seats, rules, f"{seed}:{number}")
        figures = tuple(figures_of(record, state, seat) for seat in range(rules.seats))
        pool.append(Played(record, state, figures))
    return pool
