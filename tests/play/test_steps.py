import pytest

from games.play.steps import step_to, take_step
from tests.play.games import new_game, step

pytestmark = pytest.mark.django_db


def test_a_step_brings_another_server_to_the_very_same_snapshot_or_is_not_offered():
    game, offered = new_game(), 0
    while not game.ending:
        before, game = game, step(game)
        if told := step_to(game):
            assert take_step(before, told) == game
            offered += 1
    assert offered > 0.9 * game.seq


def test_a_step_that_comes_twice_changes_nothing_and_one_after_a_gap_is_not_taken():
    first = new_game()
    second = step(first)
    third = step(second)
    assert take_step(third, step_to(second)) is third
    assert take_step(first, step_to(third)) is None
