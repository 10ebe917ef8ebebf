"""The bench, who gets up for it, the host's swaps and tonight's tally."""

import random
from collections import Counter

import pytest

from games.live import presence
from games.play.attendance import set_attendance
from games.play.models import Attendance
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.rooms.tally import tally_of
from games.table.problems import Problem
from tests.play.games import NOW, later, person, together
from tests.profiles.pages import words
from tests.ratings.tables import play
from tests.rooms import buttons
from tests.rooms.rooms import benched, gathering, names, refused, stage

pytestmark = pytest.mark.django_db

SIX = ("Ana", "Besi", "Cen", "Dua", "Eri", "Fati")


def played(code, host):
    api.start(code, host.pk, NOW)
    return play(code)


def play_on(code, at=NOW):
    for one in load_room(code).seated:
        api.ask_rematch(code, one.player_id, at)


def weakest_first(game):
    return [game.seats[n].name for n in reversed(game.state.results[-1].places)]


def test_whoever_has_no_seat_is_shown_to_all_in_order_and_knows_their_turn():
    code, (ana, *_, eri, fati) = gathering(*SIX)
    assert (names(code), benched(code)) == (list(SIX[:4]), ["Eri", "Fati"])
    assert "Bench: Eri and Fati" in words(stage(code, ana).replace("<bdi>", "")).replace(" :", ":")
    for _ in ("waiting", "playing"):
        assert "You are next." in stage(code, eri)
        assert "You are number 2 on the bench." in stage(code, fati)
        assert "1 Eri 2 Fati" in words(stage(code, None))
        if load_room(code).game is None:
            api.start(code, ana.pk, NOW)
    assert 'data-card="' not in stage(code, eri)


def test_after_a_game_the_last_gets_up_and_the_button_says_who_comes_in():
    code, (ana, *_) = gathering(*SIX)
    last = weakest_first(played(code, ana))[0]
    assert f"Eri comes in Next game · {last} gets up" in words(stage(code, ana))
    seat = names(code).index(last)
    play_on(code)
    game = load_room(code).game
    assert (game.ending, game.seats[seat].name, benched(code)) == ("", "Eri", ["Fati", last])
    assert all(one.person_plays for one in game.seats)


@pytest.mark.parametrize("waiting", [1, 2, 3])
def test_of_teams_the_losers_get_up_and_the_one_with_fewer_points_first(waiting):
    code, (ana, *_) = gathering(*(*SIX, "Gent")[: 4 + waiting], teams=True)
    game = played(code, ana)
    scores, first = game.state.scores, game.state.results[-1].places[0]
    sides = sorted(game.state.rules.sides, key=lambda s: (scores[s[0]] + scores[s[1]], first in s))
    losers = [game.seats[n].name for n in sorted(sides[0], key=scores.__getitem__)][:waiting]
    play_on(code)
    assert benched(code) == ["Gent"][: waiting // 3] + losers


def test_the_next_game_waits_neither_for_who_comes_in_nor_for_who_gets_up():
    code, players = gathering(*SIX[:5])
    last = weakest_first(played(code, players[0]))[0]
    for player in players[:4]:
        if player.name != last:
            assert load_room(code).game.ending
            api.ask_rematch(code, player.pk, NOW)
    assert (load_room(code).game.ending, benched(code)) == ("", [last])


def test_someone_offline_on_the_bench_keeps_their_turn_and_lets_the_next_in():
    code, (ana, besi, *_, eri, fati) = gathering(*SIX)
    last = weakest_first(played(code, ana))[0]
    presence.depart(code, eri.pk, NOW)
    assert "You are next." in stage(code, fati)
    staying = besi if last == "Ana" else ana
    assert "Eri is next, but offline." in words(stage(code, staying))
    play_on(code)
    assert load_room(code).game.ending  # It waits for them as long as for anyone.
    api.start_if_due(code, later(seconds=20))
    assert ("Fati" in names(code), benched(code)) == (True, ["Eri", last])


def test_someone_who_has_gone_away_gets_up_before_any_loser():
    code, (ana, besi, *_) = gathering(*SIX[:5])
    api.start(code, ana.pk, NOW)
    set_attendance(load_room(code).game.id, besi.pk, Attendance.AWAY, NOW)
    presence.depart(code, besi.pk, NOW)
    play(code)
    api.reopen(code, ana.pk, NOW)
    assert (names(code), benched(code)) == (["Ana", "Eri", "Cen", "Dua"], ["Besi"])


def test_a_start_gives_the_seat_of_someone_long_offline_to_the_bench_and_not_to_a_bot():
    code, (ana, besi, *others) = gathering(*SIX[:5])
    presence.depart(code, besi.pk, NOW)
    for player in others:
        presence.arrive(code, player.pk, later(minutes=1))
    assert benched(code) == ["Eri"]
    api.start(code, ana.pk, later(minutes=1))
    assert benched(code) == ["Besi"]
    assert all(seat.person_plays for seat in load_room(code).game.seats)


def test_a_seat_that_comes_free_in_the_waiting_room_goes_to_the_bench():
    code, (ana, besi, cen, *_) = gathering(*SIX)
    api.leave(code, besi.pk, NOW)
    api.remove(code, ana.pk, cen.pk, NOW)
    assert (names(code), benched(code)) == (["Ana", "Eri", "Fati", "Dua"], [])


def test_a_seat_given_up_in_a_game_is_offered_to_the_bench_and_no_newcomer_passes_it():
    code, (ana, besi, *_, eri) = gathering(*SIX[:5])
    api.start(code, ana.pk, NOW)
    api.leave_for_good(code, besi, NOW)
    api.join(code, person("Zana"), NOW)
    assert "Take a bot’s seat" in stage(code, eri)
    api.join(code, eri, NOW)
    assert (load_room(code).game.seat_of(eri.pk), benched(code)) == (1, ["Zana"])


def test_a_latecomer_takes_a_bots_seat_now_or_from_the_next_deal():
    code, (ana,) = gathering("Ana", hands=3)
    api.add_bot(code, ana.pk, 1, NOW)
    api.start(code, ana.pk, NOW)
    now, next_deal = person("Besi"), person("Cen")
    for player in (now, next_deal):
        assert "Take a bot’s seat" in stage(code, player)
        api.join(code, player, NOW)
    api.sit_out_hand(code, next_deal.pk, NOW)
    assert [s.person_plays for s in load_room(code).game.seats] == [True, True, False, False]
    game = play(code, lambda game: game.state.hand_number == 2)
    assert [s.person_plays for s in game.seats] == [True, True, True, False]


def test_a_bot_that_the_host_added_keeps_no_friend_out():
    code, (ana, *_) = gathering("Ana", "Besi")
    api.add_bot(code, ana.pk, 2, NOW)
    for name in ("Cen", "Dua"):
        api.join(code, person(name), NOW)
    assert names(code) == ["Ana", "Besi", "Dua", "Cen"]


def test_the_host_swaps_anyone_and_a_second_tap_changes_nothing():
    code, (ana, besi, _, _, eri, fati) = gathering(*SIX)
    for player, seat in ((besi, 2), (fati, 0), (ana, None)):
        for _ in range(2):
            api.place(code, ana.pk, player.pk, seat, NOW)
    assert (names(code), benched(code)) == (["Fati", "Cen", "Besi", "Dua"], ["Ana", "Eri"])
    with refused(Problem.NOT_HOST, code):
        api.place(code, eri.pk, eri.pk, 1, NOW)
    api.start(code, ana.pk, NOW)  # From the bench.
    assert load_room(code).game.seat_of(ana.pk) is None


def test_during_a_game_the_host_orders_the_bench_and_clears_it_but_moves_no_player():
    code, (ana, besi, _, _, eri, fati) = gathering(*SIX)
    api.start(code, ana.pk, NOW)
    api.place(code, ana.pk, fati.pk, None, NOW)
    assert benched(code) == ["Fati", "Eri"]
    api.remove(code, ana.pk, fati.pk, NOW)
    assert benched(code) == ["Eri"]
    with refused(Problem.NOT_WAITING, code):
        api.place(code, ana.pk, eri.pk, 1, NOW)
    with refused(Problem.NOT_WAITING, code):
        api.remove(code, ana.pk, besi.pk, NOW)


def test_the_lot_gives_every_partner_a_like_chance_and_leaves_the_bench_alone():
    code, (ana, *_) = gathering(*SIX, teams=True)
    chance, partners = random.Random(1), Counter()
    for _ in range(150):
        api.draw_seats(code, ana.pk, NOW, chance)
        seated = names(code)
        partners[seated[(seated.index("Ana") + 2) % 4]] += 1
    assert partners.keys() == {"Besi", "Cen", "Dua"}
    assert min(partners.values()) > 33
    assert benched(code) == ["Eri", "Fati"]


def test_the_tally_is_by_person_and_lasts_through_rematches_swaps_and_the_waiting_room():
    code, (ana, *_, eri) = gathering(*SIX[:5])
    games = [played(code, ana)]
    play_on(code)
    games.append(play(code))
    api.reopen(code, ana.pk, NOW)
    api.place(code, ana.pk, eri.pk, 0, NOW)
    games.append(played(code, ana))
    expected = {name: [0, 0, 0] for name in SIX[:5]}
    for game in games:
        for n, seat in enumerate(game.seats):
            for column, more in enumerate((1, n in game.state.winners, game.state.scores[n])):
                expected[seat.name][column] += more
    room = Room.objects.get(code=code)
    tally = tally_of(room, later(hours=5))
    assert {line.name: [line.games, line.wins, line.points] for line in tally} == expected
    assert [line.wins for line in tally] == sorted((line.wins for line in tally), reverse=True)
    assert tally_of(room, later(hours=7)) == ()


def test_bots_are_not_tallied_and_a_seat_counts_for_whoever_held_it_longest():
    code, (ana,) = gathering("Ana", hands=3)
    api.start(code, ana.pk, NOW)
    api.join(code, person("Early"), NOW)
    play(code, lambda game: game.state.hand_number == 3)
    api.join(code, person("Late"), NOW)
    play(code)
    assert {line.name for line in tally_of(Room.objects.get(code=code), NOW)} == {"Ana", "Early"}


def test_a_place_on_the_bench_is_ones_one_seat():
    code, (*_, eri) = gathering(*SIX[:5])
    with pytest.raises(api.SeatedElsewhereError):
        buttons.create_room(eri, NOW, teams=True)
    buttons.give_up(eri, NOW, code)
    assert benched(code) == []


def test_a_room_with_a_bench_is_not_opened_to_strangers():
    code, (ana, *_) = gathering(*SIX[:5])
    with refused(Problem.TOO_MANY_TO_OPEN, code):
        api.set_open(code, ana.pk, NOW, to_strangers=True)


@pytest.mark.django_db(transaction=True)
def test_friends_who_come_at_once_each_get_one_place():
    code, _ = gathering("Ana", "Besi", "Cen")
    late = [person(name) for name in SIX[3:]]
    assert together(*(lambda one=one: api.join(code, one, NOW) for one in late * 2)) == [code] * 6
    assert sorted(names(code) + benched(code)) == list(SIX)
