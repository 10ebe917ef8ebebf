import pytest

from games.ratings.models import Rating
from games.rooms import opening
from games.rooms.models import Room
from tests.play.games import NOW, later, person
from tests.ratings.tables import member

pytestmark = pytest.mark.django_db


def press_play(rating, now=NOW):
    player = member()
    Rating.objects.create(player=player, teams=True, mu=rating, sigma=80)
    return opening.quick_play(player, now, teams=True)


def a_rush():
    for _ in range(12):
        opening.quick_play(person(), NOW, teams=True)


def test_with_few_people_about_any_company_beats_bots():
    assert press_play(1100) == press_play(2000)


def test_in_a_rush_people_sit_with_the_nearest_rating_and_wait_no_longer():
    a_rush()
    low, high = press_play(1100), press_play(2000)
    assert low != high
    assert (press_play(1900), press_play(1250), press_play(1700)) == (high, low, high)
    assert Room.objects.get(code=high).starts_at == later(seconds=8)


def test_a_rush_that_has_passed_splits_nobody():
    a_rush()
    assert press_play(1100, later(seconds=9)) == press_play(2000, later(seconds=9))
