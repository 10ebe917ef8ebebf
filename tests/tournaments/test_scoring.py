import random

import pytest

from games.ratings.standings import places
from games.rules import Rules
from games.tournaments.pairing import sizes
from games.tournaments.results import verdict_of
from games.tournaments.scoring import PAR, TOP, Hand, Played, field_of, plain, score_round, totals

ALONE, PAIRS = Rules().sides, Rules(teams=True).sides


def hand(*out, seats=4, away=()):
    return Hand(out, [seat not in away for seat in range(seats)])


def points(tables, sides=ALONE):
    scores = score_round([(sides, [one]) for one in tables], is_duplicate=True)
    return [[score.by_hand[0] for score in table] for table in scores]


def test_tables_of_three_and_four_have_the_same_best_worst_and_mean():
    assert [plain(hand(0, 1, 2, 3), side) for side in ALONE] == [30, 20, 10, 0]
    assert [plain(hand(0, 1, 2, seats=3), side) for side in ALONE[:3]] == [30, 15, 0]


def test_partners_add_up_and_one_who_is_away_adds_nothing():
    assert [plain(hand(0, 1, 2, 3), side) for side in PAIRS] == [40, 20]
    assert plain(hand(0, 1, 2, 3, away=[0]), PAIRS[0]) == 10


def test_those_without_a_place_share_what_was_left():
    assert [plain(hand(2), side) for side in ALONE] == [10, 10, 30, 10]
    assert [plain(hand(), side) for side in ALONE] == [PAR] * 4


def test_duplicate_scores_against_those_who_held_the_same_cards():
    usual = hand(0, 1, 2, 3)
    assert points([usual, usual, hand(2, 1, 0, 3)]) == [[22, 15, 8, 15]] * 2 + [[0, 15, 30, 15]]


def test_in_duplicate_good_cards_alone_win_no_hand():
    tables = [(ALONE, [hand(0, 1, 2, 3)]), (ALONE, [hand(0, 1, 3, 2)])]
    won = [[one.firsts for one in table] for table in score_round(tables, is_duplicate=True)]
    assert won == [[0, 0, 1, 0], [0, 0, 0, 1]]


def test_duplicate_pairs_compare_the_sum_of_their_places():
    assert points([hand(0, 1, 3, 2), hand(1, 0, 2, 3)], PAIRS) == [[30, 30], [30, 30]]
    assert points([hand(0, 2, 1, 3), hand(1, 0, 2, 3)], PAIRS) == [[60, 0], [0, 60]]


def test_a_stopped_duplicate_hand_is_par_as_far_as_the_places_left_allow():
    # Seat 0 can no longer come first, as the other holder of its cards did.
    assert points([hand(0, 1, 2, 3), hand(1)])[1] == [0, 30, PAR, PAR]
    assert points([hand(0, 1, 2, 3), hand()])[1] == [PAR] * 4


def test_a_duplicate_hand_that_nobody_else_finished_scores_by_place():
    assert points([hand(0, 1, 2, 3), hand()])[0] == [30, 20, 10, 0]


@pytest.mark.parametrize(
    ("others", "usual", "unanimous"),
    [((2, 2, 1), (2,), False), ((2, 2), (2,), True), ((1, 2), None, False)],
)
def test_most_means_more_than_half_of_the_others(others, usual, unanimous):
    def with_place(place):
        out = [1, 2, 3]
        out.insert(place, 0)
        return hand(*out)

    field = field_of(map(with_place, (0, *others)), (0,))
    verdict = verdict_of(1, with_place(0), (0,), field)
    assert (verdict.places, verdict.usual, verdict.unanimous) == ((0,), usual, unanimous)


def random_round(people, mode, chance):
    counts = [4] * -(-people // 4) if mode != "alone" else [max(3, n) for n in sizes(people)]
    return [
        (
            Rules(seats=seats, teams=mode.endswith("pairs")).sides,
            [hand(*chance.sample(range(seats), seats), seats=seats) for _ in range(2)],
        )
        for seats in counts
    ]


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["alone", "pairs", "duplicate", "duplicate pairs"])
def test_in_every_field_the_mean_is_par_and_being_away_never_pays(mode):
    is_duplicate = mode.startswith("duplicate")
    for people in range(4, 257):
        chance = random.Random(f"{people} {mode}")
        tables = random_round(people, mode, chance)
        scores = score_round(tables, is_duplicate=is_duplicate)
        each = [n for table in scores for score in table for n in score.by_hand]
        size = len(tables[0][0][0])
        assert 0 <= min(each) <= max(each) <= TOP * size
        assert sum(each) / len(each) == pytest.approx(PAR * size, abs=size / 2 * is_duplicate)

        sides, hands = tables[0]
        away = [hand(*one.out, seats=len(one.played), away=sides[0]) for one in hands]
        without = score_round([(sides, away), *tables[1:]], is_duplicate=is_duplicate)
        assert without[0][0] == ([0, 0], 0, 2 * size)
        assert (without[0][1:], without[1:]) == (scores[0][1:], scores[1:])


def test_ties_go_to_opponents_other_rounds_then_hands_won_and_are_then_shared():
    def record(first, second, firsts=0, met=None):
        return {1: Played(first, firsts, [met]), 2: Played(second, 0, [None])}

    records = {
        1: record(50, 50, 1, met=5),
        2: record(50, 50, 2, met=6),
        3: record(50, 50, 1, met=6),
        4: record(50, 50, 1, met=6),
        5: record(0, 60),
        6: record(40, 10),
    }
    found = totals(records, 2, 45)
    order = sorted(found, key=found.get, reverse=True)
    assert (order, places(map(found.get, order))) == ([1, 2, 3, 4, 5, 6], [1, 2, 3, 3, 5, 6])


def test_a_bot_or_an_absent_opponent_is_an_average_one_and_a_missed_round_had_none():
    bot, absent = Played(0, 0, [None]), Played(0, 0, ())
    records = {
        1: {1: bot, 2: bot},
        2: {1: Played(0, 0, [5]), 2: bot},
        3: {1: bot},
        4: {1: bot, 2: absent},
        5: {1: absent, 2: absent},
    }
    assert [one.opposition for one in totals(records, 2, 45).values()] == [90, 90, 45, 45, 0]
