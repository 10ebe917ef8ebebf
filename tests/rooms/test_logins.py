import re

import pytest
from django.test import Client

from accounts.models import Player
from games.play.models import Attendance
from games.rooms import api
from games.rooms.snapshots import load_room
from tests.accounts.forms import log_in, sign_up
from tests.play.games import NOW
from tests.rooms import buttons
from tests.rooms.rooms import guest_at, names, press
from tests.table.cards import cards_in

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def laptop():
    """A browser in which Zana is logged in."""
    client = Client()
    sign_up(client, "Zana")
    return client


def zana():
    return Player.objects.get(user__username="Zana")


def holds_cards(client, code):
    return bool(cards_in(re.search(r'<div id="hand".*?</div>', client.get(f"/r/{code}/").text)[0]))


def test_a_new_name_shows_in_the_running_game():
    client, _, code = guest_at("/practice/")
    client.post("/name/", {"name": "Zana e Malit"})
    assert load_room(code).game.seats[0].name == "Zana e Malit"


def test_a_guest_who_signs_up_keeps_their_seat_and_cards():
    client, guest, code = guest_at("/practice/")
    before = load_room(code).game
    sign_up(client, "Zana")
    game = load_room(code).game
    assert (zana(), game.seats[0].name, game.state) == (guest, "Zana", before.state)
    assert holds_cards(client, code)


def test_a_guest_who_logs_in_keeps_their_seat_and_the_host_role(laptop):
    phone, _, code = guest_at("/practice/")
    log_in(phone, "Zana")
    room = load_room(code)
    assert (room.host_id, room.game.seat_of(zana().pk)) == (zana().pk, 0)
    assert holds_cards(laptop, code)


def test_logging_in_keeps_the_guests_seat_rather_than_the_accounts_waiting_one(laptop):
    waiting = press(laptop, "/rooms/")
    phone, _, code = guest_at("/play/")
    log_in(phone, "Zana")
    assert (buttons.room_of(zana()).code, load_room(waiting).people) == (code, [])


def test_logging_in_keeps_the_accounts_seat_if_that_is_in_play(laptop):
    playing = press(laptop, "/rooms/")
    api.start(playing, zana().pk, NOW)
    phone, _, code = guest_at("/rooms/")
    log_in(phone, "Zana")
    assert (buttons.room_of(zana()).code, load_room(code).people) == (playing, [])


def test_logging_in_keeps_a_seat_in_each_slot(laptop):
    waiting = press(laptop, "/rooms/")
    phone, _, practice = guest_at("/practice/")
    log_in(phone, "Zana")
    assert [room.code for room in api.rooms_of(zana())] == [waiting, practice]


def test_logging_in_never_gives_one_person_two_seats_at_a_table(laptop):
    code = press(laptop, "/rooms/")
    phone, _, _ = guest_at(f"/r/{code}/join/")
    api.start(code, zana().pk, NOW)
    log_in(phone, "Zana")
    assert names(code) == ["Zana", None, None, None]
    assert load_room(code).game.seats[1].attendance is Attendance.GONE


def test_after_logging_out_the_browser_is_a_stranger_to_the_seat():
    client, _, code = guest_at("/practice/")
    sign_up(client, "Zana")
    client.post("/accounts/logout/")
    assert not holds_cards(client, code)
    log_in(client, "Zana")
    assert holds_cards(client, code)
