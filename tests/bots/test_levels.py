import os
import random
import subprocess
import sys
from itertools import islice

import pytest
from hypothesis import given

from games.bots import LEVELS, UnknownLevelError, choose
from games.bots.medium import medium_moves
from games.rules import STANDARD
from tests.rules.strategies import any_table, examples, random_game, seeds
from tests.rules.tables import endgame


@pytest.mark.slow
@pytest.mark.parametrize("level", [level for level in LEVELS if level != "expert"])
@examples(8)
@given(any_table(), seeds)
def test_a_bot_has_a_legal_move_in_any_position(level, rules, seed):
    for game, _ in random_game(rules, seed):
        if game.turn is not None:
            view = game.view(game.turn)
            assert choose(level, view, random.Random(seed)) in view.legal_moves()


def test_random_makes_every_legal_move_sooner_or_later():
    view = endgame("4S 4H 9S", "5S", "6S", "7S").view(0)
    made = {choose("random", view, random.Random(seed)) for seed in range(40)}
    assert made == set(view.legal_moves())


def test_asking_for_an_unknown_bot_lists_those_there_are():
    view = endgame("4S", "5S", "6S", "7S").view(0)
    listed = "random, easy, greedy, medium, strong, expert"
    with pytest.raises(UnknownLevelError, match=f"'oracle'.*{listed}"):
        choose("oracle", view, random.Random(0))


@pytest.mark.parametrize("viewer", [1, None])
def test_only_the_seat_to_move_gets_a_move(viewer):
    view = endgame("4S", "5S", "6S", "7S", rules=STANDARD).view(viewer)
    with pytest.raises(ValueError, match="not to move"):
        choose("medium", view, random.Random(0))


_OPINIONS = """
import random
from games.bots import analysis, choose
from games.bots.simulation import play_hand
from games.rules import GameState, Rules

def decide(view):
    move = choose("strong", view, random.Random())
    print(move, analysis.opinion_of(view, analysis.candidates(view)).tolist())
    return move

game = GameState(Rules(hands=3))
while not game.winners:
    game, _ = play_hand(game, "any server", decide)
"""


@pytest.mark.slow
def test_strong_weighs_its_moves_alike_on_an_older_processor_and_in_another_process():
    def opinions(**environment):
        command = [sys.executable, "-c", _OPINIONS]
        return subprocess.check_output(command, env=os.environ | environment, text=True)

    here = opinions(PYTHONHASHSEED="1")
    assert here.count("\n") > 100
    assert opinions(PYTHONHASHSEED="2", OPENBLAS_CORETYPE="Nehalem") == here


@pytest.mark.slow
@examples(3)
@given(any_table(), any_table(), seeds)
def test_bots_that_think_together_move_as_each_would_alone(rules, other_rules, seed):
    views = [
        game.view(game.turn)
        for each in (rules, other_rules)
        for game, _ in islice(random_game(each, seed), 100)
        if game.turn is not None
    ]
    assert medium_moves(views) == [choose("medium", view, random.Random()) for view in views]
