"""A host opens a private room to everyone."""

import re

import pytest

from games.chat import messages
from games.conduct.blocks import Distance, keep_distance
from games.live import presence
from games.play.models import Game
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.table.problems import Problem
from tests.play.games import NOW, later, person
from tests.ratings.tables import play
from tests.rooms import buttons
from tests.rooms.rooms import finished_room, names, refused, stage

pytestmark = pytest.mark.django_db


def opened_by_a_pair():
    ana, besnik = person("Ana"), person("Besnik")
    code = buttons.create_room(ana, NOW, teams=True)
    api.join(code, besnik, NOW, number=2)
    presence.confirm([(code, ana.pk), (code, besnik.pk)], NOW)
    api.set_open(code, ana.pk, NOW, to_strangers=True)
    return code, ana, besnik


def listed():
    return [(one.room.code, one.free) for one in api.vacancies(NOW, 5)]


def test_a_pair_finds_opponents_and_the_table_is_listed_while_it_has_seats():
    code, *_ = opened_by_a_pair()
    for name, free in (("Zana", 2), ("Vera", 1)):
        assert listed() == [(code, free)]
        api.join(code, person(name), NOW)
    assert (names(code), listed()) == (["Ana", "Zana", "Besnik", "Vera"], [])
    with refused(Problem.NO_SEAT, code):
        api.join(code, person("Era"), NOW)


def test_only_the_host_opens_or_closes_a_room_and_a_second_tap_changes_nothing():
    code, ana, besnik = opened_by_a_pair()
    with refused(Problem.NOT_HOST, code):
        api.set_open(code, besnik.pk, NOW, to_strangers=False)
    api.set_open(code, ana.pk, NOW, to_strangers=True)
    assert listed() == [(code, 2)]
    api.set_open(code, ana.pk, NOW, to_strangers=False)
    assert listed() == []
    assert buttons.quick_play(person(), NOW, teams=True) != code


def test_a_practice_room_cannot_be_opened():
    ana = person()
    code = buttons.practise(ana, NOW, teams=True)
    with refused(Problem.NOT_WAITING, code):
        api.set_open(code, ana.pk, NOW, to_strangers=True)


def test_a_stranger_is_shown_no_earlier_chat_line_or_game(client):
    code, (ana, besnik) = finished_room(2)
    messages.say(code, ana.pk, NOW, text="The key is under the mat")
    with refused(Problem.NOT_WAITING, code):
        api.set_open(code, ana.pk, NOW, to_strangers=True)
    api.reopen(code, ana.pk, NOW)
    api.leave(code, besnik.pk, NOW)
    api.set_open(code, ana.pk, NOW, to_strangers=True)
    zana = person("Zana")
    api.join(code, zana, later(seconds=1))
    room, earlier = load_room(code), Game.objects.get().public_id
    assert room.reads_after(zana.pk, 0) == room.last_said > 0
    assert room.log_for(zana.pk) == room.log_for(None) == []
    pages = stage(code, zana), client.get(f"/r/{code}/").text, client.get("/games/").text
    assert not any(earlier in page for page in pages)


def test_the_rules_for_strangers_apply_to_it():
    code, ana, besnik = opened_by_a_pair()
    zana = person("Zana")
    keep_distance(besnik.pk, zana.pk, Distance.BLOCK)
    assert api.refusal(code, zana, NOW) is Problem.NO_SEAT
    with refused(Problem.PHRASES_FOR_GUESTS, code):
        messages.say(code, ana.pk, NOW, text="Hello")


@pytest.mark.parametrize(("setting", "value"), [("clock", 60), ("hands", 3), ("flushes", False)])
def test_play_leads_there_only_if_it_is_the_same_game(setting, value):
    code, ana, _ = opened_by_a_pair()
    api.change_setting(code, ana.pk, setting, value, NOW)
    assert buttons.quick_play(person(), NOW, teams=True) != code


@pytest.mark.parametrize("stays", [True, False])
def test_someone_who_came_by_play_does_not_wait_on_the_host(stays):
    (code, *_), zana = opened_by_a_pair(), person("Zana")
    assert buttons.quick_play(zana, NOW, teams=True) == code
    if not stays:
        api.leave(code, zana.pk, NOW)
    api.start_if_due(code, later(seconds=10))
    assert (load_room(code).game is not None) == stays


def test_a_latecomer_takes_the_seat_of_a_bot_that_the_host_added():
    code, ana, _ = opened_by_a_pair()
    for number in (1, 3):
        api.add_bot(code, ana.pk, number, NOW)
    assert listed() == []
    api.start(code, ana.pk, NOW)
    assert listed() == [(code, 2)]
    api.join(code, person("Zana"), NOW)
    assert load_room(code).game.seats[1].name == "Zana"


def after_a_game_with_a_stranger():
    (code, ana, besnik), zana = opened_by_a_pair(), person("Zana")
    api.join(code, zana, NOW)
    Room.objects.filter(code=code).update(rules={"teams": True, "target": 3})
    api.start(code, ana.pk, NOW)
    play(code)
    return code, ana, besnik, zana


def test_a_stranger_who_has_gone_is_not_dealt_into_the_rematch_and_may_sit_down_again():
    code, ana, besnik, zana = after_a_game_with_a_stranger()
    for player in (ana, besnik):
        api.ask_rematch(code, player.pk, NOW)
    assert "to keep your seat" in stage(code, zana)
    api.start_if_due(code, later(seconds=20))
    assert names(code) == ["Ana", None, "Besnik", None]
    assert load_room(code).game.seat_of(zana.pk) is None
    assert 'data-action="join"' in stage(code, zana)


def test_a_host_who_is_not_dealt_in_passes_the_role_on():
    code, _, besnik, _ = after_a_game_with_a_stranger()
    api.ask_rematch(code, besnik.pk, NOW)
    api.start_if_due(code, later(seconds=20))
    assert (names(code), load_room(code).host_id) == ([None, None, "Besnik", None], besnik.pk)


@pytest.mark.parametrize("stranger_blocks", [True, False])
def test_a_block_made_at_the_table_puts_out_the_one_who_came_later(stranger_blocks):
    code, ana, besnik, zana = after_a_game_with_a_stranger()
    pair = (zana.pk, besnik.pk) if stranger_blocks else (besnik.pk, zana.pk)
    keep_distance(*pair, Distance.BLOCK)
    for player in (ana, besnik, zana):
        api.ask_rematch(code, player.pk, NOW)
    assert names(code) == ["Ana", None, "Besnik", None]


def test_play_and_then_back_is_not_dealt_in_and_the_hosts_bot_stays():
    (code, ana, _), zana = opened_by_a_pair(), person("Zana")
    api.add_bot(code, ana.pk, 3, NOW)
    Room.objects.get(code=code).seats.filter(number=3).update(bot_level="easy")
    buttons.quick_play(zana, NOW, teams=True)
    presence.depart(code, zana.pk, later(seconds=1))
    api.start_if_due(code, later(seconds=10))
    assert [seat.bot_level for seat in load_room(code).game.seats] == ["", "medium", "", "easy"]


def test_no_deal_is_due_once_the_host_has_removed_the_one_who_came_by_play():
    (code, ana, _), zana = opened_by_a_pair(), person("Zana")
    buttons.quick_play(zana, NOW, teams=True)
    api.remove(code, ana.pk, zana.pk, later(seconds=2))
    api.start_if_due(code, later(seconds=10))
    assert load_room(code).game is None


def test_many_tables_with_other_rules_do_not_hide_the_one_that_fits():
    for _ in range(20):
        code, ana, _ = opened_by_a_pair()
        api.change_setting(code, ana.pk, "hands", 3, NOW)
    code = buttons.quick_play(person(), NOW, teams=True)
    assert buttons.quick_play(person(), NOW, teams=True) == code


def test_the_hosts_partner_inherits_the_room_and_not_a_stranger():
    (code, ana, besnik), zana = opened_by_a_pair(), person("Zana")
    api.join(code, zana, NOW, number=1)
    presence.connect(code, zana.pk, NOW)
    api.leave(code, ana.pk, NOW)
    assert load_room(code).host_id == besnik.pk


def test_an_opened_room_says_so_and_that_it_waits_for_players():
    code, ana, besnik = opened_by_a_pair()
    assert all(re.search(r"<h1>\s*Open table", stage(code, who)) for who in (ana, besnik, None))
    assert "Anyone can sit down from the home page" in stage(code, ana)
