"""Hands and whole games between bots."""

import random
from collections.abc import Callable, Sequence

from games.rules import GameState, HandRecord, Move, Record, Refusal, Rules, View, deal_cards
from games.rules.dealing import Deal

from .levels import choose


def play_hand(
    game: GameState, seed: str, decide: Callable[[View], Move]
) -> tuple[GameState, HandRecord]:
    """Deal the next hand and play it out. A seed deals the same cards whoever plays."""
    deal = deal_cards(seed.encode(), game.hand_number + 1, game.rules.seats)
    return play_deal(game, deal, decide)


def play_deal(
    game: GameState, deal: Deal, decide: Callable[[View], Move]
) -> tuple[GameState, HandRecord]:
    """Play the next hand out with these cards."""
    game = _accepted(game.deal(deal))
    moves = []
    while game.turn is not None:
        moves.append(decide(game.view(game.turn)))
        game = _accepted(game.apply(moves[-1]))
    return game, HandRecord(deal, tuple(moves))


def play_game(levels: Sequence[str], rules: Rules, seed: str) -> tuple[Record, GameState]:
    """A game's record and its last position."""
    rng = random.Random(seed)

    def decide(view: View) -> Move:
        assert view.seat is not None
        return choose(levels[view.seat], view, rng)

    game, hands = GameState(rules), []
    while not game.winners:
        game, hand = play_hand(game, seed, decide)
        hands.append(hand)
    players = tuple(f"{level} {seat}" for seat, level in enumerate(levels))
    return Record(rules, players, tuple(hands)), game


def _accepted(outcome: GameState | Refusal) -> GameState:
    if isinstance(outcome, Refusal):
        raise RuntimeError(f"the rules refused a simulated step: {outcome}")
    return outcome
