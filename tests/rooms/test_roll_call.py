"""Who is dealt in, by every way in which a game can start, and what the others are told."""

import pytest

from games.live import presence
from games.lobby.tables import Press
from games.play.models import Attendance, Game
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.table.problems import Problem
from tests.play.games import NOW, later, person, play_until
from tests.ratings.tables import member, play, table
from tests.rooms import buttons
from tests.rooms.rooms import (
    finished_room,
    names,
    playing_in_person,
    playing_room,
    refused,
    stage,
    waiting_room,
)

pytestmark = pytest.mark.django_db
PLAY = 'data-action="quick-play"'


def press_play(name, now=NOW):
    player = person(name)
    return buttons.quick_play(player, now, teams=True), player


def finished_quick_game():
    (code, ana), (_, besnik) = press_play("Ana"), press_play("Besnik")
    Room.objects.update(rules={"target": 3})
    api.start(code, ana.pk, NOW)
    play_until(load_room(code).game)
    return code, ana, besnik


def fill_up(code, _, now):
    for name in ("Zana", "Ylli"):
        press_play(name, now)
    assert load_room(code).game is None  # The seat is free for the next to come.
    press_play("Vera", now)


@pytest.mark.parametrize("start", [fill_up, api.start, lambda c, _, now: api.start_if_due(c, now)])
def test_someone_who_has_gone_is_not_dealt_in_and_finds_the_reason(start):
    (code, ana), (_, besnik) = press_play("Ana"), press_play("Besnik")
    presence.depart(code, ana.pk, later(seconds=1))
    start(code, besnik.pk, later(seconds=8))
    assert ("Ana" in playing_in_person(code), "Besnik" in playing_in_person(code)) == (False, True)
    assert buttons.room_of(ana) is None
    assert all(part in stage(code, ana) for part in ("You were not dealt in", PLAY))


def test_a_table_whose_only_person_has_gone_closes_and_says_why():
    code, ana = press_play("Ana")
    presence.depart(code, ana.pk, NOW)
    api.start_if_due(code, later(seconds=8))
    assert (load_room(code).closed, Game.objects.count()) == (True, 0)
    assert all(part in stage(code, ana) for part in ("You were not dealt in", PLAY))


@pytest.mark.parametrize(("returns", "playing"), [(True, ["Ana", "Besnik"]), (False, ["Besnik"])])
def test_the_deal_waits_for_a_reload(returns, playing):
    (code, ana), _ = press_play("Ana"), press_play("Besnik")
    presence.depart(code, ana.pk, later(seconds=7.5))
    api.start_if_due(code, later(seconds=8))
    assert load_room(code).game is None
    if returns:
        presence.arrive(code, ana.pk, later(seconds=9))
    api.start_if_due(code, later(seconds=11))
    assert playing_in_person(code) == playing


@pytest.mark.parametrize(("loads", "playing"), [(True, ["Ana", "Besnik"]), (False, ["Ana"])])
def test_the_deal_waits_for_a_slow_first_page_but_not_for_one_that_never_comes(loads, playing):
    (code, _), besnik = press_play("Ana"), person("Besnik")
    Press(besnik, NOW, teams=True).quick_play()
    api.start_if_due(code, later(seconds=8))
    assert load_room(code).game is None
    if loads:
        presence.connect(code, besnik.pk, later(seconds=10))
    api.start_if_due(code, later(seconds=13))
    assert playing_in_person(code) == playing


def test_a_stranger_who_asks_for_the_rematch_and_goes_is_not_dealt_in():
    code, ana, besnik = finished_quick_game()
    api.ask_rematch(code, ana.pk, NOW)
    presence.depart(code, ana.pk, NOW)
    api.ask_rematch(code, besnik.pk, later(seconds=5))
    assert playing_in_person(code) == ["Besnik"]


def test_nobody_loses_a_seat_to_a_rematch_whose_only_asker_has_gone():
    code, ana, _ = finished_quick_game()
    api.ask_rematch(code, ana.pk, NOW)
    presence.depart(code, ana.pk, NOW)
    api.start_if_due(code, later(seconds=20))
    assert (names(code)[:2], Game.objects.count()) == ([None, "Besnik"], 1)
    assert load_room(code).starts_at is None


def test_a_stranger_who_reads_the_result_is_warned_before_and_told_after():
    code, ana, besnik = finished_quick_game()
    api.ask_rematch(code, ana.pk, NOW)
    assert ["to keep your seat" in stage(code, one) for one in (ana, besnik)] == [False, True]
    api.start_if_due(code, later(seconds=20))
    assert all(part in stage(code, besnik) for part in ("The rematch began without you", PLAY))


@pytest.mark.parametrize(("seconds", "playing"), [(39, ["Ana", "Besnik"]), (40, ["Ana"])])
def test_a_friend_who_has_gone_keeps_the_seat_with_a_stand_in(seconds, playing):
    code, (ana, besnik) = waiting_room(2)
    presence.depart(code, besnik.pk, NOW)
    api.start(code, ana.pk, later(seconds=seconds))
    assert (playing_in_person(code), load_room(code).game.seat_of(besnik.pk)) == (playing, 1)


def test_a_rematch_starts_at_once_without_someone_who_left_for_good():
    code, (ana, besnik) = playing_room(2, rules={"target": 3})
    api.leave_for_good(code, besnik, NOW)
    play_until(load_room(code).game)
    api.ask_rematch(code, ana.pk, NOW)
    game = load_room(code).game
    assert (game.ending, game.seat_of(besnik.pk)) == ("", None)


def test_a_rematch_keeps_the_seat_of_someone_who_left_for_now_but_does_not_wait():
    code, (ana, besnik) = playing_room(2, rules={"target": 3})
    api.leave(code, besnik.pk, NOW)
    presence.depart(code, besnik.pk, NOW)
    play_until(load_room(code).game)
    api.ask_rematch(code, ana.pk, NOW)
    game = load_room(code).game
    assert (game.ending, game.seats[1].attendance) == ("", Attendance.LEFT)


def test_leaving_strangers_for_good_is_a_strike_like_sitting_down_elsewhere():
    (code, ana), _ = press_play("Ana"), press_play("Besnik")
    api.start(code, ana.pk, NOW)
    for _ in range(2):
        api.leave_for_good(code, ana, NOW)
    assert (ana.strikes.count(), buttons.room_of(ana)) == (1, None)


def test_a_rematch_for_a_room_that_is_waiting_again_gets_a_reason():
    code, (ana, besnik) = finished_room(2)
    api.reopen(code, ana.pk, NOW)
    with refused(Problem.MOVED_ON, code):
        api.ask_rematch(code, besnik.pk, NOW)


def test_a_full_quick_table_refuses_in_the_words_that_a_block_gives():
    (code,) = {press_play(name)[0] for name in ("Ana", "Besnik", "Drita", "Ylli")}
    with refused(Problem.NO_SEAT, code):
        api.join(code, person("Zana"), NOW)


@pytest.mark.parametrize(("seconds", "withdrawn"), [(10, True), (11, False)])
def test_a_leave_that_crosses_with_the_deal_costs_nothing(seconds, withdrawn):
    stays, leaves = member(), member()
    code = table(stays, leaves)
    api.leave(code, leaves.pk, later(seconds=seconds), before_deal=True)
    game = load_room(code).game
    assert (bool(game.seats[1].bot_level), game.rated) == (withdrawn, not withdrawn)
    play(code)
    assert [buttons.room_of(leaves) is None, not leaves.seats.exists()] == [withdrawn] * 2
    assert leaves.strikes.exists() != withdrawn


def test_nobody_withdraws_who_has_made_a_move():
    players = [member() for _ in range(4)]
    code = table(*players)
    first = players[load_room(code).game.state.turn]
    play(code, lambda game: game.seq == 1)
    api.leave(code, first.pk, NOW, before_deal=True)
    assert load_room(code).game.seat_of(first.pk) is not None


def test_a_table_closes_when_its_only_person_withdraws():
    code, ana = press_play("Ana")
    api.start(code, ana.pk, NOW)
    api.leave(code, ana.pk, NOW, before_deal=True)
    assert (load_room(code).closed, ana.seats.count()) == (True, 0)
    assert not load_room(code).chore_failed
