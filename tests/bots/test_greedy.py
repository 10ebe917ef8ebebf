import random

import pytest

from games.bots import choose
from games.rules import CLASSIC, STANDARD, parse_cards
from tests.rules.tables import after, endgame, second_hand


def greedy(game):
    return set(choose("greedy", game.view(game.turn), random.Random(0)).cards)


@pytest.mark.parametrize(
    ("held", "lead"),
    [
        pytest.param("4S 9S 9H 9D", "4S", id="its weakest card"),
        pytest.param("4S 4H 4D 4C 9S", "4S 4H 4D 4C", id="the most cards, even a bomb"),
        pytest.param("3S 3H 4S 5H 6S 2S AS", "AS 2S 3S 4S 5H 6S", id="aces and twos are strong"),
        pytest.param("4H 4C 5S 5D 6S 7S 8S", "4H 5S 6S 7S 8S", id="ties by suit order"),
    ],
)
def test_greedy_leads(held, lead):
    assert greedy(endgame(held, "KS", "KH", "KD")) == set(parse_cards(lead))


@pytest.mark.parametrize(
    ("pile", "held", "answer", "rules"),
    [
        pytest.param("8C", "4S 9H 9D KS", "9H", STANDARD, id="the weakest, breaking a pair"),
        pytest.param("8C", "3S 3H 3D 3C RJ", "RJ", STANDARD, id="ordinary before a bomb"),
        pytest.param("RJ", "KS KH KD KC 3S 4S 5S 6S 7S", "KS KH KD KC", STANDARD, id="bomb first"),
        pytest.param("RJ", "3S 4S 5S 6S 7S 8S", "3S 4S 5S 6S 7S", STANDARD, id="lowest flush"),
        pytest.param(
            "3H 4H 5H 6H 7H", "3S 4S 5S 6S 7S 8S", "4S 5S 6S 7S 8S", STANDARD, id="the shorter"
        ),
        pytest.param(
            "3H 4H 5H 6H 7H", "6S 7S 8S 9S 10S JS", "6S 7S 8S 9S 10S", CLASSIC, id="by top card"
        ),
        pytest.param("RJ", "4S BJ", "", STANDARD, id="a pass when it cannot play"),
    ],
)
def test_greedy_follows(pile, held, answer, rules):
    game = after(endgame(f"{pile} 2C", held, "2H", "2D", rules=rules), pile)
    assert greedy(game) == set(parse_cards(answer))


def test_greedy_gives_the_weakest_card_allowed():
    game = second_hand("3H 3D", "3S BJ RJ", "2S 2C", "2H 2D")
    assert greedy(game) == set(parse_cards("2H"))
    assert greedy(after(game, "give 2H")) == set(parse_cards("3H"))
