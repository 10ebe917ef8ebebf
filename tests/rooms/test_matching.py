import pytest

from games.ratings.models import Rating
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.table.problems import Problem
from tests.play.games import NOW, later, person
from tests.ratings.tables import member
from tests.rooms import buttons
from tests.rooms.rooms import refused, waiting_room

pytestmark = pytest.mark.django_db


def press_play(rating, now=NOW):
    player = member()
    Rating.objects.create(player=player, teams=True, mu=rating, sigma=80)
    return buttons.quick_play(player, now, teams=True)


def a_rush():
    for _ in range(12):
        buttons.quick_play(person(), NOW, teams=True)


def test_with_few_people_about_any_company_beats_bots():
    assert press_play(1100) == press_play(2000)


def test_in_a_rush_people_sit_with_the_nearest_rating_and_wait_no_longer():
    a_rush()
    low, high = press_play(1100), press_play(2000)
    assert low != high
    assert (press_play(1900), press_play(1250), press_play(1700)) == (high, low, high)
    assert Room.objects.get(code=high).starts_at == later(seconds=3)


def test_a_rush_that_has_passed_splits_nobody():
    a_rush()
    assert press_play(1100, later(seconds=9)) == press_play(2000, later(seconds=9))


@pytest.mark.parametrize(("rating", "level"), [(1300, "easy"), (1500, "medium"), (1650, "expert")])
def test_quick_play_picks_bots_by_the_tables_rating(rating, level):
    code = press_play(rating)
    api.start_if_due(code, later(seconds=8))
    assert [seat.bot_level for seat in load_room(code).game.seats] == ["", level, level, level]


def test_the_host_chooses_the_level_of_added_and_filling_bots():
    code, [host] = waiting_room(1)
    api.add_bot(code, host.pk, 1, NOW)
    api.change_setting(code, host.pk, "bots", "expert", NOW)
    with refused(Problem.BAD_SETTING, code):
        api.change_setting(code, host.pk, "bots", "random", NOW)
    api.start(code, host.pk, NOW)
    assert {seat.bot_level for seat in load_room(code).game.seats[1:]} == {"expert"}
