from itertools import permutations

import pytest

from games.bots.learned import stakes
from games.rules import GameState, HandResult, Rules


def worths(rules, scores, hand_number):
    """To seat 0, of each finishing order."""
    result = HandResult((), (), scores, rules.target, raised=False, winners=())
    own = stakes.of(GameState(rules, None, hand_number, (result,)).view(0))[0]
    return {
        order: sum(own[seat, points] for seat, points in zip(order, rules.points, strict=True))
        for order in permutations(range(rules.seats))
    }


def by_place(rules, scores, hand_number):
    found = worths(rules, scores, hand_number)
    places = [[w for order, w in found.items() if order[p] == 0] for p in range(rules.seats)]
    return [sum(place) / len(place) for place in places]


@pytest.mark.parametrize("rules", [Rules(), Rules(hands=5)])
def test_early_in_a_game_only_points_count(rules):
    assert by_place(rules, (3, 2, 1, 0), hand_number=2) == [3, 2, 1, 0]


def test_a_seat_that_needs_first_place_cares_little_for_second():
    first, second, _, last = by_place(Rules(hands=3), (2, 4, 3, 3), hand_number=3)
    assert first - second > 2 * (second - last) > 0


def test_a_seat_that_needs_one_point_wants_only_not_to_be_last():
    first, _, third, last = by_place(Rules(hands=3), (6, 3, 3, 0), hand_number=3)
    assert third - last > first - third > 0


def test_in_the_last_hand_it_matters_who_else_takes_which_place():
    found = worths(Rules(seats=3, hands=3), (3, 3, 0), hand_number=3)
    assert found[2, 0, 1] > found[1, 0, 2] + 1


def test_a_seat_that_cannot_win_plays_for_points():
    first, second, last = by_place(Rules(seats=3, hands=3), (0, 4, 2), hand_number=3)
    assert first - second == pytest.approx(1) == second - last


def test_a_seat_far_behind_wants_two_leaders_to_reach_the_target_so_that_it_rises():
    found = worths(Rules(seats=3), (17, 20, 19), hand_number=19)
    assert found[2, 1, 0] > found[1, 2, 0]
