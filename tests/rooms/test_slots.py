"""A person has one seat with others, and one for practice or a trial."""

import pytest

from games.play.models import Attendance, Ending, Game
from games.play.saving import end_game
from games.rooms import api
from games.rooms.snapshots import load_room
from tests.moderation.desk import Desk
from tests.play.games import NOW, person
from tests.profiles.pages import browser_of
from tests.ratings.tables import member, play, table
from tests.rooms import buttons
from tests.rooms.rooms import press

pytestmark = pytest.mark.django_db


def codes(player):
    return [room.code for room in api.rooms_of(player)]


def test_practice_and_trials_cost_no_live_seat_but_each_others():
    ana = member()
    ended = play(table(ana, teams=False, target=1))
    live, browser = table(ana, member()), browser_of(ana)
    practice = press(browser, "/practice/")
    path, position = f"/games/{ended.public_id}/try/", {"hand": 1, "move": 0}
    assert "your practice game ends" in browser.post(path, position).text
    trial = press(browser, path, give_up=practice, **position)
    assert codes(ana) == [live, trial]
    assert load_room(live).game.seats[0].attendance is Attendance.PRESENT


def test_home_leads_back_to_the_table_that_will_not_wait():
    ana = member()
    practice, browser = buttons.practise(ana, NOW, teams=True), browser_of(ana)
    live = table(ana, person(), opener=buttons.create_room, teams=False, target=1)
    assert f'href="/r/{live}/" data-action="return"' in browser.get("/").text
    play(live)
    assert f'href="/r/{practice}/" data-action="return"' in browser.get("/").text


def test_a_replay_leads_back_to_the_room_of_its_own_game():
    ana = member()
    play(table(ana, teams=False, target=1))
    practice = buttons.practise(ana, NOW, teams=False)
    end_game(game_id := load_room(practice).game.id, Ending.IDLE, NOW)
    page = browser_of(ana).get(f"/games/{Game.objects.get(pk=game_id).public_id}/").text
    assert f'href="/r/{practice}/" data-action="return"' in page


def test_whoever_practises_is_called_to_their_table_unless_they_have_left_it():
    ana = member()
    practice, browser = buttons.practise(ana, NOW, teams=True), browser_of(ana)
    assert practice not in browser.get("/rules/").text
    live = buttons.create_room(ana, NOW, teams=True)
    assert 'id="call"' in browser.get(f"/r/{practice}/").text
    assert live not in browser.get("/rules/").text
    api.start(live, ana.pk, NOW)
    for path in ("/rules/", "/accounts/settings/", "/games/", f"/r/{practice}/"):
        assert f'<a href="/r/{live}/">Your game is on' in browser.get(path).text
    assert "Your game is on" not in browser.get(f"/r/{live}/").text
    api.leave(live, ana.pk, NOW)
    assert live not in browser.get("/rules/").text


def test_a_ban_takes_both_seats_and_a_new_name_shows_at_both():
    ana, desk = member("Ana"), Desk()
    both = [table(ana, member()), buttons.practise(ana, NOW, teams=True)]
    assert all(code in desk.read("person", ana.pk) for code in both)
    assert all(code in desk.read("search", q="Ana") for code in both)
    desk.do("reset_name", ana.pk)
    assert "Ana" not in {load_room(code).game.seats[0].name for code in both}
    desk.do("ban", ana.pk, term="day")
    assert codes(ana) == []
