import random

import pytest
from hypothesis import given

from games.bots import analyse, choose
from games.bots.arena import Match, interval, play_board
from games.bots.learned.networks import WEIGHTS
from games.rules import Phase, Rules, parse_cards
from tests.rules.strategies import any_table, examples, game_states, random_game, seeds
from tests.rules.tables import after, endgame, second_hand


@pytest.mark.slow
@examples(12)
@given(any_table(), seeds)
def test_expert_has_a_legal_move_under_any_rules_and_in_any_phase(rules, seed):
    for count, (game, _) in enumerate(random_game(rules, seed)):
        if game.turn is not None and (count % 17 == 0 or game.phase is Phase.EXCHANGE):
            view = game.view(game.turn)
            assert choose("expert", view, random.Random(seed)) in view.legal_moves()


@examples(15)
@given(game_states(any_table()))
def test_a_seed_reproduces_an_analysis_whose_moves_are_legal_and_in_order(game):
    if game.turn is None:
        return
    view = game.view(game.turn)
    estimates = analyse(view, random.Random(3), deals=4)
    assert estimates == analyse(view, random.Random(3), deals=4)
    assert {estimate.move for estimate in estimates} <= set(view.legal_moves())
    points = [estimate.points for estimate in estimates]
    assert points == sorted(points, reverse=True)
    assert estimates[0].gap_error == 0


def test_a_decided_endgame_is_valued_exactly():
    # Two are out. The joker first keeps the lead; the 4 first lets the last card out.
    best, worst = analyse(endgame("4S RJ", "9H", "", "").view(0), random.Random(1))
    assert (best.move.cards, best.points, best.error) == (parse_cards("RJ"), 1, 0)
    assert (worst.points, worst.error) == (0, 0)


def test_more_deals_give_a_smaller_error():
    view = endgame("4S 9S QS AS", "3H 5H 7H KH", "3D 5D 2D", "6C 6H RJ").view(0)
    rough, fine = (analyse(view, random.Random(1), deals=deals) for deals in (16, 400))
    assert 0 < max(e.error for e in fine) < max(e.error for e in rough) / 2


def test_of_alike_moves_the_one_that_keeps_a_flush_is_listed():
    game = after(second_hand("4H 5H 6H 7H 8H 4C", "", "BJ", "RJ"), "give RJ")
    listed = {estimate.move.cards for estimate in analyse(game.view(0), random.Random(1), deals=2)}
    assert parse_cards("4C") in listed or parse_cards("4S") in listed
    assert parse_cards("4H") not in listed


def test_only_the_seat_to_move_is_analysed():
    with pytest.raises(ValueError, match="not to move"):
        analyse(endgame("4S", "5S", "6S", "7S").view(1), random.Random(1))


@pytest.mark.slow
@pytest.mark.parametrize(("seats", "boards"), [(4, 20), (3, 20)])
def test_the_levels_are_in_order_on_the_same_deals(seats, boards):
    def points(level):
        match = Match(level, "greedy", Rules(seats=seats), whole_games=False)
        return interval([play_board(match, f"order {n}").points for n in range(boards)])[0]

    assert points("easy") + 0.3 < points("medium") < points("expert")


def test_the_weights_stay_under_two_megabytes():
    assert WEIGHTS.stat().st_size < 2_000_000
