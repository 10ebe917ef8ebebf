"""No bot that sits at tables makes people groan."""

import random
from dataclasses import replace

import pytest

from games.bots import choose
from games.rules import CLASSIC, STANDARD, Action
from tests.bots.test_medium import LONG_1, LONG_2, LONG_3
from tests.rules.tables import after, endgame

pytestmark = [
    pytest.mark.parametrize("level", ["easy", "medium", "expert"]),
    pytest.mark.parametrize("rules", [STANDARD, CLASSIC], ids=["standard", "classic"]),
]


def moves(level, game):
    return [choose(level, game.view(game.turn), random.Random(seed)) for seed in range(5)]


def test_it_lets_a_partners_winning_play_stand(level, rules):
    game = endgame(
        "4S 6S 10S QS RJ", LONG_1, LONG_2, LONG_3, rules=replace(rules, teams=True), turn=2
    )
    assert {move.action for move in moves(level, after(game, "2D", "pass"))} == {Action.PASS}


def test_it_feeds_no_single_to_an_opponents_last_card(level, rules):
    game = endgame("4S 6S 6H QS QH", "10H", LONG_2, LONG_3, rules=replace(rules, teams=True))
    assert {len(move.cards) for move in moves(level, game)} == {2}


def test_it_wastes_no_bomb_on_a_low_card(level, rules):
    game = endgame("4S 4H 4D 4C 3S 6S 8S 10S QS", LONG_1, LONG_2, LONG_3, rules=rules, turn=3)
    assert all(len(move.cards) < 4 for move in moves(level, after(game, "5C")))


def test_it_goes_out_when_it_can(level, rules):
    game = endgame("9S 9H", LONG_2, LONG_3, "4S 4H", rules=rules, turn=3)
    assert {len(move.cards) for move in moves(level, after(game, "4S 4H"))} == {2}


def test_it_leaves_its_partner_a_round_that_no_opponent_can_contest(level, rules):
    game = endgame(LONG_1, LONG_2, LONG_3, "", rules=replace(rules, teams=True))
    game = after(game, LONG_1.split()[0], "pass")
    assert game.view(2).legal_plays()
    assert {move.action for move in moves(level, game)} == {Action.PASS}


def test_it_lets_its_partner_finish_once_both_opponents_are_out(level, rules):
    game = after(endgame(LONG_1, "", LONG_2, "", rules=replace(rules, teams=True)), "3H")
    assert {move.action for move in moves(level, game)} == {Action.PASS}
