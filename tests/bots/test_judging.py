import pytest

from games.bots.judging import Verdict, accuracy, is_decision, judge
from tests.rules.tables import after, endgame, move

# Two are out. The joker first keeps the lead; the 4 first lets the last card out.
VIEW = endgame("4S RJ", "9H", "", "").view(0)


def test_a_move_that_throws_a_point_away_is_a_mistake_with_its_better_play():
    verdict = judge(VIEW, move(0, "4S"), "seed")
    assert (verdict.loss, verdict.better, verdict.is_mistake) == (1, move(0, "RJ"), True)


def test_the_best_move_loses_nothing():
    assert judge(VIEW, move(0, "RJ"), "seed") == Verdict(expected=1, loss=0, error=0, better=None)


@pytest.mark.parametrize(
    ("loss", "error", "mistake"), [(0.4, 0.05, True), (0.4, 0.14, False), (0.25, 0.01, False)]
)
def test_a_mistake_is_both_large_and_well_beyond_noise(loss, error, mistake):
    assert Verdict(1, loss, error, None).is_mistake == mistake


def test_a_choice_of_suit_or_a_forced_pass_is_no_decision():
    assert is_decision(VIEW)
    assert not is_decision(after(endgame("RJ 5S", "4S 4H", "6S", "7S"), "RJ").view(1))


def test_accuracy_falls_with_the_loss():
    assert 100 == accuracy([0, 0]) > accuracy([0, 0.1]) > accuracy([0, 1]) > 50
