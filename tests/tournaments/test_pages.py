"""A tournament's own pages: running it, its CSV, and a club's."""

import csv
import io
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.clubs import api as clubs
from games.membership import retention
from games.tournaments import api
from games.tournaments.models import Entrant
from tests.play.games import person
from tests.profiles.pages import body_of, browser_of, html_of, member, words
from tests.tournaments.events import Event, said

pytestmark = pytest.mark.django_db


def test_only_the_organiser_runs_it_and_not_with_too_few():
    event = Event(3)
    run = f"{event.path}run/"
    assert "too few people" in said(
        browser_of(event.organiser).post(run, {"start": 1}, follow=True)
    )
    event.enter(person())
    for viewer in (None, event.people[0]):
        assert "Only the organiser" in said(browser_of(viewer).post(run, {"start": 1}, follow=True))
    assert event.stored.due_at is None


@pytest.mark.parametrize(("language", "gap", "half"), [("en", ",", "1.5"), ("sq", ";", "1,5")])
def test_the_csv_opens_in_a_spreadsheet_with_names_intact_and_no_formula(language, gap, half):
    names = ["Çelë", "-2+3", "D’Ana", "Дана", "Ana Maria", "007x"]
    event = Event([person(name) for name in names], rounds=1).play_all()
    response = Client().get(f"{event.path}standings.csv", headers={"accept-language": language})
    data = body_of(response)
    assert data.startswith(b"\xef\xbb\xbf")
    _, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig")), delimiter=gap)
    assert {row[1] for row in rows} == {*names, "'-2+3"} - {"-2+3"}
    assert [(row[0], row[2], row[5]) for row in rows[2:4]] == [("3", half, half)] * 2


def test_a_clubs_tournament_exists_only_for_the_club_and_its_podium_shows_there():
    (club, people), stranger = club_of(5), member("Stranger")
    event = Event(people, organiser=people[0], club=club, rounds=1, name="Kupa")
    assert event.path in html_of(club.get_absolute_url(), people[1])
    for page in ("", "projector/", "standings.csv"):
        assert browser_of(stranger).get(event.path + page).status_code == 404
    clubs.leave(club.members.get(player=people[4]), event.now)
    table = f"/r/{event.start().tables()[0].room.code}/"
    assert browser_of(stranger).get(table).status_code == 404
    winner = Entrant.objects.filter(entry=event.play_all().standings()[0].entry_id).get().player
    assert len(event.standings()) == 4
    assert re.search(
        f"Kupa .* 1 {winner.name} 2 ", words(html_of(club.get_absolute_url(), people[1]))
    )
    profile = f"/players/{winner.name}/"
    assert event.path in html_of(profile, people[1])
    outside = html_of(profile, stranger)
    assert ('id="podiums"' in outside, "Kupa" in outside, event.code in outside) == (
        True,
        False,
        False,
    )


def test_home_leads_back_to_a_tournament_that_is_on():
    event = Event(4, rounds=1)
    assert event.path in html_of("/", event.people[0])
    assert event.path not in html_of("/", event.play_all().people[0])
    assert event.path in html_of("/tournaments/", event.people[0])


def test_its_page_takes_as_many_queries_for_forty_as_for_eight(django_assert_max_num_queries):
    for size in (8, 40):
        event = Event(size, duplicate=True).start()
        browser = browser_of(event.people[0])
        with django_assert_max_num_queries(14):
            browser.get(event.path)


def club_of(count):
    people = [member(f"Member{n}") for n in range(count)]
    club = clubs.found(people[0], "Flora", "UTC", timezone.now())
    for one in people[1:]:
        clubs.join(club.pk, club.token, one, timezone.now())
    return club, people


def test_a_clubs_tournament_goes_on_when_its_organiser_leaves_the_club():
    club, (organiser, *people) = club_of(5)
    event = Event(people, organiser=organiser, club=club).start()
    api.set_pause(*event.as_organiser, event.now, paused=True)
    retention.clean(event.play_round().now)
    assert event.stored.paused
    clubs.leave(club.members.get(player=organiser), event.now)
    retention.clean(event.now)
    assert event.tick().row.last_round().number == 2


def test_a_start_that_finds_too_few_keeps_the_start_time():
    club, people = club_of(4)
    at = timezone.now() + timedelta(days=3)
    event = Event(people, organiser=people[0], club=club, starts_at=at)
    api.start(*event.as_organiser, 1, event.now)
    clubs.leave(club.members.get(player=people[3]), event.now)
    assert event.tick().stored.due_at == at
