"""Each highlight is held against the game's own record."""

import random
from dataclasses import replace

import pytest

from games import bots
from games.rules import STANDARD, GameState, Phase, deal_cards
from games.rules.scoring import score_hand
from games.table.highlights import highlights
from tests.rules.tables import after, endgame

TABLES = [
    replace(STANDARD, target=11),
    replace(STANDARD, teams=True),
    replace(STANDARD, seats=3, hands=3),
    replace(STANDARD, seats=2, hands=6),
    replace(STANDARD, hands=1),
]


def played(rules, seed):
    game = GameState(rules)
    while not game.winners:
        if game.phase is Phase.BETWEEN:
            game = game.deal(deal_cards(str(seed).encode(), game.hand_number + 1, rules.seats))
        game = game.apply(bots.choose("greedy", game.view(game.turn), random.Random(seed)))
    return game


def margins(game):
    others = [side for side in game.rules.sides if side != game.winners]
    return [
        sum(result.scores[seat] for seat in game.winners)
        - max(sum(result.scores[seat] for seat in side) for side in others)
        for result in game.results
    ]


def is_true(one, game):
    move = game.hand.moves[one.move - 1]
    since = one.hand - 1
    match one.kind:
        case "comeback":
            return margins(game)[since - 1] == -one.number == min(margins(game))
        case "bomb" | "deciding":
            cards = set(move.cards) == set(one.play.cards) and one.play.power > 0
            return cards and move.seat == one.seat and one.seat in game.winners
        case "streak":
            firsts = [result.places[0] for result in game.results[since:]]
            return firsts[: one.number] == [one.seat] * one.number and one.seat in game.winners
        case "out":
            return move.seat == one.seat == game.results[-1].places[0]
    leading = [margin > 0 for margin in margins(game)]
    named = {"throughout": 1, "late": game.hand_number, "lead": one.number}[one.kind]
    return one.hand == named and all(leading[since:]) and not any(leading[:since][-1:])


@pytest.mark.slow
def test_every_game_has_one_or_two_highlights_and_each_is_true():
    kinds = set()
    for rules in TABLES:
        for seed in range(25):
            game = played(rules, seed)
            found = highlights(game.view(None))
            assert 1 <= len(found) <= 2
            assert all(is_true(one, game) for one in found), (rules, seed, found)
            kinds |= {one.kind for one in found}
    assert kinds >= {"comeback", "bomb", "streak", "out", "throughout", "late", "lead"}


def bomb_and_out(*moves, earlier=()):
    """Seat 0 wins a game of fixed length, after `earlier` hands that ended in these places."""
    rules = replace(STANDARD, seats=2, hands=len(earlier) + 1)
    results, scores = [], (0, 0)
    for number, places in enumerate(earlier, 1):
        results.append(score_hand(places, scores, rules.target, rules, number))
        scores = results[-1].scores
    game = endgame("4S 4H 4D 4C 5S AS", "9S 10S", rules=rules)
    game = game._replace(hand_number=rules.hands, results=tuple(results))
    return after(game, "4S 4H 4D 4C", "pass", *moves).view(None)


def test_a_bomb_decides_only_if_it_cleared_the_way_out_of_a_game_still_open():
    clear = ("AS", "pass", "5S")
    view = bomb_and_out(*clear)
    assert highlights(view)[0][:4] == ("deciding", 1, len(view.moves) - 4, 0)
    assert highlights(bomb_and_out("5S", "9S", "AS"))[0].kind == "bomb"
    assert highlights(bomb_and_out(*clear, earlier=[(0, 1), (0, 1)]))[0].kind == "bomb"


def test_nobody_is_credited_with_what_a_bot_may_have_done_in_their_seat():
    assert highlights(bomb_and_out("AS", "pass", "5S"), shared={0}) == ()
