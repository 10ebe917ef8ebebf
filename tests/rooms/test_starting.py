from dataclasses import replace
from functools import partial

import pytest

from games.live import presence
from games.play.deadlines import serve_deadline
from games.play.models import Game
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.rules import STANDARD
from games.table.problems import Problem
from tests.play.games import NOW, hand_is_over, later, person, play_until, together
from tests.rooms import buttons
from tests.rooms.rooms import (
    finished_room,
    names,
    playing_in_person,
    playing_room,
    refused,
    waiting_room,
)
from tests.rules.strategies import PLAYERS

pytestmark = pytest.mark.django_db


def press_play(name, now=NOW, teams=True):
    player = person(name)
    return buttons.quick_play(player, now, teams=teams), player


def bot_seats(code):
    return [number for number, seat in enumerate(load_room(code).game.seats) if seat.bot_level]


def test_the_hosts_start_fills_empty_seats_with_bots_once():
    code, (ana, besnik) = waiting_room(2)
    with refused(Problem.NOT_HOST, code):
        api.start(code, besnik.pk, NOW)
    api.start(code, ana.pk, NOW)
    with refused(Problem.UNDER_WAY, code):
        api.start(code, ana.pk, NOW)
    assert (bot_seats(code), Game.objects.count()) == ([2, 3], 1)


def test_practice_starts_at_once_against_bots_with_no_clock():
    code = buttons.practise(person(), NOW, teams=False)
    assert (bot_seats(code), load_room(code).game.turn_seconds) == ([1, 2, 3], None)


def test_people_who_press_play_together_wait_a_moment_for_more_and_bots_fill_up():
    code, _ = press_play("Ana")
    assert load_room(code).starts_at < later(seconds=2)
    assert press_play("Besnik", later(seconds=1))[0] == code
    api.start_if_due(code, later(seconds=3.9))
    assert load_room(code).game is None
    api.start_if_due(code, later(seconds=4))
    game = load_room(code).game
    assert bot_seats(code) == [2, 3]
    assert (game.state.rules, game.turn_seconds) == (replace(STANDARD, teams=True), 15)


def test_quick_play_keeps_teams_and_free_for_all_apart_and_out_of_private_rooms():
    private, _ = waiting_room(1)
    assert len({private, press_play("Zana")[0], press_play("Ylli", teams=False)[0]}) == 3


def test_pressing_play_again_keeps_the_same_seat():
    code, ana = press_play("Ana")
    assert buttons.quick_play(ana, NOW, teams=True) == code
    assert names(code) == ["Ana", None, None, None]


@pytest.mark.django_db(transaction=True)
def test_of_five_who_press_play_together_four_start_at_once_and_one_waits():
    players = map(person, (*PLAYERS, "Zana"))
    codes = together(*(partial(buttons.quick_play, who, NOW, teams=True) for who in players))
    waiting, full = sorted(set(codes), key=codes.count)
    assert bot_seats(full) == []
    assert (len(load_room(waiting).people), load_room(waiting).game) == (1, None)


def test_anyone_seated_in_quick_play_may_start_now():
    code, _ = press_play("Ana")
    _, besnik = press_play("Besnik")
    with refused(Problem.NOT_SEATED, code):
        api.start(code, person("Zana").pk, NOW)
    api.start(code, besnik.pk, NOW)
    assert (bot_seats(code), load_room(code).starts_at) == ([2, 3], None)


def test_closing_the_tab_on_the_score_screen_does_not_delay_the_next_hand():
    code, (ana, *_) = playing_room()
    over = play_until(load_room(code).game, hand_is_over)
    presence.depart(code, ana.pk, later(seconds=1))
    assert load_room(code).game.deadline == later(seconds=7)
    assert serve_deadline(over.id, later(seconds=7)).state.hand_number == 2


@pytest.mark.django_db(transaction=True)
def test_four_who_press_rematch_together_get_one_new_game_in_the_same_seats():
    code, players = finished_room()
    old = load_room(code).game
    outcomes = together(*(partial(api.ask_rematch, code, who.pk, NOW) for who in players * 2))
    new = load_room(code).game
    assert outcomes == [None] * 8
    assert Game.objects.count() == 2
    assert (new.seq, new.seats) == (0, old.seats)
    assert new.proof.secret != old.proof.secret


def test_a_rematch_waits_twenty_seconds_and_keeps_a_silent_friends_seat():
    code, (ana, besnik) = finished_room(2)
    api.ask_rematch(code, ana.pk, NOW)
    api.start_if_due(code, later(seconds=19))
    assert load_room(code).game.ending
    api.start_if_due(code, later(seconds=20))
    assert playing_in_person(code) == ["Ana"]
    api.ask_rematch(code, besnik.pk, later(seconds=21))
    assert (playing_in_person(code), Game.objects.count()) == (["Ana", "Besnik"], 2)


def test_a_silent_stranger_loses_their_seat_in_a_quick_play_rematch():
    code, ana = press_play("Ana")
    _, besnik = press_play("Besnik")
    Room.objects.update(rules={"target": 3})
    api.start(code, ana.pk, NOW)
    play_until(load_room(code).game)
    api.ask_rematch(code, ana.pk, NOW)
    api.start_if_due(code, later(seconds=20))
    assert (bot_seats(code), buttons.room_of(besnik)) == ([1, 2, 3], None)


def test_a_rematch_starts_when_the_last_silent_person_leaves():
    code, (ana, besnik) = finished_room(2)
    api.ask_rematch(code, ana.pk, NOW)
    api.leave(code, besnik.pk, NOW)
    assert bot_seats(code) == [1, 2, 3]


def test_a_rematch_is_off_when_the_only_one_who_asked_leaves():
    code, (ana, _) = finished_room(2)
    api.ask_rematch(code, ana.pk, NOW)
    api.leave(code, ana.pk, NOW)
    assert (load_room(code).starts_at, Game.objects.count()) == (None, 1)


def test_only_the_host_reopens_the_waiting_room_and_only_after_the_game():
    code, (ana, besnik) = playing_room(2, rules={"target": 3})
    with refused(Problem.STILL_PLAYING, code):
        api.reopen(code, ana.pk, NOW)
    play_until(load_room(code).game)
    api.ask_rematch(code, besnik.pk, NOW)
    with refused(Problem.NOT_HOST, code):
        api.reopen(code, besnik.pk, NOW)
    api.reopen(code, ana.pk, NOW)
    room = load_room(code)
    assert (room.game, room.starts_at, names(code)[:2]) == (None, None, ["Ana", "Besnik"])
