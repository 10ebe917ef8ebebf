"""Stored games of two and three seats, and of a fixed number of hands."""

from dataclasses import replace

import pytest

from games.play import log, policies
from games.play.attendance import set_attendance
from games.play.copying import position_in, start_trial, store_record
from games.play.lifecycle import start_game
from games.play.models import Attendance, Ending, Game
from games.play.snapshots import lock_game
from games.rules import STANDARD, DealProof, read_record, replay
from tests.play.games import NOW, new_game, person, play_until, replayed, row
from tests.ratings.tables import member

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_game_of_fixed_length_is_stored_exported_imported_and_tried(seats):
    game = play_until(new_game(people=1, seats=seats, hands=2))
    assert (game.ending, game.state.hand_number, len(game.seats)) == (Ending.WON, 2, seats)
    assert replayed(game) == game.state

    record = read_record(log.export_record(row(game)))
    assert replay(record).game == game.state
    assert all(record.proof.gives(n, hand.deal) for n, hand in enumerate(record.hands, 1))

    imported = store_record(record, NOW, won=True)
    assert lock_game(imported.pk).state == game.state
    position = position_in(imported, 2, 4, None)
    trial = start_trial(policies.TRIAL, position, [person(), *["easy"] * (seats - 1)], NOW)
    assert play_until(trial).ending


def test_a_draw_ends_the_game():
    rules = replace(STANDARD, seats=2, hands=2)
    games = (
        start_game(policies.PRIVATE, rules, [person(), person()], 15, NOW, proof=proof)
        for proof in (DealProof(secret=str(seed)) for seed in range(20))
    )
    drawn = next(game for game in map(play_until, games) if game.state.scores == (1, 1))
    assert (row(drawn).ending, drawn.state.winners, drawn.deadline) == (Ending.WON, (0, 1), None)


@pytest.mark.parametrize(
    ("switches", "rated"), [({"seats": 2}, False), ({"seats": 3}, False), ({"hands": 3}, True)]
)
def test_only_games_of_four_are_rated(switches, rated):
    rules = replace(STANDARD, **switches)
    members = [member() for _ in range(rules.seats)]
    assert start_game(policies.QUICK, rules, members, 15, NOW).rated is rated


def test_a_game_stored_without_the_two_switches_is_of_four_and_to_its_target():
    game = play_until(new_game(), lambda game: game.seq == 10)
    old = {key: value for key, value in row(game).rules.items() if key not in ("seats", "hands")}
    Game.objects.update(rules=old, revision=game.revision + 1)
    assert lock_game(game.id).state == game.state


@pytest.mark.parametrize("seats", [3, 5, -1, 10**30, "2", None, [2], True])
def test_a_size_that_does_not_fit_the_seats_is_damage(seats):
    game = new_game(seats=2)
    Game.objects.update(rules={"seats": seats}, revision=game.revision + 1)
    with pytest.raises(log.DamagedError):
        lock_game(game.id)


def test_a_stand_in_plays_at_a_table_of_two():
    game = new_game(seats=2, hands=1)
    game = play_until(set_attendance(game.id, game.seats[1].player_id, Attendance.LEFT, NOW))
    assert set(row(game).moves.filter(seat=1).values_list("by", flat=True)) == {"bot"}
