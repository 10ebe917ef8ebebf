import pytest
from django.core.management import CommandError, call_command
from django.db import OperationalError

from games.live import presence
from games.membership import guests
from games.play.models import Ending, Game, Move
from games.ratings import settling, skill
from games.ratings.models import (
    Outcome,
    Rating,
    Result,
    Tally,
)
from games.ratings.settling import settle
from games.rooms import api
from games.rooms.models import Room
from games.rooms.screens import screen_for
from games.rooms.snapshots import load_room
from games.rooms.sweep import sweep
from games.rules import Kind, classify, parse_cards
from games.table.fragments import render
from murlan_site import claims
from tests.play.games import NOW, later, own_move, person, stored, together
from tests.ratings.tables import member, numbers, play, play_unsettled, result_of, table
from tests.rooms import buttons

pytestmark = pytest.mark.django_db(transaction=True)


def test_a_quick_game_between_members_rates_them_beside_fixed_ratings():
    zana, guest = member(), person()
    game = play(table(zana, member(), guest))
    others = [skill.NEWCOMER, skill.GUEST, skill.BOTS["medium"]]
    expected = skill.rate([skill.NEWCOMER, *others], game.state.scores, (), game.state.rules)[0]
    rating = zana.ratings.get()
    assert (rating.player, rating.teams, rating.provisional) == (zana, True, True)
    assert (rating.mu, rating.sigma) == expected
    assert (result_of(zana).change > 0) == (0 in game.state.winners)
    assert result_of(guest).rating is None


@pytest.mark.parametrize(
    "start",
    [
        lambda: table(member()),
        lambda: table(person(), person()),
        lambda: table(member(), person()),
        lambda: table(member(), person(), member(), person()),
        lambda: table(member(), member(), opener=buttons.create_room),
    ],
    ids=["alone with bots", "guests only", "against a guest", "members side by side", "private"],
)
def test_other_games_count_apart_and_are_not_rated(start):
    assert not play(start()).rated
    assert not Rating.objects.exists()
    assert set(Tally.objects.values_list("rated", "games")) == {(False, 1)}


def test_partners_alone_with_bots_are_not_rated():
    code = buttons.quick_play(member(), NOW, teams=True)
    partner = member()
    api.join(code, partner, NOW, number=2)
    api.start(code, partner.pk, NOW)
    assert not load_room(code).game.rated


def test_the_two_kinds_of_game_have_ratings_of_their_own_provisional_for_ten_games():
    zana, ilir = member(), member()
    play(table(zana, ilir, teams=False, target=1))
    for played in range(1, 11):
        play(table(zana, ilir, target=1))
        assert zana.ratings.get(teams=True).provisional == (played < 10)
    assert zana.ratings.get(teams=False).games == 1


def test_statistics_agree_with_the_log():
    zana = member()
    game = play(table(zana, member(), target=21))
    plays = Move.objects.filter(seat=0, action="play").values_list("cards", flat=True)
    kinds = [classify(parse_cards(cards), game.state.rules).kind for cards in plays]
    tally = zana.tallies.get()
    assert (tally.hands, tally.points) == (game.state.hand_number, game.state.scores[0])
    assert 3 * tally.firsts + 2 * tally.seconds + tally.thirds == tally.points
    assert tally.firsts + tally.seconds + tally.thirds + tally.fourths == tally.hands
    assert (tally.bombs, tally.flushes) == (kinds.count(Kind.BOMB), kinds.count(Kind.FLUSH))


def test_pairings_tell_partners_from_opponents():
    zana, rival, partner = member(), member(), member()
    won = 0 in play(table(zana, rival, partner)).state.winners
    together_, against = zana.pairings.get(other=partner), zana.pairings.get(other=rival)
    assert (together_.games_together, together_.wins_together, together_.games_against) == (
        1,
        won,
        0,
    )
    assert (against.games_against, against.ahead, against.behind) == (1, won, not won)


@pytest.mark.parametrize("for_good", [False, True])
def test_leaving_a_rated_game_while_losing_counts_as_the_loss(for_good):
    players = [member() for _ in range(4)]
    code = table(*players, target=21)
    scores = play(code, lambda game: len(game.state.results) == 4).state.scores
    seat = int(scores[1] + scores[3] < scores[0] + scores[2])
    if for_good:
        buttons.give_up(players[seat], NOW, code)
    else:
        api.leave(code, players[seat].pk, NOW)
    play(code)
    assert result_of(players[seat]).outcome == Outcome.ABANDONED
    assert result_of(players[seat]).change < 0 <= result_of(players[seat + 2]).change
    assert players[seat].tallies.get(rated=True).completed == 0


@pytest.mark.parametrize(("hands_away", "abandoned"), [(1, False), (4, True)])
def test_a_stand_in_may_make_a_third_of_the_moves(hands_away, abandoned):
    zana = member()
    code = table(zana, member(), target=21)
    api.leave(code, zana.pk, NOW)
    play(code, lambda game: len(game.state.results) == hands_away)
    presence.take_over(code, zana.pk, NOW)
    warning = render(screen_for(load_room(code), zana.pk).regions["late"], "en")
    assert "over a third" in warning
    play(code)
    assert (result_of(zana).outcome == Outcome.ABANDONED) == abandoned


def test_bots_finish_a_rated_game_that_everyone_has_given_up():
    players = [member(), member()]
    code = table(*players, target=21)
    for player in players:
        buttons.create_room(player, NOW, teams=True, give_up=code)
    game = play(code, lambda game: game.turn_began_at > later(minutes=1))
    Game.objects.filter(pk=game.id).update(deserted_at=later(hours=-1))
    sweep(game.turn_began_at)
    assert play(code).ending == Ending.WON
    assert all(result_of(player).change < 0 for player in players)


def test_winning_a_private_game_by_forfeit_gives_no_rating():
    zana, quitter = member(), member()
    code = table(zana, quitter, opener=buttons.create_room)
    buttons.give_up(quitter, NOW, code)
    play(code)
    assert result_of(quitter).outcome == Outcome.ABANDONED
    assert not Rating.objects.exists()


def test_a_closed_game_counts_as_played_but_not_completed():
    zana = member()
    code = table(zana, member(), opener=buttons.create_room)
    sweep(later(hours=2))
    assert Room.objects.get(code=code).closed_at
    assert result_of(zana).outcome == Outcome.UNFINISHED
    assert (zana.tallies.get().games, zana.tallies.get().completed) == (1, 0)


def test_the_last_move_and_the_ratings_stand_or_fall_together(monkeypatch):
    def fail(results):
        raise OperationalError

    code = table(*(member() for _ in range(4)))
    with monkeypatch.context() as patch:
        patch.setattr(settling, "add_game", fail)
        with pytest.raises(OperationalError):
            play(code)
    game = stored(load_room(code).game)
    assert game.state.apply(own_move(game)).winners
    assert not Result.objects.exists()
    play(code)
    assert list(Rating.objects.values_list("games", flat=True)) == [1] * 4


def test_settling_again_or_twice_at_once_changes_nothing():
    game = play_unsettled(table(member(), member()))
    assert together(lambda: settle(game), lambda: settle(game)) == [None, None]
    settle(game)
    assert list(Rating.objects.values_list("games", flat=True)) == [1, 1]


def test_a_rebuild_gives_the_same_numbers():
    zana, ilir, guest = member(), member(), person()
    deserted = table(zana, ilir, guest)
    for player in (zana, ilir, guest):
        api.unseat(deserted, player.pk, NOW)
    # It is settled after a game that started later, which a rebuild must not reorder.
    play(table(ilir, zana, target=21))
    play(deserted)
    play(table(guest, ilir, teams=False))
    buttons.practise(guest, NOW, teams=True)
    guests.adopt(guest, zana.user, NOW)
    sweep(later(days=2))
    before = numbers()
    assert len(before[0]) == 4
    Rating.objects.update(mu=1)
    Tally.objects.all().delete()
    call_command("rebuild_ratings")
    assert numbers() == before


def test_a_rebuild_beside_a_server_is_refused():
    play(table(member(), member(), target=3))
    Rating.objects.update(mu=1)
    with claims.sole_use(), pytest.raises(CommandError, match="stop every server first"):
        call_command("rebuild_ratings")
    assert {rating.mu for rating in Rating.objects.all()} == {1}


def test_a_guests_games_add_to_an_accounts_totals_as_a_rebuild_would():
    zana, rival, guest = member(), member(), person()
    for players in ((zana, rival), (guest, rival), (guest, person(), rival), (zana, guest)):
        play(table(*players, target=3))
    guests.adopt(guest, zana.user, NOW)
    assert (zana.results.count(), guest.results.count()) == (4, 1)
    merged = numbers()
    call_command("rebuild_ratings")
    assert numbers() == merged


def test_a_guests_games_go_with_them_into_an_account_unrated():
    zana, rival, guest = member(), member(), person()
    play(table(guest, rival))
    guests.adopt(guest, zana.user, NOW)
    assert result_of(zana).rating is None
    assert zana.tallies.get().games == rival.pairings.get(other=zana).games_against == 1
    assert not guest.tallies.exists()
