"""Two and three players, and games of a fixed number of hands."""

import hashlib
import hmac
from dataclasses import replace

import pytest

from games.rules import DECK, STANDARD, Card, DealProof, GameState, Phase, Reason, deal_cards
from games.rules.ruleset import ImpossibleRulesError
from games.rules.scoring import score_hand

from .tables import after, deal_with, endgame, move, refusal, second_hand

TWO = replace(STANDARD, seats=2)
THREE = replace(STANDARD, seats=3)
SPADES = " ".join(card.code for card in DECK if card.suit == "S")


@pytest.mark.parametrize(
    "switches",
    [{"seats": 1}, {"seats": 5}, {"seats": 3, "teams": True}, {"hands": -1}, {"target": 0}],
)
def test_rules_that_nobody_could_play_cannot_be_made(switches):
    with pytest.raises(ImpossibleRulesError):
        replace(STANDARD, **switches)


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("hand", [1, 2, 3])
def test_the_proof_deals_one_at_a_time_and_stops_at_18_each(seats, hand):
    key = hashlib.sha256(b"secret").digest()
    order = sorted(DECK, key=lambda card: hmac.digest(key, f"{hand}:{card!r}".encode(), "sha256"))
    deal = DealProof(secret="secret").deal(hand, seats)
    assert [len(cards) for cards in deal] == [18] * seats
    assert all(order[place] in deal[(hand - 1 + place) % seats] for place in range(18 * seats))


def test_a_deal_is_18_different_cards_for_each_seat():
    a, b, c = deal_cards(b"", 1, 3)
    assert GameState(TWO).deal([c, a]).phase is Phase.PLAY
    for deal in ([a], [a, b, c], [a, a], [a[1:], b[1:]], [a + c[:1], b], [a + b[:1], b[1:]]):
        assert GameState(TWO).deal(deal).reason is Reason.BAD_DEAL
    for deal in ([a, b], [a, b, b], [a + c[:1], b, c[1:]], deal_cards(b"", 1)):
        assert GameState(THREE).deal(deal).reason is Reason.BAD_DEAL


@pytest.mark.parametrize(
    ("held", "aside", "opens"),
    [
        pytest.param(("4S", "3S 3H"), "", "3S", id="the 3 of spades"),
        pytest.param(("6S", "5S 3H"), "3S 4S", "5S", id="the lowest spade"),
        pytest.param(("2S", "AS 3H"), SPADES.removesuffix(" AS 2S"), "AS", id="the 2 is high"),
        pytest.param(("5H", "4H 3D"), f"{SPADES} 3H", "4H", id="no spade"),
    ],
)
def test_the_lowest_spade_dealt_opens_and_only_its_holder_is_told(held, aside, opens):
    game, card = GameState(TWO).deal(deal_with(*held, aside=aside)), Card.parse(opens)
    other = held[1].split()[1]
    assert game.turn == 1
    assert [game.view(seat).opening_card for seat in (0, 1, None)] == [None, card, None]
    assert all(card in legal.cards for legal in game.view(1).legal_moves())
    assert game.view(1).timeout_move() == move(1, opens)
    refused = refusal(game, other)
    assert (refused.reason, refused.needed) == (Reason.NEEDS_THREE_OF_SPADES, card)
    assert refusal(game, held[0], seat=0).needed is None
    assert after(game, opens, "pass").view(1).opening_card is None


def test_without_the_forced_opening_its_holder_leads_anything():
    deal = deal_with("6S", "5S 3H", aside="3S 4S")
    game = GameState(replace(TWO, forced_opening=False)).deal(deal)
    assert (game.turn, game.view(1).opening_card) == (1, None)
    assert after(game, "3H").turn == 0


def test_with_two_one_pass_ends_the_round_and_the_first_out_ends_the_hand():
    game = after(endgame("4S 5S", "6S 7S"), "4S", "pass")
    assert (game.turn, game.view(0).pile) == (0, None)
    game = after(game, "5S")
    assert (game.phase, game.scores) == (Phase.BETWEEN, (1, 0))


def test_with_three_the_next_seat_leads_after_one_who_is_out_and_places_score_2_1_0():
    game = after(endgame("4S 5S", "KS", "6S", turn=1), "KS", "pass", "pass")
    assert (game.turn, game.view(0).pile) == (2, None)
    assert after(game, "6S").scores == (0, 2, 1)


def test_with_three_the_middle_place_sits_out_a_closed_exchange():
    rules = replace(STANDARD, open_exchange=False)
    game = after(second_hand("", "RJ", "BJ 4S", rules=rules, places=(2, 0, 1)), "give RJ")
    assert game.view(None).counts == (18, 17, 19)
    game = after(game, "give 4S")
    assert (game.turn, game.view(0).exchange.gifts) == (1, (None, None))


@pytest.mark.parametrize(
    ("held", "split_jokers", "phase", "turn"),
    [
        (("", "BJ RJ"), False, Phase.PLAY, 0),
        (("BJ", "RJ"), True, Phase.PLAY, 0),
        pytest.param(("", "RJ"), True, Phase.EXCHANGE, 1, id="one is set aside"),
        pytest.param(("", ""), True, Phase.EXCHANGE, 1, id="both are set aside"),
    ],
)
def test_jokers_that_are_set_aside_cancel_no_exchange(held, split_jokers, phase, turn):
    game = second_hand(*held, rules=replace(STANDARD, split_jokers=split_jokers))
    assert (game.phase, game.turn) == (phase, turn)
    assert bool(game.view(None).exchange.jokers) == (phase is Phase.PLAY)


@pytest.mark.parametrize(
    ("switches", "before", "winners", "draw"),
    [
        ({"seats": 2}, (1, 1), (0,), False),
        ({"seats": 2}, (0, 1), (0, 1), True),
        ({"seats": 3}, (0, 1, 2), (0, 1, 2), True),
        ({"seats": 3}, (3, 0, 1), (0,), False),
        ({}, (1, 0, 3, 2), (0, 2), True),
        ({"teams": True}, (1, 0, 3, 2), (0, 2), False),
        ({"teams": True}, (1, 2, 1, 2), (0, 1, 2, 3), True),
    ],
)
def test_the_last_hand_is_won_by_every_side_level_at_the_top(switches, before, winners, draw):
    rules = replace(STANDARD, hands=3, **switches)
    result = score_hand(tuple(range(rules.seats)), before, 21, rules, 3)
    assert (result.winners, rules.is_draw(result.winners)) == (winners, draw)


@pytest.mark.parametrize("before", [(30, 0, 0), (30, 30, 0)])
def test_with_a_fixed_length_the_target_neither_wins_nor_rises(before):
    result = score_hand((0, 1, 2), before, 21, replace(THREE, hands=30), 29)
    assert (result.target, result.raised, result.winners) == (21, False, ())


def test_nothing_follows_the_last_hand():
    game = after(endgame("4S", "5S", rules=replace(STANDARD, hands=1)), "4S")
    assert (game.phase, game.winners) == (Phase.OVER, (0,))
    assert refusal(game, "5S", seat=1).reason is Reason.GAME_OVER
    assert game.deal(deal_cards(b"", 2, 2)).reason is Reason.GAME_OVER
