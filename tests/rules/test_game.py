import hashlib
import hmac
from collections import Counter
from dataclasses import replace

import pytest

from games.rules import CLASSIC, DECK, STANDARD, DealProof, GameState, Phase, Reason, deal_cards
from games.rules.scoring import score_hand

from .tables import after, deal_with, endgame, refusal

IN_ORDER = (0, 1, 2, 3)


def test_classic_differs_from_standard_in_three_switches():
    assert replace(CLASSIC, stepped_straights=True, flushes=True, open_exchange=True) == STANDARD


@pytest.mark.parametrize(
    ("before", "target", "then", "winners"),
    [
        pytest.param((17, 0, 0, 0), 21, 21, (), id="nobody has reached it"),
        pytest.param((18, 18, 0, 0), 21, 21, (0,), id="one side reaches it"),
        pytest.param((20, 19, 0, 0), 21, 31, (), id="two raise it whoever is ahead"),
        pytest.param((30, 29, 0, 0), 31, 41, (), id="to 41"),
        pytest.param((40, 39, 0, 0), 41, 51, (), id="to 51"),
        pytest.param((48, 50, 0, 0), 51, 51, (1,), id="at 51 the highest wins"),
        pytest.param((49, 50, 0, 0), 51, 51, (), id="a tie at 51 plays on"),
        pytest.param((50, 49, 50, 0), 51, 51, (0,), id="a tie below the top is no matter"),
    ],
)
def test_the_ladder(before, target, then, winners):
    result = score_hand(IN_ORDER, before, target, STANDARD, 1)
    assert (result.target, result.raised, result.winners) == (then, then > target, winners)


def test_a_short_target_also_rises_three_times_at_most():
    rules = replace(STANDARD, target=7)
    then = [score_hand(IN_ORDER, (t, t, 0, 0), t, rules, 1).target for t in (7, 17, 27, 37)]
    assert then == [17, 27, 37, 37]


def test_partners_add_their_points_and_win_together():
    teams = replace(STANDARD, teams=True)
    assert score_hand(IN_ORDER, (9, 5, 8, 5), 21, teams, 1).winners == (0, 2)
    assert score_hand(IN_ORDER, (9, 10, 8, 9), 21, teams, 1).target == 31


def test_nothing_follows_a_win():
    game = endgame("4S", "5S", "6S", "7S", rules=replace(STANDARD, target=3))
    game = after(game, "4S", "5S", "6S")
    assert (game.phase, game.winners) == (Phase.OVER, (0,))
    assert refusal(game, "7S", seat=3).reason is Reason.GAME_OVER
    assert game.deal(deal_cards(b"", 2)).reason is Reason.GAME_OVER


def test_a_deal_is_all_54_cards_as_14_14_13_13_in_any_seat_order():
    a, b, c, d = deal_with("", "", "", "")
    game = GameState(STANDARD)
    assert game.deal([c, a, d, b]).phase is Phase.PLAY
    for deal in ([a, b, c], [a, b, c, c], [a + c[:1], b, c[1:], d], [a, b, c, d, []]):
        assert game.deal(deal).reason is Reason.BAD_DEAL


def test_there_is_no_deal_during_a_hand():
    deal = deal_cards(b"", 1)
    assert GameState(STANDARD).deal(deal).deal(deal).reason is Reason.BAD_DEAL


def test_the_fourteens_rotate():
    longer = [
        {seat for seat, cards in enumerate(deal_cards(b"", number)) if len(cards) == 14}
        for number in range(1, 6)
    ]
    assert longer == [{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 1}]


def test_every_card_is_as_likely_at_every_seat():
    seen = Counter(
        (seat, card)
        for number in range(1, 801)
        for seat, cards in enumerate(deal_cards(b"uniform", number))
        for card in cards
    )
    chi_squared = sum((seen[seat, card] - 200) ** 2 / 200 for seat in range(4) for card in DECK)
    # 159 degrees of freedom: a fair deal exceeds this once in a thousand keys.
    assert chi_squared < 220


def test_deals_follow_the_documented_procedure():
    key = hashlib.sha256(b"secret\none\ntwo").digest()
    order = sorted(DECK, key=lambda card: hmac.digest(key, f"2:{card.code}".encode(), "sha256"))
    deal = DealProof(secret="secret", seeds=("one", "two")).deal(2)
    assert all(card in deal[(1 + place) % 4] for place, card in enumerate(order))
