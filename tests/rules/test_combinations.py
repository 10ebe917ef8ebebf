import pickle
from dataclasses import replace
from itertools import pairwise

import pytest

from games.rules import CLASSIC, DECK, STANDARD, Card, Kind, classify, parse_cards

THIRTEEN = "3S 4H 5S 6S 7S 8S 9S 10S JS QS KS AS 2S"


def form(text, rules=STANDARD):
    return classify(parse_cards(text), rules)


def beats(play, pile, rules=STANDARD):
    return form(play, rules).beats(form(pile, rules), rules)


@pytest.mark.parametrize("text", ["10H", "10h", "TH", "th", " 10 H ", "10♥", "10♥\ufe0f"])
def test_a_card_code_forgives_case_spaces_t_and_symbols(text):
    assert Card.parse(text).code == "10H"


@pytest.mark.parametrize("text", ["", "1H", "11S", "H10", "3", "JJ", "3S 4S"])
def test_anything_else_is_no_card(text):
    with pytest.raises(ValueError, match="not a card"):
        Card.parse(text)


def test_there_are_54_cards_and_each_survives_pickling():
    assert len({card.code for card in DECK}) == 54
    assert all(pickle.loads(pickle.dumps(card)) is card for card in DECK)


def test_singles_rise_from_three_to_the_red_joker():
    for low, high in pairwise(parse_cards("3C 4S 5S 6S 7S 8S 9S 10S JS QS KS AS 2S BJ RJ")):
        assert beats(high.code, low.code)
        assert not beats(low.code, high.code)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("RJ", Kind.SINGLE),
        ("9S 9H", Kind.PAIR),
        ("2S 2H 2D", Kind.TRIPLE),
        ("5S 5H 5D 5C", Kind.BOMB),
        ("AS 2H 3S 4S 5S", Kind.STRAIGHT),
        ("2H 3S 4S 5S 6S", Kind.STRAIGHT),
        ("10H JS QS KS AS", Kind.STRAIGHT),
        (THIRTEEN, Kind.STRAIGHT),
        ("AS 2S 3S 4S 5S", Kind.FLUSH),
    ],
)
def test_what_cards_form(text, kind):
    assert form(text).kind is kind


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("", id="no cards"),
        pytest.param("BJ RJ", id="jokers are no pair"),
        pytest.param("2S BJ", id="a joker is not wild"),
        pytest.param("JS QH KD AC BJ", id="a joker ends no straight"),
        pytest.param("4S 4S", id="one card twice"),
        pytest.param("4S 5H 6D 7C", id="four in a row"),
        pytest.param("4S 4H 4D 5C 5H", id="a full house"),
        pytest.param("4S 5H 6D 7C 9S", id="a gap"),
        pytest.param("4S 6S 8S 10S QS", id="one suit alone"),
        pytest.param("JS QH KD AC 2S", id="nothing wraps"),
        pytest.param(THIRTEEN + " AH", id="no rank twice"),
    ],
)
def test_what_forms_nothing(text):
    assert form(text) is None


@pytest.mark.parametrize("rules", [STANDARD, CLASSIC])
@pytest.mark.parametrize(
    ("high", "low"),
    [
        ("2S 2H", "AS AH"),
        ("4S 4H 4D", "3S 3H 3D"),
        ("2S 3H 4S 5S 6S", "AS 2H 3S 4H 5H"),
        ("10S JH QS KS AS", "9S 10H JS QH KH"),
        ("3S 3H 3D 3C", "RJ"),
        ("3S 3H 3D 3C", "2S 2H 2D"),
        ("3S 3H 3D 3C", "10S JH QS KS AS"),
        ("4S 4H 4D 4C", "3S 3H 3D 3C"),
    ],
)
def test_the_higher_of_a_kind_or_a_bomb_wins(high, low, rules):
    assert beats(high, low, rules)
    assert not beats(low, high, rules)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        pytest.param("9S", "9C", id="suits have no order"),
        pytest.param("9S 9H", "9D 9C", id="equal pairs"),
        pytest.param("3S 4H 5S 6S 7S", "3H 4S 5H 6H 7H", id="equal straights"),
        pytest.param("5S 6S 7S 8S 9S", "3H 4H 5H 6H 7H 8H 9H", id="flushes with one top"),
        pytest.param("KS KH", "3S", id="different kinds"),
        pytest.param("3S 4H 5S 6S 7S", "3H 4S 5H 6H 7H 8H", id="different lengths"),
    ],
)
def test_neither_beats_the_other(one, other):
    assert not beats(one, other)
    assert not beats(other, one)


def test_stepped_straights_fall_only_to_the_next_step():
    pile, unstepped = "3S 4H 5S 6S 7S", replace(STANDARD, stepped_straights=False)
    assert beats("4S 5H 6H 7H 8H", pile)
    assert not beats("5H 6H 7H 8H 9S", pile)
    assert beats("5H 6H 7H 8H 9S", pile, unstepped)
    assert not beats("5H 6H 7H 8H 9S 10S", pile, unstepped)


def test_thirteen_cards_count_as_ace_high():
    assert form(THIRTEEN).height == form("10H JS QS KS AS").height


@pytest.mark.parametrize("pile", ["RJ", "2S 2H", "10S JH QS KS AS", "2S 2H 2D 2C"])
def test_the_lowest_flush_beats_every_other_kind(pile):
    assert beats("AD 2D 3D 4D 5D", pile)
    assert not beats(pile, "AD 2D 3D 4D 5D")


def test_flushes_compare_by_top_card_whatever_their_lengths():
    assert beats("9H 10H JH QH KH", "3S 4S 5S 6S 7S 8S 9S")
    assert not beats("3S 4S 5S 6S 7S 8S 9S", "9H 10H JH QH KH")


def test_without_flushes_one_suit_makes_an_ordinary_straight():
    rules = replace(STANDARD, flushes=False)
    assert form("3S 4S 5S 6S 7S", rules).kind is Kind.STRAIGHT
    assert not beats("3S 4S 5S 6S 7S", "8H", rules)
