"""Whole games between bots."""

import random
from collections.abc import Sequence

from games.rules import GameState, HandRecord, Record, Refusal, Rules, deal_cards

from .levels import choose


def play_game(levels: Sequence[str], rules: Rules, seed: str) -> tuple[Record, GameState]:
    """A game's record and its last position. A seed deals the same cards whoever plays."""
    rng = random.Random(seed)
    game = GameState(rules)
    hands = []
    while not game.winners:
        deal = deal_cards(seed.encode(), game.hand_number + 1)
        game = _accepted(game.deal(deal))
        moves = []
        while (seat := game.turn) is not None:
            moves.append(choose(levels[seat], game.view(seat), rng))
            game = _accepted(game.apply(moves[-1]))
        hands.append(HandRecord(deal, tuple(moves)))
    players = tuple(f"{level} {seat}" for seat, level in enumerate(levels))
    return Record(rules, players, tuple(hands)), game


def _accepted(outcome: GameState | Refusal) -> GameState:
    if isinstance(outcome, Refusal):
        raise RuntimeError(f"the rules refused a simulated step: {outcome}")
    return outcome
