import re

import pytest
from django.contrib.messages import get_messages
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from accounts.models import Player
from games.play.models import Game
from games.rooms import api
from games.rooms.models import Room, RoomSeat
from games.rooms.snapshots import load_room
from games.table.problems import Problem
from tests.play.games import NOW, person, play_until
from tests.rooms.rooms import finished_room, guest_at, names, playing_room, press, waiting_room

pytestmark = pytest.mark.django_db

CAFE = "203.0.113.7"


def meta(page, name):
    return re.search(rf'<meta property="{name}" content="([^"]*)"', page.text)[1]


def hidden_fields(page):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text))


@pytest.mark.parametrize("path", ["/play/", "/practice/", "/rooms/"])
def test_one_tap_makes_a_visitor_a_seated_guest(path):
    client, guest, code = guest_at(path)
    assert names(code)[0] == guest.name
    assert load_room(code).rules.teams
    assert guest.name in client.get(f"/r/{code}/").text


@pytest.mark.parametrize("path", ["/play/", "/practice/", "/rooms/", "/r/{}/join/", "/r/{}/leave/"])
def test_seats_change_only_by_a_post_from_the_sites_own_form(path):
    path = path.format(waiting_room(1)[0])
    client = Client(enforce_csrf_checks=True)
    assert client.get(path).status_code in (302, 405)
    assert client.post(path).status_code == 403
    assert RoomSeat.objects.count() == 1


def test_free_for_all_is_remembered():
    client, _, code = guest_at("/play/", mode="solo")
    assert not load_room(code).rules.teams
    assert 'value="solo" checked' in client.get("/").text


def test_a_chat_apps_preview_gets_a_title_and_picture_and_leaves_no_trace():
    code, _ = waiting_room(1)
    before = load_room(code)
    app = Client(headers={"User-Agent": "WhatsApp/2.24"})

    assert app.head(f"/r/{code}/").status_code == 200
    page = app.get(f"/r/{code}/")

    assert "Ana" in meta(page, "og:title")
    assert re.fullmatch(r"http://testserver/.*\.png", meta(page, "og:image"))
    assert load_room(code) == before
    assert (Player.objects.count(), Session.objects.count()) == (1, 0)
    assert "sessionid" not in app.cookies


def test_a_stranger_sees_who_invites_them_and_sits_down_as_a_guest():
    code, _ = waiting_room(1)
    stranger = Client(enforce_csrf_checks=True, headers={"User-Agent": "Instagram 310.0"})
    page = stranger.get(f"/r/{code}/")
    assert "Ana" in re.search(r'<header id="heading">.*?</h1>', page.text, re.DOTALL)[0]
    assert 'data-action="join"' in page.text

    assert press(stranger, f"/r/{code}/join/", **hidden_fields(page)) == code

    assert load_room(code).seats[1].guest


def test_the_invitation_is_a_link_that_whatsapp_can_send():
    client, _, code = guest_at("/rooms/")
    page = client.get(f"/r/{code}/").text
    assert f'value="http://testserver/r/{code}/"' in page
    assert re.search(rf'href="https://wa\.me/\?text=[^"]*testserver%2Fr%2F{code}%2F"', page)


def test_a_typed_code_and_a_pasted_link_lead_to_the_same_room(client):
    code, _ = waiting_room(1)
    for typed in (f"{code[:3]} {code[3:]}".lower(), f"https://murlan.example/r/{code}/"):
        _, guest, reached = guest_at("/join/", code=typed)
        assert reached == code
        assert load_room(code).sitter(guest.pk)
    assert client.get(f"/r/{code.lower()}/").url == f"/r/{code}/"


@pytest.mark.parametrize("typed", ["", "abc", "000000", "\0" * 6, '"><script>'])
def test_a_wrong_code_is_explained_and_makes_no_guest(client, typed):
    page = client.post("/join/", {"code": typed})
    assert page.status_code == 422
    assert 'id="code-error"' in page.text
    assert "<script>" not in page.text
    assert not Player.objects.exists()


def test_an_unknown_room_is_not_found(client):
    assert client.get("/r/000000/").status_code == 404
    assert client.post("/r/000000/join/").status_code == 404


@pytest.mark.parametrize("room", [waiting_room, playing_room])
def test_whoever_finds_even_the_bench_full_is_told_why_and_may_watch(client, room):
    code, _ = room(4)
    for number in range(12):
        api.join(code, person(f"Friend {number}"), NOW)
    page = client.post(f"/r/{code}/join/", follow=True)
    assert [str(message) for message in get_messages(page.wsgi_request)] == [Problem.FULL.value]
    assert "Drita" in page.text
    assert "data-card" not in page.text


def test_home_shows_the_way_back_until_the_seat_is_left():
    client, _, code = guest_at("/rooms/")
    assert f'href="/r/{code}/"' in client.get("/").text
    client.post(f"/r/{code}/leave/")
    assert code not in client.get("/").text


def test_leave_from_an_old_tab_does_not_touch_the_present_seat():
    other, _ = waiting_room(1)
    client, guest, code = guest_at("/rooms/")
    client.post(f"/r/{other}/leave/")
    assert load_room(code).sitter(guest.pk)


@pytest.mark.parametrize("path", ["/play/", "/practice/", "/rooms/", "/join/", "/r/{}/join/"])
def test_sitting_down_elsewhere_warns_first_and_the_warnings_form_goes_through(path):
    other, _ = waiting_room(1)
    client, guest, old = guest_at("/practice/" if path == "/practice/" else "/rooms/")
    if path != "/practice/":
        api.start(old, guest.pk, timezone.now())

    warning = client.post(path.format(other), {"mode": "solo", "code": other})
    assert 'data-action="give-up"' in warning.text
    assert load_room(old).sitter(guest.pk)

    new = load_room(press(client, path.format(other), **hidden_fields(warning)))
    assert (bool(new.sitter(guest.pk)), new.rules.teams) == (True, False)
    assert load_room(old).closed


def test_a_rooms_page_is_never_cached_for_it_holds_cards():
    client, _, code = guest_at("/practice/")
    assert "no-store" in client.get(f"/r/{code}/").headers["Cache-Control"]


def test_a_closed_room_leads_to_the_replay_of_its_last_game():
    client, _, code = guest_at("/practice/")
    press(client, "/practice/", give_up=code)
    assert f"/games/{load_room(code).game.public_id}/" in client.get(f"/r/{code}/").text


def test_a_name_stays_text_on_every_page_even_if_it_gets_past_the_form(client):
    name = "\"'><x-evil>"
    waiting, _ = waiting_room(2)
    finished, _ = finished_room(2)
    playing, _ = playing_room(2)
    Player.objects.update(name=name)
    Room.objects.get(code=finished).seats.update(wants_rematch=True)
    play_until(load_room(playing).game, lambda game: game.state.hand_number == 2)
    replay = f"/games/{load_room(finished).game.public_id}/"
    rooms = (f"/r/{code}/" for code in (waiting, playing, finished))
    for path in (*rooms, f"{replay}?hand=1&move=2", f"{replay}?hand=9"):
        page = client.get(path).text
        assert "&lt;x-evil&gt;" in page
        assert "<x-evil" not in page
        assert "&amp;lt;" not in page


def test_whoever_opens_too_many_rooms_is_refused_and_keeps_their_seat():
    client, guest, code = guest_at("/practice/")
    for _ in range(api.NEW_ROOMS.most - 1):
        api.NEW_ROOMS.spend(str(guest.pk))
    assert client.post("/practice/", {"give_up": code}).status_code == 429
    assert load_room(code).game.seat_of(guest.pk) == 0


@pytest.mark.django_db(transaction=True)
def test_even_the_press_that_fills_a_table_and_its_page_take_few_queries():
    for number in range(4):
        with CaptureQueriesContext(connection) as queries:
            Client().post("/play/", {"offer": f"{number:032x}"}, follow=True)
        statements = [one for one in queries if not one["sql"].startswith(("BEGIN", "COMMIT"))]
        # PostgreSQL also takes the locks that SQLite's transactions stand in for.
        assert len(statements) <= (26 if connection.vendor == "sqlite" else 36)
    assert Game.objects.count() == 1


def test_a_fragment_for_a_page_from_before_an_upgrade_reloads_that_page(client):
    (build,) = re.findall('"Murlan-Build": "(.*?)"', client.get("/games/").text)
    answers = [client.get("/games/", headers={"Murlan-Build": one}) for one in (build, "old")]
    assert [answer.get("HX-Refresh") for answer in answers] == [None, "true"]


def test_a_waiting_room_shows_the_fair_deal_mark_and_no_hash():
    client, _, code = guest_at("/rooms/")
    page = client.get(f"/r/{code}/").text
    assert 'href="/fair/"' in page
    assert load_room(code).commitment[:8] not in strip_tags(page)
