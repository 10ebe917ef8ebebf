import csv
import io
import re
from datetime import UTC, datetime, timedelta
from unittest import mock

import pytest
from asgiref.sync import async_to_sync
from django.test import Client
from django.utils import timezone

from accounts.models import Avoidance, Player
from games.clubs import api as clubs
from games.lobby.calls import calls_for, summoned
from games.membership import retention
from games.play.models import Game
from games.play.policies import PRIVATE
from games.rooms import api as rooms
from games.rooms.models import RoomSeat
from games.rooms.screens import screen_for
from games.rooms.snapshots import WRONG_CODES, load_room
from games.rules import CLASSIC, STANDARD
from games.tournaments import api
from games.tournaments.api import Refusal
from games.tournaments.models import Entrant, Entry, Tournament
from tests.play.games import person
from tests.profiles.pages import browser_of, html_of, member, words
from tests.tournaments.events import Event, refused

pytestmark = pytest.mark.django_db


def said(response):
    return words(response.text)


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


async def read_all(response):
    return b"".join([piece async for piece in response.streaming_content])


@pytest.mark.parametrize(("language", "gap", "half"), [("en", ",", "1.5"), ("sq", ";", "1,5")])
def test_the_csv_opens_in_a_spreadsheet_with_names_intact_and_no_formula(language, gap, half):
    names = ["Çelë", "-2+3", "D’Ana", "Дана", "Ana Maria", "007x"]
    event = Event([person(name) for name in names], rounds=1).play_all()
    response = Client().get(f"{event.path}standings.csv", headers={"accept-language": language})
    data = async_to_sync(read_all)(response)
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


def test_someone_whose_partner_is_removed_is_told():
    event = Event(4, pairs=True).start()
    api.set_removed(*event.as_organiser, event.entrant(event.people[1]).pk, event.now, removed=True)
    assert "Your partner has left." in html_of(event.path, event.people[0])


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
