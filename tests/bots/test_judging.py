import pytest

from games.bots.judging import (
    Verdict,
    accuracy,
    is_about_as_good,
    is_among,
    is_decision,
    judge,
    other_tries,
)
from tests.rules.tables import after, endgame, move

# Two are out. The joker first keeps the lead; the 4 first lets the last card out.
VIEW = endgame("4S RJ", "9H", "", "").view(0)


def test_a_move_that_throws_a_point_away_is_a_mistake_with_its_better_play():
    verdict = judge(VIEW, move(0, "4S"), "seed")
    assert (verdict.loss, verdict.better, verdict.is_mistake) == (1, move(0, "RJ"), True)


def test_the_best_move_loses_nothing():
    verdict = judge(VIEW, move(0, "RJ"), "seed")
    assert (verdict.expected, verdict.loss, verdict.better) == (1, 0, None)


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


def test_the_one_move_that_wins_is_a_good_play_unless_it_goes_out():
    verdict = judge(VIEW, move(0, "RJ"), "seed")
    assert (verdict.gain, verdict.next_best) == (1, move(0, "4S"))
    last_pair = endgame("4S 4H", "9H", "", "").view(0)
    assert judge(last_pair, move(0, "4S"), "seed").is_mistake
    assert judge(last_pair, move(0, "4S 4H"), "seed").gain == 0


def test_a_move_is_no_good_play_if_another_does_as_well():
    view = endgame("4S BJ RJ", "9H", "", "").view(0)
    assert judge(view, move(0, "RJ"), "seed") == Verdict(1, 0, 0, None)


def test_a_second_try_is_judged_by_its_shape_unless_its_suit_costs_a_flush():
    view = endgame("5S 6S 7S 8S 9S 7H 7D KS KH", "3H 3D 4H", "AS 4D", "").view(0)
    made, better = move(0, "KS"), move(0, "7H")
    verdicts = [is_among(view, move(0, one), [better]) for one in ("KS", "KH", "7H", "7D", "7S")]
    assert verdicts == [False, False, True, True, False]
    tries = [one.cards for one in other_tries(view, made, better)]
    assert {cards[0].code[0] for cards in tries if len(cards) == 1} == set("5689")


def test_any_move_that_does_as_well_as_the_better_one_is_right():
    view = endgame("4S 5S 5H BJ RJ", "9H", "", "").view(0)
    tries = ("BJ", "5S 5H", "4S", "5S")
    verdicts = [is_about_as_good(view, move(0, one), move(0, "RJ"), "seed") for one in tries]
    assert verdicts == [True, True, False, False]
