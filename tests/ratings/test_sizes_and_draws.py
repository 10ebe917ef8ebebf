"""Real games at small tables and of a fixed length, from the last move to the totals."""

import json
from itertools import count

import pytest

from games.bots.greedy import greedy_move
from games.membership import export, guests
from games.play import policies
from games.play.attendance import set_attendance
from games.play.lifecycle import start_game
from games.play.models import Attendance, Move
from games.ratings.models import Outcome, Rating, Result
from games.ratings.rebuilding import rebuild
from games.rules import DealProof, GameState, Rules
from tests.play.games import NOW, person, play_until, stored
from tests.profiles.pages import html_of, words
from tests.ratings.tables import member, numbers, result_of

pytestmark = pytest.mark.django_db(transaction=True)


def deals_for(rules, *, drawn):
    """The first on which greedy players draw, or do not."""
    for number in count():
        proof, state = DealProof(secret=str(number)), GameState(rules)
        while not state.winners:
            if state.turn is None:
                state = state.deal(proof.deal(state.hand_number + 1, rules.seats))
            else:
                state = state.apply(greedy_move(state.view(state.turn)))
        if rules.is_draw(state.winners) == drawn:
            return proof
    raise AssertionError


def begun(*players, drawn=False, policy=policies.QUICK, **switches):
    rules = Rules(seats=len(players), **{"hands": 2, **switches})
    return start_game(policy, rules, players, None, NOW, proof=deals_for(rules, drawn=drawn))


def played(*players, **options):
    return play_until(begun(*players, **options))


@pytest.mark.parametrize("seats", [2, 3])
def test_a_small_table_is_counted_by_its_own_points_and_never_rated(seats):
    players = [member() for _ in range(seats)]
    state = played(*players).state
    assert not Rating.objects.exists()
    for seat, player in enumerate(players):
        tally = player.tallies.get(seats=seats, rated=False)
        places = (tally.firsts, tally.seconds, tally.thirds)[:seats]
        points = sum(hands * worth for hands, worth in zip(places, state.rules.points, strict=True))
        assert (sum(places), tally.points, points) == (2, state.scores[seat], state.scores[seat])
        assert (tally.wins, tally.draws, tally.completed) == (seat in state.winners, 0, 1)
        assert [pairing.games_against for pairing in player.pairings.all()] == [1] * (seats - 1)


def test_a_draw_in_2_vs_2_is_rated_and_is_nobodys_win_or_loss():
    zana, rival, partner, _ = players = [member() for _ in range(4)]
    played(*players, teams=True, drawn=True)
    assert {(one.outcome, one.shown_change) for one in Result.objects.all()} == {("drawn", 0)}
    tally = zana.tallies.get(rated=True)
    assert (tally.games, tally.wins, tally.draws, tally.completed) == (1, 0, 1, 1)
    together, against = zana.pairings.get(other=partner), zana.pairings.get(other=rival)
    assert (together.games_together, together.wins_together, together.public_wins) == (1, 0, 0)
    assert (against.ahead, against.behind, against.level) == (0, 0, 1)
    listed = html_of("/games/")
    assert "Draw Replay" in words(listed)
    assert "side won" not in listed


def test_those_level_at_the_top_gain_alike_and_the_others_have_lost():
    players = [member() for _ in range(4)]
    winners = played(*players, drawn=True).state.winners
    assert 1 < len(winners) < 4
    results = [result_of(player) for player in players]
    assert [one.outcome for one in results] == [
        Outcome.DRAWN if seat in winners else Outcome.LOST for seat in range(4)
    ]
    (gain,) = {round(results[seat].change, 6) for seat in winners}
    assert gain > 0


def test_leaving_a_table_of_two_is_abandoning():
    zana, quitter = member(), member()
    game = begun(zana, quitter, hands=1)
    set_attendance(game.id, quitter.pk, Attendance.LEFT, NOW)
    winners = play_until(stored(game)).state.winners
    assert result_of(quitter).outcome == Outcome.ABANDONED
    assert result_of(zana).outcome == (Outcome.WON if winners == (0,) else Outcome.LOST)
    assert zana.pairings.get().ahead == 1


def test_sizes_and_draws_outlast_a_guests_log_in_a_damaged_log_and_a_rebuild():
    zana, ilir, guest = member(), member(), person()
    played(zana, ilir, hands=1)
    damaged = played(guest, ilir, drawn=True)
    played(guest, ilir, person(), drawn=True)
    played(guest, ilir, person(), person(), hands=1)
    guests.adopt(guest, zana.user, NOW)
    assert dict(zana.tallies.values_list("seats", "games")) == {2: 2, 3: 1, 4: 1}
    assert zana.tallies.get(seats=2).draws == 1
    data = json.loads("".join(export.everything_of(zana)))
    assert [result["seats"] for result in data["results"]] == [2, 2, 3, 4]
    assert data["results"][1]["outcome"] == "drawn"
    before = numbers()
    Move.objects.filter(game=damaged.id, seq=3).update(cards="ZZ")
    assert (rebuild(), numbers()) == (4, before)
