"""Records that end in the positions that browser tests start from."""

import random
from dataclasses import replace
from itertools import count

from games import bots
from games.rules import STANDARD, GameState, HandRecord, Phase, Record, deal_cards
from games.rules.dealing import hand_sizes
from games.table.hints import bot_choice
from tests.rules.tables import after, deal_with

NAMES = ("South", "West", "North", "East")
TEAMS = replace(STANDARD, teams=True)
THREE = replace(STANDARD, seats=3, hands=3)
TWO = replace(STANDARD, seats=2, hands=3)


def first_hand(held, *moves, rules=TEAMS):
    """The seats hold at least these cards, and the seats to move have made these moves."""
    deal = tuple(map(tuple, deal_with(*held)))
    game = after(GameState(rules).deal(deal), *moves)
    return Record(rules, NAMES[: rules.seats], (HandRecord(deal, game.hand.moves),))


def first_where(wanted, rules=TEAMS):
    """The first position of seeded games between bots for which `wanted(game, next_game)`."""
    for seed in count():
        game, hands = GameState(rules), []
        while game.phase is not Phase.OVER:
            if game.phase is Phase.BETWEEN:
                deal = deal_cards(str(seed).encode(), game.hand_number + 1, rules.seats)
                game = game.deal(deal)
                hands.append(HandRecord(deal))
            move = bots.choose("greedy", game.view(game.turn), random.Random(seed))
            following = game.apply(move)
            if wanted(game, following):
                hands[-1] = HandRecord(deal, game.hand.moves)
                return Record(rules, NAMES[: rules.seats], tuple(hands)), move
            hands[-1] = HandRecord(deal, following.hand.moves)
            game = following
    raise AssertionError


def following_a_pair():
    """Seat 0 holds two 9s and two 4s, and must answer a pair of 5s."""
    held = ("9S 9H 4S 4H KD RJ", "3S 3H", "", "5S 5H")
    return first_hand(held, "3S 3H", "pass", "5S 5H")


def a_bot_would_pass(game, _following=None):
    """Seat 0 could beat the pile, and is advised not to."""
    view = game.view(0)
    playing = game.turn == 0 and game.phase is Phase.PLAY
    return playing and view.legal_plays() and not bot_choice(view)


def before_the_winning_move():
    """With the move that wins the game for seat 0's team."""
    return first_where(
        lambda game, following: game.turn == 0 and 0 in following.winners, replace(TEAMS, target=7)
    )


def codes(move):
    return " ".join(card.code for card in move.cards)


def leading(rules=TEAMS):
    held = ("3S 3H 4D 5C 6S 7H 10D JS QH KC AD 2S BJ RJ", "", "", "")
    return first_hand(held[: rules.seats], rules=rules)


def following_a_straight():
    """Seat 0 holds 5 to 9, and 4 to 8, against 3-4-5-6-7."""
    held = ("4H 5H 6D 7D 8S 9S", "", "", "3S 4S 5D 6C 7C")
    return first_hand(held, "3S 4S 5D 6C 7C")


def under_the_longest_straight(rules=TEAMS):
    straight = "2H 3S 4H 5D 6C 7S 8H 9D 10C JS QH KD AC"
    held = ("", f"{straight} BJ", "", "")[: rules.seats]
    return first_hand(held, straight, *["pass"] * (rules.seats - 2), rules=rules)


def giving_back(rules=TEAMS):
    """Seat 0 came first, and holds one card more than anyone is dealt: 15, or 19."""
    most = max(hand_sizes(rules.seats))
    return first_where(
        lambda game, _: game.phase is Phase.EXCHANGE and len(game.view(0).cards) > most, rules
    )[0]


def before_the_last_move_of_a_hand():
    """With the move, which is seat 0's. An exchange follows, in which seat 1 gives back."""

    def wanted(game, following):
        ends = following.phase is Phase.BETWEEN
        return game.turn == 0 and ends and following.results[-1].places[0] == 1

    return first_where(wanted)


def waiting_for_others(rules=TEAMS):
    """Seat 1 opens; seat 0 holds a pair of 9s."""
    return first_hand(("9S 9H", "3S", "", "")[: rules.seats], rules=rules)


def jokers_shown():
    return first_where(lambda game, _: game.hand.exchange and game.hand.exchange.jokers)[0]
