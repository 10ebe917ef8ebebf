import random
import weakref
from dataclasses import replace

import pytest

from games.bots import choose
from games.bots.appraisal import Appraisal
from games.bots.odds import Odds, Shape
from games.bots.splitting import Splitter
from games.rules import CLASSIC, STANDARD, GameState, Kind, Rank, deal_cards, parse_cards
from tests.rules.tables import after, endgame, second_hand

TEAMS = replace(STANDARD, teams=True)
LONG_1 = "3H 5H 7H 9H JH KH 2H"
LONG_2 = "3D 5D 7D 9D JD KD 2D"
LONG_3 = "3C 5C 7C 9C JC KC 2C"


def medium(game):
    """The cards that it plays or gives; none for a pass."""
    move = choose("medium", game.view(game.turn), random.Random(0))
    return " ".join(card.code for card in move.cards)


@pytest.mark.parametrize(
    ("held", "rules", "sizes"),
    [
        ("3S 4H 5S 6S 7S 7H 7D 8S", STANDARD, [2, 6]),
        ("3S 4H 5S 5H 6S 6H 7S 7H 8S 9H", STANDARD, [5, 5]),
        ("AS 2H 3S 4S 5S RJ", CLASSIC, [1, 5]),
        ("3S 4S 5S 6S 7S 7H 7D", STANDARD, [2, 5]),
    ],
)
def test_cards_are_split_into_the_fewest_plays(held, rules, sizes):
    split = Splitter(parse_cards(held), rules, worth=lambda _: -1).without()
    assert sorted(play.size for play in split.plays) == sizes


def test_a_card_is_a_control_once_all_higher_ones_have_been_seen():
    king = Shape(Kind.SINGLE, Rank.KING, 1)
    assert Odds(endgame("KS 4S", "QS", "KH", "6S").view(0)).stands(king) == 1
    assert Odds(endgame("KS 4S", "QS", "AH", "6S").view(0)).stands(king) == 0


def test_a_straight_is_safer_when_only_the_next_step_beats_it():
    def stands(rules):
        game = endgame("3S 4H 5S 6S 7S", "7H 8H 9S 10S JS", "KS", "", rules=rules)
        return Odds(game.view(0)).stands(Shape(Kind.STRAIGHT, 6, 5))

    assert stands(CLASSIC) < stands(STANDARD) == 1


def test_it_cashes_its_controls_and_goes_out():
    game = endgame("4S AS AH RJ", "5H 5D 9H", "6H 6D 2D", "7H 7D KC")
    for _ in range(2):
        game = after(game, medium(game), "pass", "pass", "pass")
    assert medium(game) == "4S"
    assert game.view(0).cards == parse_cards("4S")


def test_it_follows_with_a_loose_card_rather_than_break_a_straight():
    game = endgame("4S 5S 6H 7S 8S 10S QS", LONG_1, LONG_2, LONG_3, turn=3)
    assert medium(after(game, "3C")) == "10S"


def test_it_does_not_overtake_a_partner_as_it_would_an_opponent():
    def answer(rules):
        game = endgame("4S 6S 10S QS AS", LONG_1, LONG_2, LONG_3, rules=rules, turn=2)
        return medium(after(game, "9D", "pass"))

    assert answer(STANDARD)
    assert not answer(TEAMS)


@pytest.mark.parametrize(("held", "play"), [("10S", "10S"), ("4S RJ", "RJ")])
def test_it_overtakes_a_partner_to_go_out(held, play):
    game = endgame(held, LONG_1, LONG_2, LONG_3, rules=TEAMS, turn=2)
    assert medium(after(game, "9D", "pass")) == play


def test_it_overtakes_a_partner_to_shut_out_a_last_card():
    game = endgame("4S 6S AS", "10H", LONG_2, LONG_3, rules=TEAMS, turn=2)
    assert medium(after(game, "5D", "pass")) == "AS"


def test_it_leads_low_for_a_partners_last_card():
    assert medium(endgame("4S 4H 8S 8H QS", LONG_1, "10D", LONG_3, rules=TEAMS)) in ("4S", "4H")


@pytest.mark.parametrize("rules", [STANDARD, TEAMS])
def test_it_leads_no_single_to_an_opponents_last_card(rules):
    assert medium(endgame("4S 6S 8S QS QH", "10H", LONG_2, LONG_3, rules=rules)) == "QS QH"


def test_with_only_singles_against_a_last_card_it_leads_the_highest():
    assert medium(endgame("4S 6S QS", "10H", LONG_2, LONG_3)) == "QS"


def test_it_follows_high_in_front_of_a_last_card():
    assert medium(after(endgame("4S 6S 8S AS", "10H", LONG_2, LONG_3, turn=3), "3C")) == "AS"


def test_it_neither_spends_nor_breaks_a_bomb_early():
    game = endgame("4S 4H 4D 4C 3S 6S 8S 10S QS", LONG_1, LONG_2, LONG_3, turn=3)
    assert medium(after(game, "KC")) == ""
    assert not medium(after(game, "3C")).startswith("4")
    assert not medium(endgame("4S 4H 4D 4C 6S 8S 10S QS", LONG_1, LONG_2, LONG_3)).startswith("4")


def test_it_bombs_to_go_out():
    game = endgame("4S 4H 4D 4C 6S", LONG_1, LONG_2, LONG_3, turn=3)
    assert medium(after(game, "KC")) == "4S 4H 4D 4C"


def test_it_gives_back_a_loose_card_rather_than_its_lowest():
    game = second_hand("3S 4H 5S 6S 7S 9D JS JH KS KH AS AH 2S 2H", "", "BJ", "RJ")
    assert medium(after(game, "give RJ")) == "9D"


def test_of_several_highest_cards_it_keeps_the_one_in_a_flush():
    game = second_hand("BJ RJ", "", "", "10S JS QS KS AS AH 3H 3D 4H 4D 6H 6D 7C")
    assert medium(game) == "AH"


@pytest.mark.slow
@pytest.mark.parametrize("rules", [STANDARD, CLASSIC])
def test_it_scores_well_above_par_against_three_greedy(rules):
    rng, points = random.Random(0), []
    for number in range(50):
        for seat in range(4):
            game = GameState(rules).deal(deal_cards(f"par {number}".encode(), 1))
            while game.turn is not None:
                level = "medium" if game.turn == seat else "greedy"
                game = game.apply(choose(level, game.view(game.turn), rng))
            points.append(game.scores[seat])
    # Par is 1.50, and 200 hands measure the mean to about 0.15.
    assert sum(points) / len(points) > 1.8


def test_an_appraisal_is_freed_without_the_garbage_collector():
    game = endgame("3S 4S 8C", LONG_1, LONG_2, LONG_3)
    appraisal = Appraisal(game.view(0))
    appraisal.of_pass()
    left = weakref.ref(appraisal)
    del appraisal
    assert left() is None
