import random
from dataclasses import replace
from itertools import product

import pytest

from games.rules import CLASSIC, DECK, STANDARD, Action, Move, Reason, Refusal
from games.table.refusals import explain
from tests.rules.strategies import random_game
from tests.rules.tables import after, endgame, refusal, second_hand
from tests.table.cards import cards_in


def answering(pile, answer, rules=STANDARD):
    state = after(endgame(f"{pile} QC", f"{answer} JC", "KC", "AC", rules=rules), pile)
    return explain(refusal(state, answer))


@pytest.mark.parametrize(
    ("pile", "answer", "words"),
    [
        ("3S 4H 5S 6S 7S", "5H 6D 7H 8H 9H", "Only 4-5-6-7-8 beats this"),
        ("AS 2H 3S 4S 5S", "5H 6D 7H 8H 9H", "Only 2-3-4-5-6 beats this"),
        ("10S JH QS KS AS", "5H 6D 7H 8H 9H", "ends on the ace"),
        ("9S", "9H", "Equal"),
        ("9S", "8H", "Too low"),
        ("4S", "9S 9H", "single"),
        ("4S 4H", "9S", "pair"),
        ("4S 4H 4D", "9S", "triple"),
        ("4S 4H 4D 4C", "9S", "bomb"),
        ("3S 4S 5S 6S 7S", "9S 9H 9D 9C", "flush"),
        ("4S", "BJ RJ", "joker"),
        ("4S", "5S 6S", "one rank"),
        ("4S", "5S 5H 6S 7S 8S", "only once"),
        ("4S", "JH QS KS AS 2S", "past the ace"),
        ("4S", "5H 6S 7S 8S 10S", "gap"),
        ("4S", "", "Select"),
    ],
)
def test_a_refused_play_is_told_what_is_wrong_with_it(pile, answer, words):
    assert words in answering(pile, answer)


def test_without_stepped_straights_the_length_is_asked_for():
    assert "of 5 cards" in answering("3S 4H 5S 6S 7S", "5H 6D 7H 8H 9H 10H", CLASSIC)


def test_a_bad_gift_is_told_what_may_be_given():
    low = after(second_hand("4S KS", "BJ", "", "RJ"), "give RJ")
    assert "3 to 10" in explain(refusal(low, "give KS"))
    high = "JS JH QS QH QD QC KS KH KD KC AS AH AD AC"
    only_high = after(second_hand(high, "BJ", "", "RJ"), "give RJ")
    assert {card.code for card in cards_in(explain(refusal(only_high, "give KS")))} == {"JS", "JH"}


def test_every_reason_that_a_table_can_give_has_an_explanation_that_names_no_hidden_card():
    rng = random.Random(1)
    met = set()
    for state, _ in random_game(replace(STANDARD, target=4), seed=1):
        for seat, action, size in product(range(4), Action, (1, 1, 1, 2, 5)):
            held = sorted(state.hand.held[seat])
            cards = tuple(rng.sample(held if size <= len(held) else DECK, size))
            outcome = state.apply(Move(seat, action, cards))
            if isinstance(outcome, Refusal):
                met.add(outcome.reason)
                assert explain(outcome).endswith(".")
                assert cards_in(explain(outcome)) <= {*held, *cards}
    assert met == set(Reason) - {Reason.BAD_RECORD, Reason.BAD_DEAL, Reason.UNVERIFIED_DEAL}
