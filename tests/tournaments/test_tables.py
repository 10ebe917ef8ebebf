"""A tournament's tables: the call to them, what they show, and the way back."""

from datetime import timedelta

import pytest
from django.test import Client

from games.lobby.calls import calls_for, summoned
from games.play.models import Game
from games.play.policies import PRIVATE
from games.rooms import api as rooms
from games.rooms.models import RoomSeat
from games.rooms.screens import screen_for
from games.rooms.snapshots import load_room
from games.rules import STANDARD
from tests.play.games import person
from tests.profiles.pages import browser_of, html_of, words
from tests.tournaments.events import Event

pytestmark = pytest.mark.django_db


def test_people_are_called_to_their_table_until_they_have_been_there_and_led_back_after():
    event = Event(4).start()
    ana, room = event.people[0], event.tables()[0].room
    assert calls_for([ana.pk])[ana.pk].fetches
    RoomSeat.objects.filter(player=ana).update(connected=True)
    assert [call.fetches for call in summoned().values()].count(False) == 1
    assert f'href="/r/{room.code}/" data-action="return"' in html_of(event.path, ana)
    event.play_round()
    assert screen_for(load_room(room.code), ana.pk).stage == "moved"
    assert browser_of(ana).get(f"/r/{room.code}/").url == event.path


@pytest.mark.parametrize("duplicate", [False, True])
def test_whoever_leaves_in_a_round_is_led_back_and_told_when_they_could_play_again(duplicate):
    event = Event(4, duplicate=duplicate).start()
    ana, room = event.people[0], event.tables()[0].room
    browser_of(ana).post(f"{event.path}leave/")
    assert browser_of(ana).get(f"/r/{room.code}/").url == event.path
    page = words(html_of(event.path, event.enter(ana)))
    assert ("You play from round 2." in page, "Go to table" in page) == (True, False)


def test_a_notice_and_more_time_reach_the_tables_and_stay_text():
    event = Event(4).start()
    organiser, room = browser_of(event.organiser), event.tables()[0].room
    organiser.post(f"{event.path}run/", {"notice": "<i>Byrek</i>"})
    organiser.post(f"{event.path}run/", {"add_time": 1})
    snapshot = load_room(room.code)
    assert snapshot.revision == room.revision + 2
    assert dict(snapshot.part.regions["sign"].context)["until"] == event.now + timedelta(minutes=11)
    assert dict(snapshot.part.regions["word"].context)["notice"] == "<i>Byrek</i>"
    assert "&lt;i&gt;Byrek" in html_of(event.path)
    response = organiser.post(f"{event.path}run/", {"notice": "x" * 201})
    assert (response.status_code, "x" * 201 in response.text) == (422, True)


def test_duplicate_hands_are_closed_until_the_whole_round_has_ended():
    event = Event(8, rounds=1, hands=2, duplicate=True).start()
    first, second = event.tables()
    ana = browser_of(first.room.people()[0].player)
    event.play_table(first)
    game = first.games.first().game

    def doors():
        path = f"/games/{game.public_id}/"
        pages = (path, f"{path}record.json", f"{path}review/", f"{event.path}rounds/1/")
        return [ana.get(page).status_code == 200 for page in (*pages, "/games/mine.jsonl")]

    assert not any(doors())
    for browser in (ana, Client(), browser_of(event.organiser)):
        assert browser.get(f"/r/{second.room.code}/").status_code == 404
    assert "/r/" not in html_of(event.path, event.organiser)
    event.play_table(second)
    assert all(doors())
    deals = [
        [link.game.hands.get().deal for link in table.games.all()] for table in (first, second)
    ]
    assert deals[0] == deals[1]
    assert deals[0][0] != deals[0][1]
    assert Game.objects.values("secret").distinct().count() == 2


def test_leaving_for_now_between_duplicate_hands_keeps_the_seat_with_a_stand_in(settings):
    event = Event(4, hands=2, duplicate=True).start()
    ana, room = event.people[0], event.tables()[0].room
    event.play(room)
    settings.MURLAN_PACE = 1
    event.tick()
    rooms.leave(room.code, ana.pk, event.now)
    event.now += timedelta(seconds=7)
    game = event.play(room, lambda game: True)
    assert [seat.player_id for seat in game.seats if not seat.person_plays] == [ana.pk]
    assert Game.objects.count() == 2


def test_a_duplicate_hand_is_told_in_plain_words():
    event = Event(16, rounds=1, duplicate=True).start().play_round()
    own, *others = event.tables()
    ana = own.seatings.get(side=0).entry.entrants.get().player
    for table, out in zip(
        (own, *others), ([0, 1, 2, 3], [1, 2, 0, 3], [1, 2, 0, 3], [1, 0, 2, 3]), strict=True
    ):
        table.hands = [[out, [True] * 4]]
        table.save()
    for path in (event.path, f"{event.path}rounds/1/"):
        assert "With these cards you came 1st ; most came 3rd ." in words(html_of(path, ana))


def test_a_tournament_seat_that_was_left_for_now_hides_no_other_call():
    event = Event(4).start()
    ana = event.people[0]
    spec = rooms.TableSpec(policy=PRIVATE, rules=STANDARD, reserved={0: ana}, at_once=True)
    private, table = rooms.open_table(spec, event.now), event.room_of(ana).code
    assert calls_for([ana.pk])[ana.pk].code == table
    rooms.leave(table, ana.pk, event.now)
    assert calls_for([ana.pk])[ana.pk].code == private


def test_a_games_address_leads_only_its_tournaments_people_there():
    event = Event(4).start()
    path = f"/tournaments/game/{event.tables()[0].room.game.public_id}/"
    led_to = [browser_of(one).get(path).url for one in (event.people[0], person("Other"), None)]
    assert led_to == [event.path, "/tournaments/", "/tournaments/"]
