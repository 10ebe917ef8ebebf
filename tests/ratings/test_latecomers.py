import pytest

from games.conduct.cooldowns import price_of_abandoning
from games.membership import guests
from games.play.attendance import wait_for_deal
from games.play.models import Attendance, Ending, Move
from games.ratings.models import Outcome, Pairing
from games.ratings.reading import movers_of
from games.ratings.rebuilding import rebuild
from tests.play.games import NOW, closed, person, play_until, row, step, stored, turn_of
from tests.play.latecomers import begun_by, go, into_hand, sit
from tests.ratings.tables import member, numbers, result_of

pytestmark = pytest.mark.django_db(transaction=True)


def points(game, seat, *hands):
    return len(hands), sum(game.state.results[hand - 1].points[seat] for hand in hands)


def counted(player):
    result = result_of(player)
    return result.hands, result.points


def moved(game, seat=1):
    return step(play_until(game, turn_of(seat)))


def test_a_joined_game_is_neither_won_nor_lost_and_those_who_began_it_count_as_ever():
    ana, ben = person(), person("Ben")
    game = play_until(sit(into_hand(begun_by(ana), 2), ben))
    assert result_of(ben).outcome == Outcome.JOINED
    assert list(ben.tallies.values_list("games", "wins", "completed", "joined")) == [(0, 0, 0, 1)]
    assert list(ana.tallies.values_list("games", "completed", "joined")) == [(1, 1, 0)]
    assert counted(ana) == points(game, 0, 1, 2, 3)
    assert not ben.strikes.exists()
    met = Pairing.objects.filter(met_at__isnull=False, games_against=0, games_together=0)
    assert met.count() == 2


@pytest.mark.parametrize(("moves", "hands"), [(0, (1, 2, 3)), (8, (2, 3))])
def test_a_hand_is_a_latecomers_only_if_the_bot_had_not_moved_in_it(moves, hands):
    ben = person("Ben")
    game = play_until(sit(into_hand(begun_by(person()), 1, moves), ben))
    assert counted(ben) == points(game, 1, *hands)


def test_a_hand_left_to_the_bot_is_not_the_latecomers():
    ben = person("Ben")
    game = sit(begun_by(person()), ben)
    assert wait_for_deal(game.id, ben.pk, NOW)
    game = play_until(stored(game))
    assert counted(ben) == points(game, 1, 2, 3)
    assert set(movers_of(row(game))[1]) == {"player"}


def three_holders():
    ana, ben, cen, dea = person(), person("Ben"), person("Cen"), person("Dea")
    game = sit(go(into_hand(begun_by(ana, ben), 2), ben), cen)
    return play_until(sit(go(game, cen), dea)), ben, cen, dea


def test_everyone_who_held_a_seat_has_a_result_for_their_own_hands():
    game, ben, cen, dea = three_holders()
    assert (result_of(ben).outcome, counted(ben)) == (Outcome.ABANDONED, points(game, 1, 1))
    assert (result_of(cen).outcome, counted(cen)) == (Outcome.JOINED, (0, 0))
    assert (result_of(dea).outcome, counted(dea)) == (Outcome.JOINED, points(game, 1, 3))


@pytest.mark.parametrize("damaged", [False, True])
def test_a_rebuild_credits_the_holders_alike(damaged):
    three_holders()
    before = numbers()
    if damaged:
        Move.objects.filter(seq=5).delete()
    assert rebuild() == 1
    assert numbers() == before


@pytest.mark.parametrize("seat", [1, 2])
def test_a_guest_keeps_a_game_that_their_account_sat_in_too(seat):
    zana, guest = member(), person("Guest")
    game = go(into_hand(begun_by(person(), zana), 2), zana)
    play_until(sit(game, guest, seat))
    before = numbers()
    guests.adopt(guest, zana.user, NOW)
    assert numbers() == before
    assert row(game).seats.filter(player__in=[zana, guest]).count() == 2


def test_a_joined_game_follows_a_guest_to_their_account():
    zana, guest = member(), person("Guest")
    play_until(sit(into_hand(begun_by(person()), 2), guest))
    guests.adopt(guest, zana.user, NOW)
    assert list(zana.tallies.values_list("games", "joined", "hands")) == [(0, 1, 1)]


@pytest.mark.parametrize("moves", [False, True])
def test_a_latecomer_who_leaves_is_struck_only_after_a_move_of_their_own(moves):
    ben = person("Ben")
    game = sit(into_hand(begun_by(person()), 1), ben)
    game = go(moved(game) if moves else game, ben, Attendance.LEFT)
    assert (price_of_abandoning(ben, row(game), NOW) is not None) == moves
    play_until(game)
    assert (result_of(ben).outcome, ben.strikes.count()) == (Outcome.JOINED, moves)
    assert counted(ben) == (0, 0)


def test_an_absence_before_a_latecomers_first_move_is_not_held_against_them():
    ben = person("Ben")
    game = go(sit(into_hand(begun_by(person()), 1), ben), ben, Attendance.AWAY)
    play_until(go(into_hand(game, 3, 0), ben, Attendance.PRESENT))
    assert not ben.strikes.exists()


def test_a_latecomer_does_not_inherit_the_absence_of_the_holder_before():
    ana, ben, cen = person(), person("Ben"), person("Cen")
    game = moved(sit(go(into_hand(begun_by(ana, ben), 1), ben), cen))
    assert price_of_abandoning(ana, row(go(game, ana, Attendance.LEFT)), NOW) is not None


def test_nobody_misses_someone_who_had_left_before_they_came():
    ana, ben = person(), person("Ben")
    game = moved(go(into_hand(begun_by(ana), 1), ana, Attendance.LEFT))
    closed(moved(sit(game, ben)), Ending.IDLE)
    assert result_of(ana).outcome == Outcome.ABANDONED
    assert not ana.strikes.exists()
