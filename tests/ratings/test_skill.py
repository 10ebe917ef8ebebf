from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.ratings.skill import NEWCOMER, Skill, rate, rate_with_forfeits
from games.rules import STANDARD
from tests.rules.strategies import examples

TEAMS = replace(STANDARD, teams=True)
EQUALS = [NEWCOMER] * 4


def changes(scores, abandoned=(), rules=STANDARD, skills=EQUALS, by=rate):
    after = by(skills, scores, abandoned, rules)
    return [new.mu - old.mu for old, new in zip(skills, after, strict=True)]


def test_in_free_for_all_a_higher_score_gains_more_and_a_tie_the_same():
    first, tied, also_tied, last = changes([21, 15, 15, 9])
    assert first > tied == also_tied > last
    assert first > 0 > last


@pytest.mark.parametrize(
    ("scores", "rules", "after"),
    [
        ([21, 15, 15, 9], STANDARD, [1808.06, 1300.66, 1495.43, 1647.06]),
        ([21, 21, 9, 9], STANDARD, [1802.11, 1303.81, 1486.54, 1648.62]),
        ([15, 15, 15, 15], STANDARD, [1799.13, 1300.84, 1501.69, 1649.91]),
        ([12, 9, 9, 12], TEAMS, [1797.87, 1302.13, 1486.85, 1650.79]),
    ],
)
def test_tied_players_move_each_by_their_own_rating(scores, rules, after):
    """openskill 6.2.0 means to average their changes, and does not. One that did would make a
    rebuild give other ratings than were settled."""
    skills = [Skill(1800, 100), Skill(1300, 100), Skill(1500, 250), Skill(1650, 60)]
    assert [round(skill.mu, 2) for skill in rate(skills, scores, (), rules)] == after


def test_partners_share_a_result_whoever_scored_the_points():
    moved = changes([20, 9, 2, 5], rules=TEAMS)
    assert moved[0] == moved[2] == -moved[1] == -moved[3] > 0


def test_a_draw_moves_equals_not_at_all_and_the_weaker_side_up():
    assert changes([6, 4, 3, 5], rules=TEAMS) == pytest.approx([0] * 4)
    skills = [Skill(1800, 100), Skill(1300, 100)] * 2
    stronger, weaker, *_ = changes([6, 4, 3, 5], rules=TEAMS, skills=skills)
    assert stronger < 0 < weaker < changes([5, 5, 3, 5], rules=TEAMS, skills=skills)[1]


def test_an_upset_moves_a_rating_more():
    skills = [Skill(1800, 100), Skill(1300, 100)] * 2
    expected = changes([12, 5, 10, 3], rules=TEAMS, skills=skills)
    upset = changes([5, 12, 3, 10], rules=TEAMS, skills=skills)
    assert upset[1] > expected[0] > 0


def test_an_abandoner_is_ranked_last_even_with_the_top_score():
    assert changes([21, 15, 12, 9], abandoned={0})[0] == changes([0, 15, 12, 9])[0]


def test_in_version_1_an_abandoners_side_forfeits_and_their_partner_is_spared_a_loss():
    lost = changes([3, 12, 5, 10], {0}, TEAMS, by=rate_with_forfeits)
    won = changes([12, 3, 10, 5], {0}, TEAMS, by=rate_with_forfeits)
    assert lost[2] == 0 < won[2]
    assert lost[0] == won[0] < 0 < lost[1] == won[1]
    assert changes([21, 15, 12, 9], {0}, by=rate_with_forfeits) == changes([0, 15, 12, 9])


@examples(200)
@given(
    st.lists(st.builds(Skill, st.floats(900, 2200), st.floats(50, 250)), min_size=4, max_size=4),
    st.lists(st.integers(0, 30), min_size=4, max_size=4),
    st.sets(st.integers(0, 3), min_size=1),
    st.sampled_from([STANDARD, TEAMS]),
)
def test_abandoning_always_costs_and_changes_nothing_for_others(skills, scores, abandoned, rules):
    moved, played = changes(scores, abandoned, rules, skills), changes(scores, (), rules, skills)
    for seat in range(4):
        if seat in abandoned:
            assert moved[seat] < 0
        else:
            assert moved[seat] == played[seat]
