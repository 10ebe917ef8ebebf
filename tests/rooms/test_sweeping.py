import pytest

from games.live import presence
from games.play.attendance import refresh_seats
from games.play.models import Ending, Game, Move
from games.rooms import api
from games.rooms.snapshots import load_room
from games.rooms.sweep import sweep
from games.table.problems import Problem
from tests.play.games import NOW, later, person, step
from tests.rooms import buttons
from tests.rooms.rooms import names, playing_room, refused, waiting_room

pytestmark = pytest.mark.django_db


def swept(code, connected=(), **time):
    """The room after a sweep at this time, with these players' sockets open."""
    presence.confirm([(code, player.pk) for player in connected], later(**time))
    sweep(later(**time))
    return load_room(code)


def test_a_host_who_spends_two_minutes_in_a_chat_app_keeps_seat_role_and_link():
    code, (ana,) = waiting_room(1)
    presence.depart(code, ana.pk, NOW)
    swept(code, minutes=1, seconds=30)
    zana = person("Zana")
    api.join(code, zana, later(minutes=1, seconds=30))
    swept(code, [zana], minutes=2)
    presence.arrive(code, ana.pk, later(minutes=2))
    room = load_room(code)
    assert (names(code)[:2], room.host_id, room.seats[0].online) == (["Ana", "Zana"], ana.pk, True)


def test_the_role_of_a_host_who_has_gone_passes_within_a_minute_to_someone_who_is_there():
    code, (ana, _, celik) = waiting_room(3)
    presence.depart(code, ana.pk, NOW)
    assert swept(code, [celik], seconds=39).host_id == ana.pk
    room = swept(code, [celik], seconds=40)
    assert room.host_id == celik.pk
    assert [(line.kind, line.name) for line in room.log_for(celik.pk)] == [("host", celik.name)]


def test_the_role_stays_with_the_host_while_nobody_is_there():
    code, (ana, _) = waiting_room(2)
    assert swept(code, minutes=30).host_id == ana.pk


def test_someone_whose_socket_died_with_its_process_is_shown_offline_until_seen_again():
    code, (ana, besnik) = waiting_room(2)
    assert [seat.online for seat in swept(code, [ana], seconds=45).people] == [True, False]
    assert all(seat.online for seat in swept(code, [ana, besnik], seconds=60).people)


def test_watching_one_room_is_not_being_present_in_another():
    code, (ana,) = waiting_room(1)
    watched, _ = waiting_room(1)
    swept(watched, [ana], minutes=1)
    assert not load_room(code).seats[0].online


def test_a_table_without_a_clock_gets_a_stand_in_for_someone_three_minutes_offline():
    code, (_, besnik) = playing_room(2, turn_seconds=None)
    assert swept(code, [besnik], minutes=2, seconds=59).game.seats[0].person_plays
    seats = swept(code, [besnik], minutes=3).game.seats
    assert [seat.person_plays for seat in seats[:2]] == [False, True]


def test_a_table_with_no_people_left_closes_after_five_minutes_and_frees_them():
    code, (ana,) = playing_room(1)
    api.leave(code, ana.pk, NOW)
    assert not swept(code, minutes=4, seconds=59).closed
    room = swept(code, minutes=5)
    assert (room.closed, room.game.ending, buttons.room_of(ana)) == (True, Ending.DESERTED, None)
    with refused(Problem.CLOSED, code):
        api.join(code, ana, later(days=31))


def test_returning_in_time_keeps_a_deserted_table_open():
    code, (ana,) = playing_room(1)
    api.leave(code, ana.pk, NOW)
    presence.take_over(code, ana.pk, later(minutes=4))
    assert not swept(code, [ana], minutes=10).closed


def test_an_emptied_waiting_room_closes_after_five_minutes():
    code, (ana,) = waiting_room(1)
    api.leave(code, ana.pk, NOW)
    assert not swept(code, minutes=4).closed
    assert swept(code, minutes=5).closed


def test_a_room_closes_an_hour_after_anything_last_happened_in_it():
    code, (ana,) = waiting_room(1)
    api.add_bot(code, ana.pk, 1, later(minutes=30))
    assert not swept(code, [ana], minutes=89).closed
    assert swept(code, [ana], minutes=90).closed


def test_a_practice_game_waits_a_day_with_no_stand_in():
    ana = person()
    code = buttons.practise(ana, NOW, teams=True)
    game = load_room(code).game
    presence.depart(code, ana.pk, NOW)
    assert swept(code, hours=23, minutes=59).game == game
    room = swept(code, days=1)
    assert (room.closed, room.game.ending) == (True, Ending.IDLE)


def test_a_sweep_leaves_a_room_that_needs_nothing_unwritten():
    code, players = playing_room()
    before = swept(code, players, seconds=1)
    assert swept(code, players, minutes=10) == before


def test_a_game_whose_log_is_damaged_is_closed_so_that_its_people_can_play_again(caplog):
    code, (ana,) = playing_room(1)
    game = step(load_room(code).game)
    Move.objects.update(cards="")
    refresh_seats(game.id)
    other, _ = waiting_room(1)

    sweep(later(hours=2))

    assert game.public_id in caplog.text
    assert load_room(other).closed
    assert Game.objects.get(pk=game.id).ending == Ending.DAMAGED
    assert load_room(code).closed
    assert buttons.practise(ana, later(hours=2), teams=True)
