"""Who is counted, on which day, and that nothing is counted twice or taken back."""

import json
import random
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.models import Player, User
from accounts.players import player_of
from games.daily.days import day_at
from games.membership import deleting, guests, retention
from games.play import log, policies
from games.play.attendance import set_attendance, take_seat, withdraw
from games.play.lifecycle import start_game
from games.play.models import Attendance, Ending, Game, Seat
from games.rules import STANDARD
from murlan_site.owner import census
from murlan_site.owner.models import Day
from tests.play.games import NOW, closed, later, person, together

pytestmark = pytest.mark.django_db

FIELDS = ("people", "newcomers", "met", "came_back", "games", "shared_games")
FIRST = date(2026, 3, 1)
END = later(days=99)


@pytest.fixture(params=[1, 3, census.BATCH], ids="{} at a time".format)
def any_batch(request, monkeypatch):
    monkeypatch.setattr(census, "BATCH", request.param)


def game(*people, **time):
    occupants = [*people, *["easy"] * (4 - len(people))]
    return start_game(policies.PRIVATE, STANDARD, occupants, None, later(**time))


def counted(now=END):
    """By days after the first, and without the noughts."""
    while census.count_some(now):
        pass
    return {
        (day.date - FIRST).days: {name: n for name in FIELDS if (n := getattr(day, name))}
        for day in Day.objects.all()
    }


def test_bots_are_no_people_and_a_person_counts_once_a_day(any_batch):
    ana = person()
    game(ana), game(ana, minutes=30), game(ana, days=30)
    assert counted() == {
        0: {"people": 1, "newcomers": 1, "games": 2},
        30: {"people": 1, "games": 1},
    }


def test_a_day_ends_at_midnight_in_tirana_and_playing_past_it_is_not_coming_back():
    ana = person()
    game(ana, hours=2, minutes=59), game(ana, hours=3, minutes=1)  # NOW is 21:00 there.
    assert counted() == {0: {"people": 1, "newcomers": 1, "games": 1}, 1: {"people": 1, "games": 1}}


@pytest.mark.parametrize(
    ("hours", "came_back"), [((11,), 0), ((12,), 1), ((1, 13, 50), 1), ((168,), 1), ((169,), 0)]
)
def test_coming_back_counts_once_on_the_first_day(any_batch, hours, came_back):
    ana = person()
    for hour in (0, *hours):
        game(ana, hours=hour)
    assert counted()[0].get("came_back", 0) == came_back


def test_a_newcomer_meets_a_person_once_and_only_on_the_first_visit(any_batch):
    ana, besa, cel = person(), person(), person()
    game(ana), game(besa), game(cel)
    game(ana, besa, minutes=10), game(besa, ana, minutes=20), game(cel, ana, hours=12)
    assert counted()[0] == {
        "people": 3,
        "newcomers": 3,
        "games": 5,
        "shared_games": 2,
        "met": 2,
        "came_back": 2,
    }


def test_a_latecomer_makes_company_for_someone_who_was_counted_alone(any_batch):
    running = game(person())
    assert counted(later(minutes=1)) == {0: {"people": 1, "newcomers": 1, "games": 1}}
    take_seat(running.id, 1, person(), later(minutes=2))
    take_seat(running.id, 2, person(), later(minutes=3))
    assert counted() == {0: {"people": 3, "newcomers": 3, "met": 3, "games": 1, "shared_games": 1}}


@pytest.mark.parametrize("seat", [0, 1])
def test_a_latecomer_does_not_meet_someone_who_has_left_for_good(seat):
    ana = person()
    running = game(ana)
    set_attendance(running.id, ana.pk, Attendance.GONE, later(minutes=1))
    take_seat(running.id, seat, person(), later(minutes=2))
    assert counted() == {0: {"people": 2, "newcomers": 2, "games": 1}}


def test_a_seat_is_not_counted_while_it_can_be_withdrawn():
    ana = person()
    running = game(ana)
    assert counted(later(seconds=5)) == {}
    assert withdraw(running.id, ana.pk, later(seconds=6))
    assert counted() == {}


def test_a_seat_from_before_the_clock_was_set_back_holds_up_no_other():
    game(person(), days=200), game(person())
    assert counted()[0]["people"] == 1


def test_an_imported_game_is_not_counted(client):
    ended = closed(game(person()), Ending.IDLE)
    record = log.export_record(Game.objects.get(pk=ended.id))
    client.post("/games/import/", {"record": json.dumps(record)})
    assert Game.objects.count() == 2
    assert counted() == {0: {"people": 1, "newcomers": 1, "games": 1}}


def test_log_ins_deletions_and_cleaning_change_no_past_day():
    user = User.objects.create_user("Era")
    member, guest, leaver = player_of(user), person(), person()
    game(member), game(guest, leaver), game(guest, days=1)
    before = counted()
    guests.adopt(guest, user, END)
    deleting.delete_player(leaver, END)
    Player.objects.update(created_at=NOW)
    retention.clean(END)
    assert not Player.objects.filter(pk=guest.pk).exists()
    game(member, days=2)
    assert counted() == before | {2: {"people": 1, "games": 1}}


def test_the_counts_of_a_random_fortnight_are_those_of_the_definitions(any_batch):
    rng, everyone = random.Random(5), [person() for _ in range(25)]
    for minutes in sorted(rng.sample(range(14 * 24 * 60), 60)):
        game(*rng.sample(everyone, rng.choice((1, 1, 2, 4))), minutes=minutes)
    games = [
        (g.started_at, {s.player_id for s in g.seats.all()} - {None}) for g in Game.objects.all()
    ]
    counted()
    visit, week = timedelta(hours=12), timedelta(days=7)
    for day in Day.objects.all():
        today = [people for at, people in games if day_at(at) == day.date]
        own = [[(at, len(people)) for at, people in games if one.pk in people] for one in everyone]
        new = [(min(one)[0], one) for one in own if one and day_at(min(one)[0]) == day.date]
        assert [getattr(day, name) for name in FIELDS] == [
            len(set().union(*today)),
            len(new),
            sum(any(at < first + visit and n > 1 for at, n in one) for first, one in new),
            sum(any(visit <= at - first <= week for at, _ in one) for first, one in new),
            len(today),
            sum(len(people) > 1 for people in today),
        ]
    assert sum(Day.objects.values_list("games", flat=True)) == 60


def test_a_step_takes_one_batch_and_with_nothing_new_it_writes_nothing(monkeypatch):
    monkeypatch.setattr(census, "BATCH", 2)
    for _ in range(3):
        game(person())
    assert census.count_some(END)
    assert (Day.objects.get().people, census.is_behind(END)) == (2, True)
    assert not census.count_some(END)
    with CaptureQueriesContext(connection) as queries:
        assert not census.count_some(END)
    assert [query["sql"][:6] for query in queries] == ["SELECT", "SELECT"]
    assert not census.is_behind(END)


@pytest.mark.django_db(transaction=True)
def test_servers_that_count_at_once_count_each_seat_once():
    game(person(), person())
    assert together(*[lambda: census.count_some(END)] * 4) == [False] * 4
    assert counted()[0]["people"] == Seat.objects.exclude(player=None).count()
