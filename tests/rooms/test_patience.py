"""Pauses, and the relaxed clock."""

from datetime import timedelta

import pytest

from games.live import presence
from games.play import snapshots
from games.play.deadlines import move_for_bot, renew_clocks, serve_deadline
from games.play.lifecycle import deal_next_hand
from games.play.models import Mover
from games.play.moves import record_move
from games.rooms import api, sweep
from games.rooms.screens import screen_for
from games.rooms.snapshots import load_room
from games.table.fragments import render
from games.table.problems import Problem
from tests.play.games import NOW, hand_is_over, later, own_move, person
from tests.ratings.tables import play, table
from tests.rooms import buttons
from tests.rooms.rooms import gathering, playing_room, refused, stage

pytestmark = pytest.mark.django_db


def game_in(code):
    return load_room(code).game


def test_a_pause_stops_the_clock_and_moves_and_the_turn_then_starts_afresh():
    code, (ana, besi, *_) = playing_room()
    for _ in range(2):
        api.set_pause(code, besi.pk, later(seconds=14), paused=True)
    assert [line.kind for line in load_room(code).events] == ["paused"]
    assert "paused the game." in stage(code, ana)
    game = serve_deadline(game_in(code).id, later(minutes=14))
    assert not record_move(game.id, 0, own_move(game), by=Mover.PLAYER, now=NOW).made
    api.set_pause(code, ana.pk, later(minutes=14), paused=False)
    assert (game_in(code).seq, game_in(code).deadline) == (0, later(minutes=14, seconds=15))


def test_someone_on_the_bench_may_pause_and_someone_who_only_watches_may_not():
    code, (ana, *_, eri) = gathering("Ana", "Besi", "Cen", "Dua", "Eri")
    api.start(code, ana.pk, NOW)
    with refused(Problem.NOT_SEATED, code):
        api.set_pause(code, person().pk, NOW, paused=True)
    api.set_pause(code, eri.pk, NOW, paused=True)
    assert game_in(code).paused


def test_strangers_can_neither_pause_nor_relax():
    ana = person()
    code = table(ana, person("Besi"))
    with refused(Problem.BAD_SETTING, code):
        api.set_pause(code, ana.pk, NOW, paused=True)
    with refused(Problem.BAD_SETTING, code):
        api.relax(code, ana.pk, NOW)


def test_neither_a_bot_that_was_thinking_nor_a_deal_goes_through_a_pause():
    code, (ana,) = playing_room(1)
    thinking = play(code, lambda game: not game.waits_for_person)
    api.set_pause(code, ana.pk, NOW, paused=True)
    assert move_for_bot(thinking, NOW).seq == thinking.seq
    api.set_pause(code, ana.pk, NOW, paused=False)
    between = play(code, hand_is_over)
    api.set_pause(code, ana.pk, NOW, paused=True)
    assert deal_next_hand(between.id, between.seq, NOW).state.hand_number == 1
    assert 'data-action="resume"' in stage(code, ana)


def test_phones_may_sleep_through_a_pause_which_outlasts_a_restart():
    code, (ana, besi) = playing_room(2)
    api.set_pause(code, ana.pk, NOW, paused=True)
    snapshots._cache.clear()
    renew_clocks(later(minutes=1))

    def swept(**time):
        presence.arrive(code, besi.pk, later(**time))
        sweep.sweep(later(**time))
        room = load_room(code)
        return room.game.paused, room.game.seats[0].person_plays, room.host_id == ana.pk

    assert swept(hours=2) == (True, True, True)
    api.set_pause(code, besi.pk, later(hours=2), paused=False)
    assert swept(hours=2, seconds=39) == (False, True, True)
    assert swept(hours=2, minutes=3) == (False, False, False)


def test_a_pause_that_nobody_ends_closes_the_game_and_no_bot_plays_it():
    code, (ana, _) = playing_room(2)
    api.set_pause(code, ana.pk, NOW, paused=True)
    sweep.sweep(later(hours=3))
    assert (game_in(code).ending, game_in(code).seq) == ("idle", 0)


def test_the_host_is_offered_a_relaxed_clock_after_a_first_timeout():
    code, (ana, besi, *_) = playing_room()

    def offered(player):
        return "Relax the clock" in render(
            screen_for(load_room(code), player.pk).regions["relax"], "en"
        )

    assert not offered(ana)
    serve_deadline(game_in(code).id, later(seconds=15))
    assert (offered(ana), offered(besi)) == (True, False)
    with refused(Problem.NOT_HOST, code):
        api.relax(code, besi.pk, NOW)
    api.relax(code, ana.pk, later(seconds=20))
    game = game_in(code)
    assert game.deadline - game.turn_began_at == timedelta(seconds=60)
    assert (offered(ana), load_room(code).turn_seconds) == (False, 60)


def test_relaxed_is_remembered_for_the_hosts_next_room_until_they_choose_otherwise():
    ana, code, clocks = person(), "", []
    for choice in (60, 15, 60):
        ana.refresh_from_db()
        code = buttons.create_room(ana, NOW, teams=True, give_up=code)
        clocks.append(load_room(code).turn_seconds)
        api.change_setting(code, ana.pk, "clock", choice, NOW)
    assert clocks == [15, 60, 15]
