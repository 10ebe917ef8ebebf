from functools import partial

import pytest
from django.db import transaction

from games.live import presence
from games.play.models import Attendance, Ending
from games.rooms import api
from games.rooms.api import change_likeness
from games.rooms.snapshots import load_room
from games.rules import Rules
from games.table import broadcast
from games.table.problems import Problem
from tests.play.games import NOW, later, person, together
from tests.ratings.tables import member
from tests.rooms import buttons
from tests.rooms.rooms import benched, finished_room, names, playing_room, refused, waiting_room

pytestmark = pytest.mark.django_db


def test_a_newcomer_gets_the_seat_they_ask_for_or_else_the_first_free_one():
    code, _ = waiting_room(1)
    api.join(code, person("Zana"), NOW, number=2)
    api.join(code, person("Ylli"), NOW, number=2)
    assert names(code) == ["Ana", "Ylli", "Zana", None]


def test_joining_twice_takes_one_seat():
    code, (ana,) = waiting_room(1)
    api.join(code, ana, NOW, number=3)
    assert names(code) == ["Ana", None, None, None]


def test_players_move_to_free_seats_only():
    code, (ana, _) = waiting_room(2)
    with refused(Problem.SEAT_TAKEN, code):
        api.change_seat(code, ana.pk, 1, NOW)
    api.change_seat(code, ana.pk, 3, NOW)
    assert names(code) == [None, "Besnik", None, "Ana"]


@pytest.mark.django_db(transaction=True)
def test_of_two_who_take_the_last_seat_together_one_sits_and_one_is_next():
    code, _ = waiting_room(3)
    rivals = person("Zana"), person("Ylli")
    outcomes = together(*(partial(api.join, code, rival, NOW) for rival in rivals))
    assert outcomes == [code, code]
    assert sorted([names(code)[3], *benched(code)]) == ["Ylli", "Zana"]


@pytest.mark.django_db(transaction=True)
def test_one_person_who_sits_in_two_rooms_together_gets_one_seat():
    codes, zana = (waiting_room(1)[0], waiting_room(1)[0]), person("Zana")
    outcomes = together(*(partial(api.join, code, zana, NOW) for code in codes))
    seated, warned = sorted(outcomes, key=lambda outcome: outcome not in codes)
    assert isinstance(warned, api.SeatedElsewhereError)
    assert warned.room.code == seated


@pytest.mark.django_db(transaction=True)
def test_a_change_is_announced_after_its_commit_and_never_without_one(monkeypatch):
    code, _ = waiting_room(1)
    heard = []
    monkeypatch.setattr(broadcast, "_listeners", [heard.append])
    with transaction.atomic():
        api.join(code, person("Zana"), NOW)
        transaction.set_rollback(True)
    with transaction.atomic():
        api.join(code, person("Ylli"), NOW)
        assert heard == []
    assert heard == [broadcast.Announcement("room", code)]


def test_someone_who_comes_after_a_game_takes_a_bots_seat_for_the_next():
    code, _ = finished_room(1)
    api.join(code, person("Zana"), NOW)
    assert names(code)[1] == "Zana"


def test_nobody_sits_down_in_anothers_practice():
    code = buttons.practise(person(), NOW, teams=True)
    with refused(Problem.RESERVED, code):
        api.join(code, person("Zana"), NOW)


def test_a_live_seat_is_given_up_only_by_naming_its_room():
    old, (ana, _) = playing_room(2)
    new, _ = waiting_room(1)
    for give_up in ("", new):
        with pytest.raises(api.SeatedElsewhereError):
            api.join(new, ana, NOW, give_up=give_up)
    assert buttons.room_of(ana).code == old

    api.join(new, ana, NOW, give_up=old)

    assert buttons.room_of(ana).code == new
    assert load_room(old).game.seats[0].attendance is Attendance.GONE


def test_a_seat_is_not_lost_for_a_room_that_turns_out_full():
    old, (ana,) = playing_room(1)
    full, _ = waiting_room(4)
    for number in range(12):
        api.join(full, person(f"Friend {number}"), NOW)
    with refused(Problem.FULL, old):
        api.join(full, ana, NOW, give_up=old)


def test_a_seat_at_a_finished_game_is_given_up_without_a_warning():
    old, (ana, _) = finished_room(2)
    buttons.create_room(ana, NOW, teams=True)
    assert names(old) == [None, "Besnik", None, None]


def test_a_game_that_its_last_person_gives_up_is_closed():
    old, (ana,) = playing_room(1)
    buttons.create_room(ana, NOW, teams=True, give_up=old)
    assert load_room(old).closed
    assert load_room(old).game.ending == Ending.DESERTED


def test_after_leave_a_bot_plays_the_seat_until_its_owner_returns():
    code, (ana, _) = playing_room(2)
    api.leave(code, ana.pk, NOW)
    assert not load_room(code).game.seats[0].person_plays
    presence.arrive(code, ana.pk, NOW)  # A socket reconnects by itself.
    assert not load_room(code).game.seats[0].person_plays
    presence.take_over(code, ana.pk, NOW)
    assert load_room(code).game.seats[0].person_plays


def test_no_bot_takes_over_a_practice_game():
    ana = person()
    code = buttons.practise(ana, NOW, teams=True)
    api.leave(code, ana.pk, NOW)
    assert load_room(code).game.seats[0].person_plays


@pytest.mark.parametrize("room", [waiting_room, playing_room])
def test_the_host_role_passes_to_someone_online_when_the_host_leaves(room):
    code, (ana, besnik, celik) = room(3)
    presence.depart(code, besnik.pk, NOW)
    api.leave(code, ana.pk, NOW)
    assert load_room(code).host_id == celik.pk


def test_whoever_sits_first_in_an_emptied_room_is_its_host():
    code, (ana,) = waiting_room(1)
    api.leave(code, ana.pk, NOW)
    zana = person("Zana")
    api.join(code, zana, NOW)
    assert load_room(code).host_id == zana.pk


def test_the_game_is_played_as_the_host_set_it_up():
    code, (ana,) = waiting_room(1)
    choices = {"target": 11, "teams": True, "rule_set": "classic", "flushes": True, "clock": 0}
    for name, value in choices.items():
        api.change_setting(code, ana.pk, name, value, NOW)
    api.start(code, ana.pk, NOW)
    game = load_room(code).game
    assert game.turn_seconds is None
    assert game.state.rules == Rules(
        teams=True, target=11, stepped_straights=False, open_exchange=False
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("target", 8),
        ("target", "21"),
        ("target", 21.0),
        ("target", True),
        ("clock", 1),
        ("teams", 1),
        ("flushes", None),
        ("rule_set", "custom"),
        ("rule_set", ["classic"]),
        ("sides", True),
    ],
)
def test_a_setting_that_rooms_do_not_offer_is_refused(name, value):
    code, (ana,) = waiting_room(1)
    with refused(Problem.BAD_SETTING, code):
        api.change_setting(code, ana.pk, name, value, NOW)


@pytest.mark.parametrize(
    "act",
    [
        lambda code, who: api.change_setting(code, who, "target", 7, NOW),
        lambda code, who: api.add_bot(code, who, 3, NOW),
        lambda code, who: api.remove(code, who, load_room(code).seats[2].player_id, NOW),
    ],
    ids=["set", "add a bot", "remove"],
)
def test_only_the_host_sets_a_room_up_and_only_before_the_game(act):
    code, (ana, besnik, _) = waiting_room(3)
    with refused(Problem.NOT_HOST, code):
        act(code, besnik.pk)
    api.start(code, ana.pk, NOW)
    with refused(Problem.NOT_WAITING, code):
        act(code, ana.pk)


def test_the_host_adds_bots_to_free_seats_and_removes_anyone_else():
    code, (ana, _) = waiting_room(2)
    with refused(Problem.SEAT_TAKEN, code):
        api.add_bot(code, ana.pk, 1, NOW)
    with refused(Problem.ALREADY_GONE, code):
        api.remove(code, ana.pk, ana.pk, NOW)
    for person_or_empty in (1, 2):
        with refused(Problem.ALREADY_GONE, code):
            api.remove_bot(code, ana.pk, person_or_empty, NOW)
    api.add_bot(code, ana.pk, 2, NOW)
    assert load_room(code).seats[2].bot_level == "medium"
    api.remove_bot(code, ana.pk, 2, NOW)
    assert names(code) == ["Ana", "Besnik", None, None]


def test_someone_removed_waits_a_minute_to_sit_again():
    code, (ana, besnik) = waiting_room(2)
    api.remove(code, ana.pk, besnik.pk, NOW)
    with refused(Problem.REMOVED, code):
        api.join(code, besnik, later(seconds=59))
    api.join(code, besnik, later(seconds=60))
    assert (names(code)[1], load_room(code).removed) == ("Besnik", {})


def test_a_late_removal_does_not_eject_the_seats_next_occupant():
    code, (ana, besnik) = waiting_room(2)
    api.leave(code, besnik.pk, NOW)
    api.join(code, person("Zana"), NOW)
    with refused(Problem.ALREADY_GONE, code):
        api.remove(code, ana.pk, besnik.pk, NOW)


def test_no_two_at_a_table_have_one_name_and_a_member_keeps_theirs():
    code, _ = waiting_room(1)
    api.join(code, person("ANA"), NOW)
    assert names(code)[:2] == ["Ana", "ANA 2"]
    api.join(code, member("Ana"), NOW)
    assert names(code)[:3] == ["Ana 3", "ANA 2", "Ana"]


def test_a_guest_who_takes_a_neighbours_name_in_mid_game_gets_a_number():
    code, (ana, besnik) = playing_room(2)
    change_likeness(besnik, name="W" * 20)
    change_likeness(ana, name="W" * 20)
    assert [seat.name for seat in load_room(code).game.seats[:2]] == ["W" * 10 + " 2", "W" * 20]
