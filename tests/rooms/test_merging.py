"""Between games, half-empty tables become one, and Play leads to a rematch."""

import pytest

from games.conduct.blocks import Distance, keep_distance
from games.live import presence
from games.play.models import Game
from games.rooms import api
from tests.play.games import NOW, later, person
from tests.ratings.tables import member, play
from tests.rooms import buttons
from tests.rooms.rooms import names, stage
from tests.rooms.strangers import SOON, game_in, press, running

pytestmark = pytest.mark.django_db


def finished(*players):
    code = running(*players, target=3)
    Game.objects.filter(pk=play(code).id).update(ended_at=NOW)
    return code


def ask(code, *players, now=SOON):
    for player in players:
        api.ask_rematch(code, player.pk, now)


def test_two_half_empty_tables_become_one_between_games(client):
    pair, other_pair = (member(), member()), (member(), member())
    one, other = finished(*pair), finished(*other_pair)
    ask(one, *pair)
    assert "for players from another table" in stage(one, pair[0])
    ask(other, *other_pair, now=later(seconds=25))
    game = game_in(one)
    assert (game.rated, game.seq, sum(seat.person_plays for seat in game.seats)) == (True, 0, 4)
    client.force_login(other_pair[0].user)
    assert client.get(f"/r/{other}/").url == f"/r/{one}/"


def test_a_rematch_waits_ten_seconds_at_most_for_a_table_that_stays_silent():
    ana = person("Ana")
    code, silent = finished(ana), finished(person())
    ask(code, ana)
    api.start_if_due(code, later(seconds=29))
    assert game_in(code).ending
    api.start_if_due(code, later(seconds=30))
    assert not game_in(code).ending
    assert names(silent)[0] == "Ana"


@pytest.mark.parametrize(("someone", "moves"), [(person, True), (member, False)])
def test_a_pair_joins_a_running_game_unless_their_own_would_be_rated(someone, moves):
    pair = someone("Zana"), someone("Vera")
    code, other = finished(*pair), running()
    ask(code, *pair)
    assert buttons.room_of(pair[0]) == buttons.room_of(pair[1])
    assert buttons.room_of(pair[0]).code == (other if moves else code)


def test_people_who_met_under_way_get_a_fresh_deal_though_another_game_has_seats():
    ana, zana = person("Ana"), person("Zana")
    code = running(ana, target=9)
    press(zana)
    play(code)
    running()
    ask(code, ana, zana)
    assert (names(code)[:2], game_in(code).seq) == (["Ana", "Zana"], 0)


@pytest.mark.parametrize(("seats", "moves"), [((1,), True), ((0, 2), False)])
def test_members_move_to_guests_only_if_they_still_face_each_other(seats, moves):
    guests, pair = [person() for _ in range(3)], (member(), member())
    other = finished(*guests)
    for number, guest in enumerate(guests):
        if number not in seats:
            api.leave(other, guest.pk, NOW)
    code = finished(*pair)
    api.ask_rematch(other, guests[seats[0]].pk, SOON)
    ask(code, *pair)
    assert buttons.room_of(pair[0]).code == (other if moves else code)
    for player in pair:
        presence.connect(other, player.pk, SOON)
    api.start_if_due(other, later(seconds=40))
    game = game_in(other if moves else code)
    assert (game.rated, game.seq) == (True, 0)


def test_tables_stay_apart_if_there_is_a_block_between_them_or_too_few_seats():
    ana, besnik, zana = map(person, ("Ana", "Besnik", "Zana"))
    code = finished(ana, besnik)
    running(zana)
    running(person(), person(), person())
    keep_distance(zana.pk, besnik.pk, Distance.BLOCK)
    ask(code, ana, besnik)
    assert [seat.name for seat in game_in(code).seats if seat.person_plays] == ["Ana", "Besnik"]
    assert not game_in(code).ending


@pytest.mark.parametrize("was_there", [True, False])
def test_play_leads_to_a_rematch_that_has_been_asked_for_and_is_the_yes_to_it(was_there):
    ana, besnik = person("Ana"), person("Besnik")
    code = finished(ana, besnik)
    ask(code, ana)
    assert press(besnik if was_there else None) == code
    api.start_if_due(code, later(seconds=40))
    playing = [seat.name for seat in game_in(code).seats if seat.person_plays]
    assert playing == ["Ana", "Besnik" if was_there else "Zana"]
    assert not game_in(code).ending
