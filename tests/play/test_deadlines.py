from dataclasses import replace
from datetime import timedelta

import pytest

from games import bots
from games.play.attendance import refresh_seats, set_attendance
from games.play.deadlines import Calm, renew_clocks, serve_deadline
from games.play.models import Attendance, Move, Mover
from games.play.pacing import next_deadline
from games.rules import Action
from tests.play.games import (
    NOW,
    hand_is_over,
    later,
    new_game,
    person,
    play_until,
    row,
    step,
    stored,
    turn_of,
)
from tests.rules.tables import move

pytestmark = pytest.mark.django_db


def time_out(game, seat):
    game = play_until(game, turn_of(seat))
    return serve_deadline(game.id, game.deadline)


def attend(game, seat, attendance):
    return set_attendance(game.id, game.seats[seat].player_id, attendance, game.turn_began_at)


def last_move(game):
    return row(game).moves.values_list("by", "action", "cards").last()


def test_a_move_has_fifteen_seconds_to_the_microsecond():
    game = new_game()
    assert serve_deadline(game.id, later(seconds=15, microseconds=-1)) == game
    timed_out = serve_deadline(game.id, later(seconds=15))
    assert last_move(game) == (Mover.CLOCK, Action.PLAY, "3S")
    assert timed_out.deadline == later(seconds=30)


def test_the_clock_passes_where_passing_is_allowed():
    game = step(new_game())
    serve_deadline(game.id, game.deadline)
    assert last_move(game) == (Mover.CLOCK, Action.PASS, "")


def test_the_clock_gives_back_the_lowest_card():
    game = step(play_until(new_game(), hand_is_over))
    lowest = min(game.state.hand.held[game.state.turn])
    serve_deadline(game.id, game.deadline)
    assert last_move(game) == (Mover.CLOCK, Action.GIVE, lowest.code)


def test_without_a_clock_a_person_is_never_timed_out():
    game = new_game(clock=None)
    assert serve_deadline(game.id, later(days=9)) == game


def test_after_two_timeouts_in_a_row_a_bot_plays_the_seat():
    game = time_out(new_game(), 0)
    assert game.seats[0].person_plays
    game = play_until(time_out(game, 0), turn_of(0))
    assert game.deadline - game.turn_began_at == timedelta(seconds=1)
    assert last_move(step(game))[0] == Mover.BOT


def test_a_move_of_ones_own_ends_the_run_of_timeouts():
    game = step(play_until(time_out(new_game(), 0), turn_of(0)))
    assert time_out(game, 0).seats[0].person_plays


def test_an_owner_who_returns_gets_the_clock_back_and_two_more_timeouts():
    game = play_until(time_out(time_out(new_game(), 0), 0), turn_of(0))
    game = attend(game, 0, Attendance.PRESENT)
    assert game.deadline - game.turn_began_at == timedelta(seconds=15)
    assert time_out(game, 0).seats[0].person_plays


def test_leaving_and_returning_are_logged_and_win_no_time():
    game = new_game()
    seat = game.state.turn
    player_id = game.seats[seat].player_id
    set_attendance(game.id, player_id, Attendance.AWAY, later(seconds=10))
    back = set_attendance(game.id, player_id, Attendance.PRESENT, later(seconds=11))
    assert back.deadline == game.deadline
    assert list(row(game).attendance_changes.values_list("seat", "attendance", "at")) == [
        (seat, Attendance.AWAY, later(seconds=10)),
        (seat, Attendance.PRESENT, later(seconds=11)),
    ]


def test_a_seat_that_was_given_up_cannot_be_taken_back():
    game = attend(new_game(), 0, Attendance.GONE)
    assert attend(game, 0, Attendance.PRESENT) == game
    assert game.seat_of(game.seats[0].player_id) is None


def test_a_stranger_has_no_attendance_to_change():
    game = new_game(people=1)
    assert set_attendance(game.id, person("Zana").pk, Attendance.AWAY, NOW) == game


def test_a_table_is_deserted_from_when_its_last_person_leaves_until_one_returns():
    game = attend(new_game(people=2), 0, Attendance.AWAY)
    assert game.deserted_at is None
    game = step(step(attend(game, 1, Attendance.AWAY)))
    assert game.deserted_at == NOW
    assert attend(game, 0, Attendance.PRESENT).deserted_at is None


def test_a_deadline_that_the_server_slept_through_costs_the_player_nothing():
    game = new_game()
    woken = serve_deadline(game.id, later(seconds=60))
    assert (woken.seq, woken.deadline) == (0, later(seconds=75))


def test_after_an_outage_every_clock_is_full_despite_one_damaged_game():
    damaged, game = step(new_game()), new_game()
    Move.objects.update(cards="")
    refresh_seats(damaged.id)
    renew_clocks(later(seconds=14))
    assert (stored(game).state, stored(game).deadline) == (game.state, later(seconds=29))


def raises(level, view, rng):
    raise ZeroDivisionError


@pytest.mark.parametrize(
    "broken_bot",
    [
        raises,
        lambda level, view, rng: move(view.seat, "RJ BJ"),
        lambda level, view, rng: move((view.seat + 1) % 4, "pass"),
        lambda level, view, rng: None,
    ],
    ids=["raises", "breaks a rule", "moves for another seat", "returns nothing"],
)
def test_a_broken_bot_is_logged_and_the_table_goes_on(broken_bot, monkeypatch, caplog):
    game = play_until(new_game(people=1), turn_of(1))
    monkeypatch.setattr(bots, "choose", broken_bot)

    moved = step(game)

    assert moved.state == game.state.apply(game.state.view(1).timeout_move())
    assert moved.deadline is not None
    (logged,) = caplog.records
    assert logged.levelname == "ERROR"
    assert game.public_id in logged.getMessage()


def test_a_turn_in_which_the_site_failed_starts_afresh():
    game = new_game()
    calm = Calm(since=later(seconds=9), until=game.deadline)
    served = serve_deadline(game.id, game.deadline, calm=lambda _: calm)
    assert (served.seq, served.deadline) == (0, later(seconds=30))


def test_a_timeout_waits_until_every_server_is_known_to_have_lasted_the_turn():
    game = new_game()
    unsure, sure = Calm(NOW, later(seconds=14.8)), Calm(NOW, game.deadline)
    assert serve_deadline(game.id, game.deadline, calm=lambda _: unsure) == game
    assert serve_deadline(game.id, game.deadline, calm=lambda _: sure).seq == 1


@pytest.mark.parametrize(("late_ms", "seconds"), [(0, 2.5), (100, 2.5), (140, 2.75)])
def test_bots_move_on_a_common_beat(late_ms, seconds):
    game = replace(new_game(people=0), turn_began_at=NOW + timedelta(milliseconds=late_ms))
    assert next_deadline(game) == later(seconds=seconds)
