"""Creating a tournament, finding it, entering it and forming pairs."""

import re
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Avoidance, Player
from games.rooms.models import RoomSeat
from games.rooms.snapshots import WRONG_CODES
from games.rules import CLASSIC, STANDARD
from games.tournaments import api
from games.tournaments.api import Refusal
from games.tournaments.models import Entry, Tournament
from tests.play.games import person
from tests.profiles.pages import browser_of, html_of, words
from tests.tournaments.events import Event, refused, said

pytestmark = pytest.mark.django_db


def test_a_name_is_enough_even_for_a_guest(client):
    response = client.post("/tournaments/", {"name": "  Kafe\tFlora "}, follow=True)
    one = Tournament.objects.get()
    assert response.request["PATH_INFO"] == f"/tournaments/{one.code}/"
    assert (one.name, one.round_count, one.rules.hands, one.rules.teams) == (
        "Kafe Flora",
        3,
        3,
        False,
    )
    assert (one.duplicate, one.due_at, one.club, one.entrants.count()) == (False, None, None, 0)
    assert "You are the organiser" in said(response)
    client.post("/tournaments/", {"name": "Kafe Flora"})
    assert Tournament.objects.count() == 1


def test_every_choice_is_kept_and_the_start_is_in_the_browsers_zone(client):
    day = (timezone.now() + timedelta(days=2)).date()
    chosen = {"pairs": "on", "duplicate": "on", "rounds": 5, "hands": 2, "rules": "classic"}
    start = {"starts_at": f"{day}T20:30", "zone": "Asia/Tokyo"}
    client.post("/tournaments/", {"name": "Dasma", **chosen, **start})
    one = Tournament.objects.get()
    assert (one.round_count, one.duplicate, one.rules.teams, one.rules.hands) == (5, True, True, 2)
    assert one.rules.flushes == CLASSIC.flushes != STANDARD.flushes
    assert one.due_at == datetime(day.year, day.month, day.day, 11, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    ("sent", "error"),
    [
        ({"name": " "}, "Type a name first."),
        ({"name": "x" * 61}, "Use at most 60 characters."),
        ({"rounds": "10"}, "Choose one from the list."),
        ({"club": "someone-elses"}, "Choose one from the list."),
        ({"starts_at": "2020-01-01T10:00"}, "That time has passed."),
        ({"starts_at": "9999-12-31T23:59"}, "Choose a time within 90 days."),
        ({"starts_at": "0001-01-01T00:00"}, "That time has passed."),
        ({"starts_at": "tonight"}, "Choose another day or time."),
    ],
)
def test_a_bad_choice_is_named_and_the_rest_is_kept(client, sent, error):
    response = client.post("/tournaments/", {"name": "Dasma", "pairs": "on"} | sent)
    assert (response.status_code, error in said(response)) == (422, True)
    assert '<details id="choices" open>' in response.text
    assert 'name="pairs" checked' in response.text
    assert (Tournament.objects.count(), Player.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    "typed", ["{low}", "{head}-{tail} ", "Eja! https://x.al/tournaments/{code}/?a=b"]
)
def test_the_home_pages_field_takes_its_code_as_people_type_it(client, typed):
    code = Event(0).code
    typed = typed.format(low=code.lower(), head=code[:4], tail=code[4:], code=code)
    response = client.post("/join/", {"code": typed}, follow=True)
    assert "Kafe Flora" in said(response)
    assert Player.objects.count() == 1


def test_guessing_codes_is_limited_but_not_for_those_who_are_in():
    event, far = Event(1), {"REMOTE_ADDR": "203.0.113.9"}
    with mock.patch.dict(vars(WRONG_CODES), most=1):
        assert Client().get("/tournaments/AAAAAAAA/", **far).status_code == 404
        assert Client().get(event.path, **far).status_code == 429
        for own in (event.organiser, *event.people):
            assert browser_of(own).get(event.path, **far).status_code == 200


def test_a_second_tap_enters_once_a_namesake_gets_a_number_and_a_bad_name_is_kept():
    event, first, second = Event(0), Client(), Client()
    for browser in (first, first, second):
        response = browser.post(f"{event.path}enter/", {"name": "Ana"}, follow=True)
    assert "There is a Ana here already, so you are Ana 2." in said(response)
    assert [one.names for one in event.standings()] == [("Ana",), ("Ana 2",)]
    response = Client().post(f"{event.path}enter/", {"name": "=1+1"})
    assert (response.status_code, 'value="=1+1"' in response.text) == (422, True)


def test_it_is_full_at_its_limit_until_someone_leaves():
    event = Event(4)
    with mock.patch.object(api, "MOST_PEOPLE", 4):
        with refused(Refusal.FULL):
            event.enter(person("Fifth"))
        api.leave(event.pk, event.people[0].pk, event.now)
        event.enter(person("Sixth"))
    assert Entry.objects.count() == 4


def test_whom_the_organiser_has_blocked_or_removed_stays_out_until_let_back():
    event = Event(5).start().play_round()
    foe, removed = person("Foe"), event.people[0]
    Avoidance.objects.create(player=event.organiser, avoided=foe, blocked=True)
    organiser, key, before = (
        browser_of(event.organiser),
        event.entrant(removed).pk,
        event.line(removed),
    )
    organiser.post(f"{event.path}people/", {"remove": key})
    for one in (foe, removed):
        with refused(Refusal.SHUT_OUT):
            event.enter(one)
    assert "Guest 1" not in words(html_of(f"{event.path}projector/"))
    assert "The organiser has removed you" in words(html_of(event.path, removed))
    organiser.post(f"{event.path}people/", {"forgive": key})
    assert event.line(removed) == before
    assert event.tick().room_of(removed)


def partner_link(event, player):
    return re.search(
        r'id="invite-link" value="http://testserver(.*?)"', html_of(event.path, player)
    )[1]


def test_a_pair_forms_by_one_link_once_and_an_unformed_one_is_not_seated():
    event = Event(4, pairs=True)
    asker, other = event.enter(person("Asker")), event.enter(person("Other"))
    link, single = partner_link(event, asker), event.enter(person("Single"))
    assert "/partner/" not in html_of(event.path, event.organiser)
    assert "Asker asks you to be their partner" in words(html_of(link))
    assert browser_of(asker).get(link).url == event.path
    assert "already have a partner" in said(browser_of(event.people[0]).post(link, follow=True))
    assert "You are in as Other , with Asker" in said(browser_of(other).post(link, follow=True))
    assert "That pair is complete" in said(browser_of(single).post(link, follow=True))
    assert "1 person has no partner yet" in words(html_of(event.path, event.organiser))
    event.start()
    assert Entry.objects.count() == 4
    assert set(event.people) - {seat.player for seat in RoomSeat.objects.all()} == {single}


def test_whoever_loses_a_partner_before_the_start_gets_the_link_again():
    event = Event(2, pairs=True)
    api.leave(event.pk, event.people[0].pk, event.now)
    assert "/partner/" in partner_link(event, event.people[1])


def test_someone_whose_partner_is_removed_is_told():
    event = Event(4, pairs=True).start()
    api.set_removed(*event.as_organiser, event.entrant(event.people[1]).pk, event.now, removed=True)
    assert "Your partner has left." in html_of(event.path, event.people[0])
