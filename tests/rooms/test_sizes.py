"""Starting as two or three, what follows such a game, and choosing a length."""

from dataclasses import replace

import pytest
from django.test import Client

from games.play.lengths import usual_minutes
from games.play.models import Attendance, Ending
from games.rooms import api
from games.rooms.snapshots import load_room
from games.rules import STANDARD
from games.table.problems import Problem
from tests.guards.markup import Markup
from tests.play.games import NOW, later, person, play_until
from tests.profiles.pages import words
from tests.rooms import buttons
from tests.rooms.rooms import guest_at, names, refused, stage, waiting_room

pytestmark = pytest.mark.django_db


def actions(html):
    return [attrs["data-action"] for _, attrs in Markup(html).elements if "data-action" in attrs]


def dealt_in(code):
    return [seat.player_id for seat in load_room(code).game.seats]


def playing_as(size):
    """In a room that is set to 2 vs 2, and to one hand."""
    code, players = waiting_room(size)
    api.change_setting(code, players[0].pk, "teams", True, NOW)
    api.change_setting(code, players[0].pk, "hands", 1, NOW)
    api.start(code, players[0].pk, NOW, size=size)
    return code, players


def finished_as(size):
    code, players = playing_as(size)
    play_until(load_room(code).game)
    return code, players


def rematch(code, players):
    for player in players:
        api.ask_rematch(code, player.pk, NOW)
    game = load_room(code).game
    assert not game.ending
    return game.state.rules


@pytest.mark.parametrize(
    ("people", "offered"), [(1, None), (2, "Play as two"), (3, "Play as three"), (4, None)]
)
def test_only_a_host_of_two_or_three_is_offered_a_smaller_table(people, offered):
    code, (host, *guests) = waiting_room(people)
    page = stage(code, host)
    assert actions(page).count("start") == 1
    assert ("start-smaller" in actions(page)) == ("Fill with bots" in page) == bool(offered)
    assert offered is None or offered in page
    assert ("Free-for-all · Standard" in page) != bool(offered)
    for other in (*guests, None):
        assert not {"start", "start-smaller"} & set(actions(stage(code, other)))


def test_start_still_fills_four_seats():
    code, players = waiting_room(3)
    api.start(code, players[0].pk, NOW)
    assert dealt_in(code) == [*(player.pk for player in players), None]


def test_seats_close_up_in_their_order():
    code, (host, second, third) = waiting_room(3)
    api.change_seat(code, host.pk, 3, NOW)
    api.start(code, host.pk, NOW, size=3)
    assert dealt_in(code) == [second.pk, third.pk, host.pk]
    assert names(code) == [second.name, third.name, host.name, None]
    assert load_room(code).game.state.view(None).counts == (18, 18, 18)


def test_a_bot_that_the_host_placed_counts_as_a_player():
    code, (host,) = waiting_room(1)
    api.add_bot(code, host.pk, 2, NOW)
    assert "Play as two" in stage(code, host)
    api.start(code, host.pk, NOW, size=2)
    assert dealt_in(code) == [host.pk, None]


def test_a_tap_is_refused_if_someone_has_come_or_gone_since():
    code, (host, guest, _) = waiting_room(3)
    with refused(Problem.MOVED_ON, code):
        api.start(code, host.pk, NOW, size=2)
    api.leave(code, guest.pk, NOW)
    with refused(Problem.MOVED_ON, code):
        api.start(code, host.pk, NOW, size=3)


def test_nobody_plays_alone_and_strangers_play_as_four():
    code, (host,) = waiting_room(1)
    with refused(Problem.BAD_SETTING, code):
        api.start(code, host.pk, NOW, size=1)
    strangers = [person("Besa"), person("Drin")]
    (code,) = {buttons.quick_play(one, NOW, teams=False) for one in strangers}
    assert "start-smaller" not in actions(stage(code, strangers[0]))
    with refused(Problem.BAD_SETTING, code):
        api.start(code, strangers[0].pk, NOW, size=2)


def test_a_fourth_friend_waits_and_then_brings_the_teams_back():
    code, players = playing_as(3)
    assert not load_room(code).game.state.rules.teams
    late = person("Late")
    assert "Join the bench" in stage(code, late)
    api.join(code, late, NOW)
    assert "You are next." in stage(code, late)
    assert "3 players · Standard · 1 hand" in Markup(Client().get(f"/r/{code}/").text).preview

    play_until(load_room(code).game)
    assert "Late comes in Next game · 4 players" in words(stage(code, players[0]))
    assert rematch(code, players) == replace(STANDARD, teams=True, hands=1)


@pytest.mark.parametrize("size", [2, 3])
def test_a_rematch_keeps_its_size_and_a_bot_replaces_who_left(size):
    code, (*staying, leaving) = finished_as(size)
    assert "with 1 bot" not in stage(code, staying[0])
    api.leave(code, leaving.pk, NOW)
    result = stage(code, staying[0])
    assert "Rematch · with 1 bot" in result
    assert ("To play as two instead" in result) == (size == 3)
    assert rematch(code, staying).seats == size
    assert dealt_in(code) == [*(player.pk for player in staying), None]


def test_a_newcomer_in_the_last_chair_moves_up_for_the_rematch():
    code, players = finished_as(2)
    late = person("Late")
    api.join(code, late, NOW, number=3)
    assert rematch(code, [*players, late]).seats == 3
    assert dealt_in(code) == [*(player.pk for player in players), late.pk]


def test_the_waiting_room_has_four_seats_again():
    code, (host, _) = finished_as(2)
    api.reopen(code, host.pk, NOW)
    api.start(code, host.pk, NOW)
    assert load_room(code).game.state.rules == replace(STANDARD, teams=True, hands=1)


def test_at_a_table_of_two_a_bot_stands_in_and_the_last_to_go_closes_the_room():
    code, (host, guest) = playing_as(2)
    api.leave(code, host.pk, later(minutes=1))
    room = load_room(code)
    assert (room.game.seats[0].attendance, room.host_id) == (Attendance.LEFT, guest.pk)
    for player in (host, guest):
        api.leave_for_good(code, player, later(minutes=2))
    assert load_room(code).game.ending == Ending.DESERTED


def test_one_length_replaces_another():
    code, (host,) = waiting_room(1)
    for name, value, rules in (
        ("target", 7, replace(STANDARD, target=7)),
        ("hands", 3, replace(STANDARD, hands=3)),
        ("target", 21, STANDARD),
    ):
        api.change_setting(code, host.pk, name, value, NOW)
        assert load_room(code).rules == rules
        chosen = [
            attrs["id"]
            for _, attrs in Markup(stage(code, host)).elements
            if attrs.get("name") == "length" and "checked" in attrs
        ]
        assert chosen == [f"set-{name}-{value}"]


@pytest.mark.parametrize("value", [0, -3, 4, 10**9, True, "3", 3.0, None])
def test_only_offered_numbers_of_hands_are_taken(value):
    code, (host,) = waiting_room(1)
    with refused(Problem.BAD_SETTING, code):
        api.change_setting(code, host.pk, "hands", value, NOW)


def test_minutes_are_a_range_while_the_size_is_open():
    code, (host,) = waiting_room(1)
    assert "To 21 <small>about 25 min" in stage(code, host)
    for name in ("Besa", "Drin"):
        api.join(code, person(name), NOW)
    assert "To 21 <small>about 25–30 min" in stage(code, host)
    assert usual_minutes(replace(STANDARD, target=7)) is None


@pytest.mark.parametrize(
    ("table", "switches"),
    [
        ("2-quick", {"seats": 2, "hands": 3}),
        ("3-full", {"seats": 3}),
        ("4-quick", {"hands": 3, "teams": True}),
        ("5-quick", {"teams": True}),
    ],
)
def test_practice_is_at_the_chosen_table_which_the_browser_remembers(table, switches):
    client, _, code = guest_at("/practice/", mode="teams", table=table)
    assert load_room(code).game.state.rules == replace(STANDARD, **switches)
    assert f'value="{table.replace("5-quick", "4-full")}" selected' in client.get("/").text


@pytest.mark.parametrize("path", ["/play/", "/rooms/"])
def test_the_choice_for_practice_changes_no_other_table(path):
    _, _, code = guest_at(path, mode="solo", table="2-quick")
    assert load_room(code).rules == STANDARD
