import random
from dataclasses import replace
from functools import cache

import pytest

from games.bots import choose
from games.bots.analysis import candidates
from games.bots.learned import endgames, shapes
from games.rules import CLASSIC, DECK, STANDARD, Rules
from tests.rules.tables import after, endgame


def solved(game):
    view = game.view(game.turn)
    return endgames.solve(view, shapes.of_moves(candidates(view), view.rules))


@cache
def first_out(game):
    """Of the last two, with the best play, by trying every move through the rules themselves."""
    if game.turn is None:
        return game.hand.places[-2]
    for move in game.view(game.turn).legal_moves():
        following = game.apply(move)
        winner = first_out(following._replace(hand=following.hand._replace(moves=())))
        if winner == game.turn:
            break
    return winner


def last_two(seed):
    """A third seat has just gone out on a single, which may have been passed once."""
    rng = random.Random(seed)
    cards = [card.code for card in rng.sample(DECK[: rng.choice([24, 54])], 12)]
    held = cards[0], " ".join(cards[1:7]), " ".join(cards[7:])
    game = after(endgame(*held, rules=replace(rng.choice([STANDARD, CLASSIC]), seats=3)), cards[0])
    return after(game, *["pass"] * rng.randrange(3))


def test_a_solution_agrees_with_trying_every_move_through_the_rules():
    answers = []
    for seed in range(60):
        game = last_two(seed)
        moves = candidates(game.view(game.turn))
        assert solved(game) == [first_out(game.apply(move)) == game.turn for move in moves], seed
        answers += solved(game)
    assert 0.2 < sum(answers) / len(answers) < 0.8


def test_expert_wins_every_won_ending_whatever_the_other_does():
    won = [game for game in map(last_two, range(60)) if any(solved(game))]
    assert len(won) > 15
    for game in won:
        seat, rng = game.turn, random.Random(0)
        while game.turn is not None:
            level = "expert" if game.turn == seat else "medium"
            game = game.apply(choose(level, game.view(game.turn), rng))  # noqa: PLW2901
        assert game.hand.places[1] == seat


@pytest.mark.parametrize(
    "game",
    [
        pytest.param(endgame("4S RJ", "9H", "5D", ""), id="three are left"),
        pytest.param(endgame("4H 5H 6H 7H 8H 3S", "9H", "", ""), id="a flush needs suits"),
    ],
)
def test_what_is_not_known_is_not_solved(game):
    assert solved(game) is None


def test_cards_that_are_set_aside_leave_the_other_hand_unknown():
    game = endgame("4S RJ", "9H", rules=Rules(seats=2))
    assert solved(game._replace(hand=game.hand._replace(moves=game.hand.moves[18:]))) is None


def test_a_long_search_is_given_up(monkeypatch):
    game = endgame("3S 4S 6S 7H 9S JS", "3H 5H 8D 10H QH KH", "", "")
    assert solved(game) is not None
    monkeypatch.setattr(endgames, "MOST_POSITIONS", 20)
    assert solved(game) is None
