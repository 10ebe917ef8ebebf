"""Records that end in the positions that browser tests start from."""

import random
from dataclasses import replace
from itertools import count

from games import bots
from games.rules import STANDARD, GameState, HandRecord, Phase, Record, deal_cards
from tests.rules.tables import after, deal_with

NAMES = ("South", "West", "North", "East")
TEAMS = replace(STANDARD, teams=True)


def first_hand(held, *moves, rules=TEAMS):
    """The seats hold at least these cards, and the seats to move have made these moves."""
    deal = tuple(map(tuple, deal_with(*held)))
    game = after(GameState(rules).deal(deal), *moves)
    return Record(rules, NAMES, (HandRecord(deal, game.hand.moves),))


def first_where(wanted, rules=TEAMS):
    """The first position of seeded games between bots for which `wanted(game, next_game)`."""
    for seed in count():
        game, hands = GameState(rules), []
        while game.phase is not Phase.OVER:
            if game.phase is Phase.BETWEEN:
                deal = deal_cards(str(seed).encode(), game.hand_number + 1)
                game = game.deal(deal)
                hands.append(HandRecord(deal))
            move = bots.choose("greedy", game.view(game.turn), random.Random(seed))
            following = game.apply(move)
            if wanted(game, following):
                hands[-1] = HandRecord(deal, game.hand.moves)
                return Record(rules, NAMES, tuple(hands)), move
            hands[-1] = HandRecord(deal, following.hand.moves)
            game = following
    raise AssertionError


def following_a_pair():
    """Seat 0 holds two 9s and two 4s, and must answer a pair of 5s."""
    held = ("9S 9H 4S 4H KD RJ", "3S 3H", "", "5S 5H")
    return first_hand(held, "3S 3H", "pass", "5S 5H")


def before_the_winning_move():
    """With the move that wins the game for seat 0's team."""
    return first_where(
        lambda game, following: game.turn == 0 and 0 in following.winners, replace(TEAMS, target=7)
    )


def codes(move):
    return " ".join(card.code for card in move.cards)
