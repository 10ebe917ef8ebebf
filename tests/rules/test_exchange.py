from dataclasses import replace

import pytest

from games.rules import CLASSIC, STANDARD, Phase, Reason, parse_cards

from .tables import after, move, refusal, second_hand

LOW = "3S 3H 3D 3C 4S 4H 4D 4C 5S 5H 5D 5C 9S"
HIGH = "JS JH QS QH QD QC KS KH KD KC AS AH AD AC"


def exchange(rules=STANDARD):
    """Seat 3 gives to seat 0."""
    return second_hand("3S 10S JS", "BJ RJ", "2S 2C", "2H 2D AS", rules=rules)


def test_the_last_gives_the_first_gives_back_and_the_last_leads_anything():
    game = exchange()
    assert (game.phase, game.turn) == (Phase.EXCHANGE, 3)
    game = after(game, "give 2H", "give 10S")
    assert (game.phase, game.turn) == (Phase.PLAY, 3)
    assert set(parse_cards("2H 10S")) & set(game.view(0).cards) == set(parse_cards("2H"))
    assert after(game, "10S").turn == 0


@pytest.mark.parametrize("gift", ["give AS", "give 2H 2D", "give"])
def test_the_last_gives_exactly_one_of_their_highest_cards(gift):
    refused = refusal(exchange(), gift)
    assert (refused.reason, refused.cards) == (Reason.BAD_GIFT, parse_cards("2H 2D"))


def test_the_first_gives_back_a_card_from_three_to_ten():
    game = after(exchange(), "give 2D")
    assert refusal(game, "give JS").reason is Reason.BAD_GIFT
    assert game.view(0).timeout_move() == move(0, "give 3S")


def test_a_first_player_with_no_such_card_gives_back_their_lowest_rank():
    game = after(second_hand(HIGH, "", "BJ", "RJ"), "give RJ")
    assert game.view(0).legal_moves() == [move(0, "give JS"), move(0, "give JH")]


def test_the_card_just_received_may_go_straight_back():
    game = after(second_hand("", "", "", LOW), "give 9S", "give 9S")
    assert game.view(3).cards == parse_cards(LOW)


def test_partners_exchange_like_anyone():
    game = second_hand("", "BJ", "RJ", "", rules=replace(STANDARD, teams=True), places=(0, 1, 3, 2))
    assert game.view(2).legal_moves() == [move(2, "give RJ")]


def test_there_is_no_play_in_the_exchange_and_no_gift_in_play():
    assert refusal(exchange(), "AS").reason is Reason.WRONG_PHASE
    assert refusal(exchange(), "pass").reason is Reason.WRONG_PHASE
    playing = after(exchange(), "give 2H", "give 3S")
    assert refusal(playing, "give 2D").reason is Reason.WRONG_PHASE


def test_both_jokers_are_shown_cancel_the_exchange_and_the_first_leads():
    view = second_hand("", "", "", "BJ RJ", rules=CLASSIC).view(None)
    assert (view.phase, view.turn) == (Phase.PLAY, 0)
    assert view.exchange.jokers == tuple((3, card) for card in parse_cards("BJ RJ"))


def test_one_joker_each_cancels_it_only_under_split_jokers():
    view = second_hand("BJ", "", "", "RJ").view(None)
    assert (view.phase, view.exchange.jokers) == (Phase.EXCHANGE, ())
    split = replace(STANDARD, split_jokers=True)
    view = second_hand("BJ", "", "", "RJ", rules=split).view(None)
    assert (view.phase, view.turn) == (Phase.PLAY, 0)
    assert second_hand("BJ RJ", "", "", "", rules=split).phase is Phase.EXCHANGE


@pytest.mark.parametrize("viewer", [0, 1, 2, 3, None])
@pytest.mark.parametrize("is_open", [True, False])
def test_a_closed_exchange_is_seen_only_by_the_two_who_make_it(is_open, viewer):
    game = after(exchange(replace(STANDARD, open_exchange=is_open)), "give 2H", "give 3S")
    view, sees = game.view(viewer), is_open or viewer in (0, 3)
    assert view.exchange.gifts == (parse_cards("2H 3S") if sees else (None, None))
    assert [bool(gift.cards) for gift in view.moves] == [sees, sees]
