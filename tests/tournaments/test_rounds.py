from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from games.play.attendance import set_attendance
from games.play.models import Attendance, Ending, Game, Move
from games.play.policies import PRIVATE
from games.play.snapshots import load_game
from games.ratings.models import Rating
from games.rooms import api as rooms
from games.rooms.models import Room
from games.rooms.sweep import sweep
from games.rules import STANDARD
from games.tournaments import api, rounds, tables
from games.tournaments.api import Refusal
from games.tournaments.models import Close, Round, Seating, Table
from tests.play.games import hand_is_over, person, replayed, together
from tests.profiles.pages import html_of, member
from tests.tournaments.events import Event, refused

pytestmark = pytest.mark.django_db


def seated(event):
    return [sorted(seat.player.name for seat in table.room.people()) for table in event.tables()]


def test_seven_play_all_rounds_and_the_standings_are_the_logs_points():
    event = Event([member(f"Member{n}") for n in range(7)], hands=2).play_all()
    assert (event.stored.ending, event.stored.due_at) == (Close.PLAYED, None)
    expected = dict.fromkeys(event.people, 0)
    for game in Game.objects.all():
        state = replayed(load_game(game))
        for seat in game.seats.all():
            expected[seat.player] += state.scores[seat.number] * 30 // (state.rules.seats - 1)
    assert {one: event.line(one).total.tenths for one in event.people} == expected
    assert Game.objects.count() == 4
    assert not Game.objects.filter(rated=True)
    assert not Rating.objects.exists()
    assert not Room.objects.filter(closed_at=None)
    winner = max(event.people, key=lambda one: event.line(one).total)
    assert event.entrant(winner).entry.place == 1


def test_winners_at_tables_of_three_and_four_share_the_first_place():
    assert [one.place for one in Event(7, rounds=1).play_all().standings()] == [1, 1, 3, 4, 5, 6, 6]


def test_standings_wait_for_every_table():
    event = Event(8).start()
    first, second = event.tables()
    event.play_table(first)
    assert {one.total.tenths for one in event.standings()} == {0}
    event.play_table(second)
    assert [one.total.tenths for one in event.standings()] == [30, 30, 20, 20, 10, 10, 0, 0]
    assert [one.place for one in event.standings()] == [1, 1, 3, 3, 5, 5, 7, 7]


def test_a_latecomer_plays_from_the_next_round_and_a_leaver_is_not_seated_again():
    event = Event(4).start()
    late, leaver = event.enter(person("Late")), event.people[0]
    api.leave(event.pk, leaver.pk, event.now)
    assert seated(event) == [["Guest 2", "Guest 3", "Guest 4"]]
    event.play_round().tick()
    assert seated(event) == [["Guest 2", "Guest 3", "Guest 4", "Late"]]
    with refused(Refusal.TOO_LATE):
        event.enter(person("Later"))
    event.play_round()
    assert event.line(late).by_round[0] is None
    assert (event.line(leaver).by_round, event.line(leaver).gone) == ((0, None), True)


def test_a_dead_phone_holds_nobody_up_and_earns_only_the_hands_that_it_came_back_for():
    event = Event(4, rounds=1, hands=2).start()
    dead, back = event.people[:2]
    room = event.room_of(dead)
    for one in (dead, back):
        set_attendance(room.game_id, one.pk, Attendance.AWAY, event.now)
    event.play(room, hand_is_over)
    game = set_attendance(room.game_id, back.pk, Attendance.PRESENT, event.now)
    event.play_round()
    second = replayed(game).results[1]
    assert event.line(dead).total == (0, 0, 0)
    assert event.line(back).total.tenths == 10 * second.points[game.seat_of(back.pk)]


def test_at_the_time_limit_finished_hands_count_and_the_rest_are_shared():
    event = Event(4, rounds=1, hands=3).start()
    game = event.play(event.tables()[0].room, hand_is_over)
    limit = event.stored.due_at
    api.add_time(*event.as_organiser, 1, event.now)
    assert not event.tick(limit).stored.ended_at
    event.tick(limit + api.MORE_TIME)
    assert Game.objects.get().ending == Ending.UNFINISHED
    for one in event.people:
        assert event.line(one).total.tenths == 10 * game.state.scores[game.seat_of(one.pk)] + 30


def test_a_table_that_all_leave_earns_nobody_the_hands_that_were_never_played():
    event = Event(8, rounds=1, hands=3).start()
    room = event.tables()[0].room
    game = event.play(room, hand_is_over)
    for seat in room.people():
        rooms.unseat(room.code, seat.player_id, event.now)
    event.tick().play_round()
    for seat, points in zip(game.seats, game.state.scores, strict=True):
        assert event.line(seat.player_id).total.tenths == 10 * points


def test_the_sites_absence_is_not_taken_from_a_round():
    event = Event(4).start()
    limit, hour = event.stored.due_at, timedelta(hours=1)
    rounds.excuse(hour, event.now + hour)
    assert event.stored.due_at == limit + hour


def test_a_round_that_was_due_while_the_site_was_away_gets_its_break_again(settings):
    event = Event(4).start().play_round()
    settings.MURLAN_PACE = 1
    event.tick(event.now + timedelta(minutes=5))
    assert Round.objects.count() == 1
    assert event.stored.due_at == event.now + timedelta(seconds=rounds.BREAK_SECONDS)


def test_a_start_time_waits_for_enough_people():
    event = Event(3, starts_at=(at := Event(0, name="Clock").now + timedelta(hours=1)))
    assert not event.tick(at).row.rounds.exists()
    event.enter(person("Fourth"))
    assert len(event.tick().tables()) == 1


def test_a_crowd_is_seated_before_its_round_starts_and_no_clock_runs_meanwhile():
    with mock.patch.multiple(rounds, SEATED_AT_ONCE=0, TIME_TO_SEAT=timedelta(seconds=3)):
        event = Event(8).start()
    starts_at = event.now + timedelta(seconds=24)
    assert event.stored.due_at == starts_at + timedelta(minutes=6)
    assert "Round 1 of 2 starts in" in html_of(event.path)
    assert "Round 1 starts in" in html_of(f"/r/{event.tables()[0].room.code}/")
    event.tick(starts_at - timedelta(milliseconds=1))
    assert list(Game.objects.values_list("paused", "deadline")) == [(True, None)] * 2
    event.tick(starts_at)
    assert set(Game.objects.values_list("paused", "deadline")) == {
        (False, starts_at + timedelta(seconds=15))
    }
    assert "starts in" not in html_of(f"/r/{event.tables()[0].room.code}/")


def test_tournaments_that_are_not_due_cost_the_chore_nothing(django_assert_num_queries):
    events = [Event(0, starts_at=timezone.now() + timedelta(days=n)) for n in (1, 2, 3)]
    with django_assert_num_queries(1):
        events[0].tick()


def test_a_table_where_all_are_away_stays_open_for_their_return():
    event = Event(4, hands=6).start()
    room = event.tables()[0].room
    for one in event.people:
        set_attendance(room.game_id, one.pk, Attendance.AWAY, event.now)
    sweep(event.now + timedelta(minutes=6))
    assert event.tables()[0].room.is_playing


def test_a_pause_lets_the_round_finish_and_holds_the_next():
    event = Event(4).start()
    api.set_pause(*event.as_organiser, event.now, paused=True)
    event.play_round().tick(event.now + timedelta(hours=1))
    assert (Round.objects.count(), event.stored.due_at) == (1, None)
    api.set_pause(*event.as_organiser, event.now, paused=False)
    assert event.tick().row.last_round().number == 2


def test_an_old_start_button_starts_no_later_round():
    event = Event(4).start()
    api.set_pause(*event.as_organiser, event.now, paused=True)
    api.start(*event.play_round().as_organiser, 1, event.now)
    assert event.tick().row.last_round().number == 1
    with refused(Refusal.MOVED_ON):
        api.add_time(*event.as_organiser, 1, event.now)


def test_ending_early_keeps_the_scored_rounds_and_frees_the_tables():
    event = Event(4, rounds=3, duplicate=True).start().play_round().tick()
    before = event.standings()
    api.end_early(*event.as_organiser, event.now)
    assert event.tick().standings() == before
    assert event.stored.due_at is None
    assert not Room.objects.filter(closed_at=None)
    assert Game.objects.revealed().count() == 2
    assert event.row.entries.filter(place__isnull=False).count() == 3


def test_two_play_on_with_a_bot_and_one_ends_it():
    event = Event(4, rounds=3).start().play_round()
    for one in event.people[:2]:
        api.leave(event.pk, one.pk, event.now)
    (table,) = event.tick().tables()
    assert [bool(seat.bot_level) for seat in table.room.game.seats.all()] == [False, False, True]
    api.leave(event.play_round().pk, event.people[2].pk, event.now)
    assert event.tick().stored.ending == Close.EMPTIED


def test_someone_at_another_table_or_over_their_limit_of_rooms_is_seated_all_the_same():
    event = Event(4)
    busy = event.people[0]
    spec = rooms.TableSpec(policy=PRIVATE, rules=STANDARD, reserved={0: busy}, at_once=True)
    rooms.open_table(spec, event.now)
    for _ in range(rooms.NEW_ROOMS.most - 1):
        rooms.NEW_ROOMS.spend(str(busy.pk))
    event.start()
    assert [room.is_playing for room in rooms.rooms_of(busy)] == [True, True]


def test_an_odd_pair_plays_bots_and_a_partner_who_left_is_a_bot_that_earns_nothing():
    event = Event(6, pairs=True, rounds=2).start()
    assert sorted(map(len, seated(event))) == [2, 4]
    stays, goes = event.people[:2]
    game = load_game(event.room_of(stays).game)
    assert game.seat_of(stays.pk) + 2 == game.seat_of(goes.pk)
    api.leave(event.play_round().pk, goes.pk, event.now)
    game = event.play(event.tick().room_of(stays))
    assert game.seats[game.seat_of(stays.pk) + 2].bot_level
    event.play_round()
    assert event.line(stays).by_round[1] == 10 * game.state.scores[game.seat_of(stays.pk)]


def test_a_damaged_game_costs_its_table_the_same_each_and_stops_no_round():
    event = Event(4, rounds=1).start()
    game = event.play(event.tables()[0].room, lambda game: game.seq == 12)
    Game.objects.filter(pk=game.id).update(seq=99, revision=game.revision + 50)
    assert Move.objects.count() == 12
    event.tick(event.stored.due_at)
    assert [one.total.tenths for one in event.standings()] == [15] * 4


class KilledError(BaseException):
    pass


@pytest.mark.parametrize(
    ("target", "name"),
    [
        (Seating.objects, "bulk_create"),
        (tables, "announce_player"),
        (tables, "_read_hands"),
        (rounds, "after_a_break"),
    ],
)
def test_a_step_that_is_cut_off_is_done_once_afterwards(target, name):
    event = Event(6)
    with mock.patch.object(target, name, side_effect=KilledError), pytest.raises(KilledError):
        event.start().play_round()
    if not event.row.rounds.filter(ended_at=None, tables__room__isnull=False):
        event.tick()
    event._tick_within_round()
    event.play_round().play_all()
    assert (Round.objects.count(), Table.objects.count(), Game.objects.count()) == (2, 4, 4)
    assert sum(one.total.tenths for one in event.standings()) == 2 * 6 * 15


@pytest.mark.django_db(transaction=True)
def test_servers_that_race_draw_open_and_score_a_round_once():
    event = Event(8, rounds=1)
    api.start(*event.as_organiser, 1, event.now)
    assert together(event.tick, event.tick, event.tick) == [event] * 3
    assert (Round.objects.count(), Room.objects.count()) == (1, 2)
    for table in event.tables():
        event.play(table.room)
    assert together(event.tick, event.tick, event.tick) == [event] * 3
    assert sum(one.total.tenths for one in event.standings()) == 120
