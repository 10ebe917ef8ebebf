"""Reporting a tournament, finding it and closing it."""

import json
from datetime import timedelta

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

from games.clubs import api as clubs
from games.membership import export, retention
from games.membership.deleting import delete_player
from games.moderation.models import AuditEntry, Report
from games.play.models import Game
from games.rooms.snapshots import WRONG_CODES
from games.tournaments import api
from games.tournaments.models import Close, Entrant
from tests.accounts.test_shared_address import CAFE
from tests.clubs.clubs import club_of
from tests.moderation.desk import Desk, address, logged
from tests.moderation.public import report_path
from tests.profiles.pages import browser_of, words
from tests.ratings.tables import member
from tests.tournaments.events import Event

pytestmark = pytest.mark.django_db


def report_of(event):
    return report_path(event.organiser, f"?tournament={event.code}")


def test_search_a_table_and_the_organiser_lead_to_a_tournament():
    event, desk = Event(name="Çorapet").start(), Desk()
    api.send_notice(*event.as_organiser, "Rude notice", event.now)
    link, room = address("tournament", event.code), event.tables()[0].room
    for typed in ("corap", event.code.lower(), f"See https://example.org{event.path}rounds/1/"):
        assert link in desk.read("search", q=typed)
    assert link not in desk.read("search", q="AAAAAAAA")
    assert link in desk.read("room", room.code)
    assert link in desk.read("person", event.organiser.pk)
    page = desk.read("tournament", event.code)
    assert f"Çorapet Tournament {event.code} · 4 people · Round 1 of 2" in words(page)
    assert "Rude notice" in page
    assert address("room", room.code) in page
    assert address("person", event.organiser.pk) in page


def test_closing_stops_its_games_once_and_the_log_finds_it():
    event, desk = Event(name="Çorapet").start(), Desk()
    desk.do("close_tournament", event.code)
    assert desk.post("close_tournament", event.code, reason="Again").status_code == 409
    event.tick(timezone.now())
    assert (event.stored.ending, Game.objects.get().ending) == (Close.MODERATED, "moderated")
    assert (list(api.open_rooms(event.row)), event.stored.due_at) == ([], None)
    assert logged() == ["close-tournament"]
    assert AuditEntry.objects.first().player_id == event.organiser.pk
    for typed in (event.code, event.code.lower(), event.path, "corapet"):
        assert 'data-entry="close-tournament"' in desk.read("log", q=typed)
    assert 'data-act="close-tournament"' not in desk.read("tournament", event.code)
    assert "A moderator closed this" in browser_of(event.people[0]).get(event.path).text


def test_closing_one_that_has_ended_takes_its_podiums_and_its_name_away():
    event = Event([member() for _ in range(4)], rounds=1, name="Rude name").play_all()
    winner, ended_at = Entrant.objects.get(entry__place=1).player, event.stored.ended_at

    def named():
        paths = (f"/players/{winner.name}/", "/tournaments/", event.path)
        return ["Rude name" in browser_of(winner).get(path).text for path in paths]

    assert all(named())
    Desk().do("close_tournament", event.code)
    assert not any(named())
    assert (event.stored.ended_at, Game.objects.get().ending) == (ended_at, "won")
    assert not event.row.entries.exclude(place=None)


@pytest.mark.parametrize("part", ["organiser", "entrant", "removed", "club"])
def test_a_moderator_leaves_their_own_tournament_and_its_reports_to_another(part):
    desk, (club, people) = Desk(), club_of("Besi")
    organiser = desk.player if part == "organiser" else people[0]
    event = Event(0, organiser=organiser, club=club if part == "club" else None)
    if part == "club":
        clubs.join(club.pk, club.token, desk.player, event.now)
    elif part != "organiser":
        own = event.entrant(event.enter(desk.player))
        api.set_removed(*event.as_organiser, own.pk, event.now, removed=part == "removed")
    browser_of(people[1]).post(report_of(event), {"complaint": "name"})
    assert desk.post("close_tournament", event.code).status_code == 403
    assert desk.post("dismiss", Report.objects.get().pk).status_code == 403
    assert "data-report" not in desk.read("tournament", event.code)
    assert "data-report" in Desk("Era", admin=True).read("tournament", event.code)


def test_a_moderator_who_plays_in_it_cannot_close_a_rivals_table():
    desk, event = Desk(), Event(7)
    event.enter(desk.player)
    (other,) = {table.room for table in event.start().tables()} - {event.room_of(desk.player)}
    assert desk.post("close", other.code).status_code == 403


@pytest.mark.parametrize("duplicate", [False, True])
def test_a_moderator_sees_no_card_of_a_duplicate_table_while_its_round_runs(duplicate):
    event, desk = Event(8, duplicate=duplicate).start(), Desk()
    room = event.tables()[0].room
    event.play(room, lambda game: game.seq == 1)
    assert ("data-card" in desk.read("room", room.code)) != duplicate
    game = event.play(room)
    assert ('class="glance' in desk.read("room", room.code)) != duplicate
    record = desk.client.get(f"/games/{game.public_id}/record.json")
    assert (record.status_code == 200) != duplicate


def test_a_report_keeps_the_name_and_notice_as_the_form_opened_and_leads_back():
    event = Event(1, name="Rude name")
    api.send_notice(*event.as_organiser, "Rude notice", event.now)
    browser = browser_of(event.people[0])
    sealed = browser.get(report_of(event)).context["sealed"]
    api.send_notice(*event.as_organiser, "Sweet", event.now)
    sent = browser.post(report_of(event), {"complaint": "name", "sealed": sealed})
    assert (sent.context["sent"], sent.context["back"]) == (True, event.path)
    desk = Desk()
    for page in (desk.read("person", event.organiser.pk), desk.read("tournament", event.code)):
        assert "at the time Rude name Rude notice" in words(page)


def test_the_copies_are_in_no_download_and_go_90_days_after_the_report_is_closed():
    event = Event(1, name="Rude name")
    api.send_notice(*event.as_organiser, "Rude notice", event.now)
    browser_of(event.people[0]).post(report_of(event), {"complaint": "name"})
    data = "".join(export.everything_of(event.people[0]))
    assert (len(json.loads(data)["reports"]), "Rude" in data) == (1, False)
    delete_player(event.organiser, event.now)
    Desk().do("resolve", Report.objects.get().pk)
    for days, left in [(89, ("Rude name", "Rude notice")), (90, ("", ""))]:
        retention.clean(timezone.now() + timedelta(days=days))
        assert Report.objects.values_list("tournament_name", "tournament_notice").get() == left


def test_only_the_organiser_of_a_tournament_that_can_be_opened_is_reported_for_it():
    event, stranger = Event(1), browser_of(None)
    assert stranger.get(report_of(event)).status_code == 200
    for path in (
        report_path(event.people[0], f"?tournament={event.code}"),
        *(report_path(event.organiser, f"?tournament={code}") for code in ("", "%00", "AAAAAAAA")),
    ):
        assert stranger.get(path).status_code == 404
    Desk().do("close_tournament", event.code)
    assert stranger.get(report_of(event)).status_code == 404


def test_wrong_codes_in_reports_count_as_guesses():
    event = Event(1)
    stranger, entrant = browser_of(None), browser_of(event.people[0])
    stranger.defaults["REMOTE_ADDR"] = entrant.defaults["REMOTE_ADDR"] = CAFE
    for _ in range(WRONG_CODES.most - 1):
        WRONG_CODES.spend(CAFE)
    stranger.get(report_path(event.organiser, "?tournament=AAAAAAAA"))
    assert stranger.get(report_of(event)).status_code == 429
    assert "name and notice are attached" in entrant.get(report_of(event)).text


def test_the_link_to_report_is_for_all_but_the_organiser_while_there_is_one():
    event = Event(1)

    def link(*, organises):
        context = {"tournament": event.stored, "organises": organises}
        return render_to_string("tournaments/report.html", context).strip()

    assert (report_of(event) in link(organises=False), link(organises=True)) == (True, "")
    delete_player(event.organiser, event.now)
    assert link(organises=False) == ""
