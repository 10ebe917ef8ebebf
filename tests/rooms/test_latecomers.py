"""Play gives a bot's seat in a running game, or else the offer of a seat in the next."""

from functools import partial

import pytest

from accounts.models import SanctionKind
from games.conduct.blocks import Distance, keep_distance
from games.live import presence
from games.lobby.panels import WayBack, read_board, read_own
from games.lobby.tables import Press
from games.membership.guests import adopt
from games.play.deadlines import move_for_bot
from games.play.models import Attendance, Game, Seat
from games.profiles.following import recent_mates
from games.ratings.rebuilding import rebuild
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.rooms.sweep import sweep
from games.table.problems import Problem
from tests.play.games import NOW, hand_is_over, later, person, together, turn_of
from tests.ratings.tables import member, play
from tests.rooms import buttons
from tests.rooms.rooms import names, refused, stage
from tests.rooms.strangers import SOON, game_in, press, running

pytestmark = pytest.mark.django_db


def test_the_second_person_sits_against_the_first_with_the_bots_cards_and_points():
    code, zana = running(), person("Zana")
    before = play(code, lambda game: game.state.hand_number == 2)
    assert press(zana) == code
    game = game_in(code)
    number = game.seat_of(zana.pk)
    assert number in (1, 3)
    assert (game.id, game.state, game.rated) == (before.id, before.state, False)
    whose = before.seats[number].name
    assert game.seats[number].joined[:3] == (SOON, before.seq, whose)
    assert [line[1:] for line in load_room(code).log_for(None)] == [
        ("joined", zana.pk, "Zana", whose)
    ]
    assert "never counts as your loss" in stage(code, zana)


def test_someone_who_was_dealt_the_third_seat_also_gets_an_opponent():
    ana = person("Ana")
    code = buttons.quick_play(ana, NOW, teams=True)
    Room.objects.get().seats.update(number=2)
    api.start(code, ana.pk, NOW)
    press()
    assert names(code)[0] is None


def test_the_table_with_most_people_is_preferred_and_then_the_youngest_game():
    old, young, fuller = running(), running(), running(person(), person())
    Game.objects.filter(room__code=old).update(started_at=later(minutes=-5))
    assert [press() for _ in range(6)] == [fuller, fuller, young, young, young, old]


def rated(code):
    Game.objects.filter(room__code=code).update(rated=True)


def near_its_end(code):
    game = play(code, lambda game: game.state.may_end_soon)
    assert 16 <= max(sum(game.state.scores[side::2]) for side in (0, 1)) < 21


@pytest.mark.parametrize("make", [rated, near_its_end])
def test_a_game_that_cannot_be_joined_is_offered_to_watch_with_a_seat_in_the_next(make):
    code, zana = running(), person("Zana")
    make(code)
    own = press(zana)
    assert own != code
    assert f'formaction="/r/{code}/join/"' in stage(own, zana)

    api.join(code, zana, SOON, give_up=own)
    assert game_in(code).seat_of(zana.pk) is None
    assert "The next seat is yours" in stage(code, zana)
    assert "Zana" not in read_board(SOON).games[0].names
    assert "data-card" not in stage(code, zana).partition('id="hand"')[2]
    assert load_room(own).closed

    ended = play(code)
    for player_id in (ended.seats[0].player_id, zana.pk):
        api.ask_rematch(code, player_id, SOON)
    assert [seat.name for seat in game_in(code).seats if seat.person_plays] == ["Ana", "Zana"]


def test_home_does_not_call_a_game_theirs_to_someone_who_waits_for_the_next():
    ana, zana = person("Ana"), person("Zana")
    code = running(ana)
    rated(code)
    api.join(code, zana, SOON)
    own = read_own([ana.pk, zana.pk])
    assert own[ana.pk].way_back == WayBack(code, playing=True, starting=False)
    assert own[zana.pk].way_back == WayBack(code, playing=False, starting=False)


def test_whoever_ignores_the_offer_gets_a_table_of_their_own():
    rated(running())
    own = press()
    api.start_if_due(own, later(seconds=30))
    assert game_in(own).seats[0].name == "Zana"


@pytest.mark.parametrize("by_leaving", [True, False])
def test_a_seat_for_the_next_game_is_given_up_without_warning_or_cost(by_leaving):
    code, zana = running(member(), member()), person("Zana")
    api.join(code, zana, SOON)
    if by_leaving:
        api.leave(code, zana.pk, SOON)
    assert load_room(press(zana)).leads_to is None
    assert "Zana" not in names(code)
    assert not zana.strikes.exists()


def test_who_waits_for_the_next_game_gets_it_as_soon_as_all_players_have_left():
    ana, zana = person("Ana"), person("Zana")
    code = running(ana, target=5)
    first = game_in(code)
    api.join(code, zana, SOON)
    api.leave_for_good(code, ana, SOON)
    api.start_if_due(code, SOON)
    assert Game.objects.get(pk=first.id).ending == "deserted"
    assert game_in(code).seat_of(zana.pk) is not None


def test_a_seat_is_kept_for_someone_who_dropped_but_not_for_one_who_gave_it_up():
    ana, besnik, drita, ylli = map(person, ("Ana", "Besnik", "Drita", "Ylli"))
    code = running(ana, besnik, drita, ylli)
    api.leave(code, besnik.pk, NOW)
    presence.depart(code, drita.pk, NOW)
    assert press() != code
    api.leave_for_good(code, ylli, later(seconds=1))
    api.join(code, person("Vera"), SOON)
    assert [seat.name for seat in game_in(code).seats] == ["Ana", "Besnik", "Drita", "Vera"]
    assert game_in(code).seats[3].joined.whose == "Ylli"


@pytest.mark.parametrize("go", [api.leave, presence.depart])
def test_a_table_whose_only_person_is_not_there_is_no_company(go):
    ana = person("Ana")
    code = running(ana)
    go(code, ana.pk, NOW)
    assert api.vacancies(SOON, 5) == []
    own = press()
    assert (own != code, load_room(own).leads_to) == (True, None)


@pytest.mark.parametrize("blocker_is_seated", [True, False])
@pytest.mark.parametrize("make", [rated, lambda code: None])
def test_a_block_in_either_direction_keeps_a_table_out_of_reach(blocker_is_seated, make):
    ana, zana = person("Ana"), person("Zana")
    code = running(ana)
    make(code)
    keep_distance(*(ana.pk, zana.pk)[:: 1 if blocker_is_seated else -1], Distance.BLOCK)
    with refused(Problem.NO_SEAT, code):
        api.join(code, zana, SOON)
    own = press(zana)
    assert (own != code, load_room(own).leads_to) == (True, None)


def test_someone_who_has_held_a_seat_can_return_only_to_that_seat():
    code, zana = running(), person("Zana")
    press(zana)
    number = game_in(code).seat_of(zana.pk)
    api.leave_for_good(code, zana, later(seconds=21))
    elsewhere = press(zana, later(seconds=22))
    assert elsewhere != code
    api.join(code, zana, later(seconds=23), number=2, give_up=elsewhere)
    assert game_in(code).seat_of(zana.pk) == number

    api.leave_for_good(code, zana, later(seconds=24))
    api.join(code, person("Vera"), later(seconds=25), number=number)
    api.join(code, zana, later(seconds=26))
    assert game_in(code).seat_of(zana.pk) is None
    assert Seat.objects.filter(player=zana).count() == 1


def test_someone_whose_seat_has_been_taken_is_offered_only_the_next_game():
    code, zana = running(), person("Zana")
    api.join(code, zana, SOON, number=1)
    api.leave_for_good(code, zana, SOON)
    assert "Take a bot’s seat" in stage(code, zana)
    api.join(code, person("Vera"), later(seconds=22), number=1)
    assert "Take the next seat" in stage(code, zana)


def test_a_muted_guest_cannot_look_first_and_sit_after_under_an_account():
    code, guest, account = running(), person("Guest"), member()
    press(guest)
    guest.sanctions.create(kind=SanctionKind.MUTE, given_at=NOW, until=later(days=1))
    adopt(guest, account.user, SOON)
    assert press(account) != code


@pytest.mark.parametrize("same_table", [True, False])
def test_a_log_in_keeps_a_seat_in_play_rather_than_one_for_the_next_game(same_table):
    guest, account = person("Guest"), member()
    code = running(guest, member(), member())
    api.join(code if same_table else running(member(), member()), account, SOON)
    adopt(guest, account.user, SOON)
    assert (game_in(code).seat_of(account.pk), names(code)[0]) == (0, account.name)
    assert [room.code for room in api.rooms_of(account)] == [code]


def test_a_latecomer_whose_page_never_loads_loses_the_seat_at_no_cost():
    ana, zana = person("Ana"), person("Zana")
    code = running(ana)
    assert Press(zana, SOON, teams=True).quick_play() == code
    presence.confirm([(code, ana.pk)], later(seconds=65))
    sweep(later(seconds=65))
    assert names(code) == ["Ana", None, None, None]
    play(code)
    assert not zana.strikes.exists()


def test_nobody_is_struck_for_an_absence_from_before_anyone_came():
    ana = person("Ana")
    code = running(ana)
    api.leave(code, ana.pk, NOW)
    now = play(code, lambda game: game.state.hand_number == 4).turn_began_at
    Game.objects.update(closing=False)
    presence.take_over(code, ana.pk, now)
    assert press(now=now) == code
    play(code)
    assert (ana.results.get().outcome, ana.strikes.count()) == ("abandoned", 0)


def test_two_who_held_one_seat_in_turn_are_no_table_mates():
    ana, ylli, vera = member(), member(), member()
    code = running(ana, target=9)
    api.join(code, ylli, SOON, number=1)
    api.leave_for_good(code, ylli, SOON)
    api.join(code, vera, later(seconds=22), number=1)
    play(code)
    assert list(recent_mates(vera, 5)) == [ana]
    rebuild()
    assert list(recent_mates(vera, 5)) == [ana]


def test_a_leave_that_crossed_with_the_deal_is_no_way_to_see_two_hands():
    zana = person("Zana")
    code = running(person("Ana"), zana)
    api.leave(code, zana.pk, later(seconds=2), before_deal=True)
    api.join(code, zana, later(seconds=3))
    assert game_in(code).seat_of(zana.pk) is None


def test_a_second_tap_on_play_leads_to_the_same_seat_and_a_later_one_warns():
    code, zana = running(), person("Zana")
    assert press(zana) == press(zana, later(seconds=25)) == code
    with pytest.raises(api.SeatedElsewhereError):
        press(zana, later(seconds=40))


def test_a_latecomer_on_turn_gets_a_full_clock_from_when_their_page_has_loaded():
    code, zana = running(), person("Zana")
    thinking = play(code, turn_of(1))
    api.join(code, zana, SOON, number=1)
    assert game_in(code).deadline == later(seconds=35)
    assert move_for_bot(thinking, SOON).seq == thinking.seq
    for seconds in (24, 30):
        presence.connect(code, zana.pk, later(seconds=seconds))
        assert game_in(code).deadline == later(seconds=39)


def test_leaving_and_returning_gives_no_new_clock():
    code, zana = running(), person("Zana")
    play(code, turn_of(1))
    api.join(code, zana, SOON, number=1)
    api.leave_for_good(code, zana, later(seconds=30))
    api.join(code, zana, later(seconds=30))
    presence.connect(code, zana.pk, later(seconds=31))
    assert game_in(code).deadline == later(seconds=35)


def test_a_latecomer_may_leave_the_hand_to_the_bot_and_holds_the_seat_from_the_next_deal():
    code, zana = running(), person("Zana")
    play(code, lambda game: game.seq == 5)
    api.join(code, zana, SOON, number=1)
    assert 'data-action="sit-out"' in stage(code, zana)
    for _tap in range(2):
        api.sit_out_hand(code, zana.pk, SOON)
    assert "You play from the next deal." in stage(code, zana)
    last = play(code, hand_is_over)
    assert set(Game.objects.get().moves.filter(seat=1).values_list("by", flat=True)) == {"bot"}

    play(code, lambda game: game.state.hand_number == 2)
    seat = Seat.objects.get(player=zana)
    assert (seat.attendance, seat.after_seq) == (Attendance.PRESENT, last.seq)
    assert 'data-action="sit-out"' not in stage(code, zana)
    assert [line.kind for line in load_room(code).log_for(None)] == ["joined", "waiting"]


def test_the_choice_of_the_next_deal_ends_with_a_first_move():
    code, zana = running(), person("Zana")
    api.join(code, zana, SOON, number=1)
    first = play(code, turn_of(1))
    play(code, lambda game: game.seq > first.seq)
    assert 'data-action="sit-out"' not in stage(code, zana)
    with refused(Problem.MOVED_ON, code):
        api.sit_out_hand(code, zana.pk, SOON)


def test_members_who_met_under_way_play_a_rated_game_after_one_tap_each():
    ana, zana = member("Ana"), member("Zana")
    code = running(ana, target=7)
    press(zana)
    assert not play(code).rated
    assert 'data-unrated="latecomer"' in stage(code, ana)
    assert 'data-unrated="joined"' in stage(code, zana)
    for player in (ana, zana):
        api.ask_rematch(code, player.pk, SOON)
    game = game_in(code)
    assert (game.rated, game.seq, [seat.joined for seat in game.seats]) == (True, 0, [None] * 4)


def test_a_damaged_game_stops_nobody_from_playing():
    code = running()
    play(code, lambda game: game.seq == 3)
    Game.objects.get().moves.filter(seq=2).delete()
    assert names(press()) == ["Zana", None, None, None]


@pytest.mark.django_db(transaction=True)
def test_of_those_who_reach_for_the_last_bots_seat_one_gets_it_and_the_others_meet():
    code = running(person(), person(), person())
    presses = [Press(person(name), SOON, teams=True).quick_play for name in ("Zana", "Vera", "Era")]
    codes = together(*presses)
    assert (codes.count(code), len(set(codes))) == (1, 2)
    assert all(seat.person_plays for seat in game_in(code).seats)


@pytest.mark.django_db(transaction=True)
def test_two_who_tap_one_seat_get_one_each_and_the_third_a_reason():
    code = running(person(), person())
    taps = [
        partial(api.join, code, person(name), SOON, number=2) for name in ("Zana", "Vera", "Era")
    ]
    assert [one.problem for one in together(*taps) if one != code] == [Problem.NO_SEAT]
    assert all(seat.person_plays for seat in game_in(code).seats)
