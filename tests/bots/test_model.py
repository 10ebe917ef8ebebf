"""The roll-out model is held to the rules."""

import random
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.bots.learned import features, sampling, shapes
from games.bots.learned.packing import PACK, counts, holds, pack
from games.rules import (
    DECK,
    STANDARD,
    Action,
    GameState,
    Kind,
    Phase,
    Rules,
    deal_cards,
    legal_plays,
)
from games.rules.dealing import hand_sizes
from tests.rules.strategies import any_table, examples, game_states
from tests.rules.tables import after, deal_with, endgame, second_hand


def real_table(game):
    """The model of a position, with the hidden cards where they really are."""
    seats = {card: seat for seat, held in enumerate(game.hand.held) for card in held}
    return sampling.tables_for(
        [game.view(game.turn)], np.array([[seats.get(c, sampling.GONE) for c in DECK]])
    )


def flush_suits(cards):
    return {p.cards[0].suit for p in legal_plays(cards, None, STANDARD) if p.kind is Kind.FLUSH}


def suited_deal(rng, seats):
    """Shuffled so little that flushes are common."""
    deck = sorted(DECK, key=lambda card: "SHDC".find(card.suit or "S") + rng.gauss(0, 1.2))
    return [[deck.pop() for _ in range(size)] for size in hand_sizes(seats)]


@pytest.mark.slow
@examples(25)
@given(any_table(targets=(21,)), st.integers(0, 10**6))
def test_the_model_allows_the_same_moves_as_the_rules_and_they_lead_to_the_same_table(rules, seed):
    rng = random.Random(seed)
    game = GameState(replace(rules, hands=0))
    for _ in range(2):
        game = game.deal(suited_deal(rng, rules.seats))
        if game.phase is Phase.EXCHANGE:
            game = game.apply(game.view(game.turn).timeout_move())
        while game.turn is not None:
            view, model = game.view(game.turn), real_table(game)
            # Outside the model: two suits with flushes, and which card of its rank must open.
            if len(flush_suits(view.cards)) < 2 and not view.opening:
                legal = {shapes.of_move(move, rules) for move in view.legal_moves()}
                assert set(np.flatnonzero(model.legal()[0])) == legal
            move = rng.choice(view.legal_moves())
            game = game.apply(move)
            model.step(np.array([shapes.of_move(move, rules)]))
            if game.turn is None:
                assert tuple(model.points[0, : rules.seats]) == game.results[-1].points
                continue
            real = real_table(game)
            # What a closed exchange shows depends on who is to move.
            private = {"known"} if rules.open_exchange else {"known", "ceiling"}
            for name in {field.name for field in fields(real)} - {"suited"} - private:
                assert (getattr(model, name) == getattr(real, name)).all(), name


def test_the_model_spends_a_flush_last_and_loses_it_only_then():
    model = real_table(endgame("4H 5H 6H 7H 8H 6S", "3S", "3H", "3D"))
    six = shapes.of_play(legal_plays([DECK[12]], None, STANDARD)[0])
    for flushes_left in (1, 0):
        for move in (six, shapes.PASS, shapes.PASS, shapes.PASS):
            model.step(np.array([move]))
        assert model.legal()[0, shapes.FLUSHES].sum() == flushes_left


@examples(60)
@given(game_states(any_table()))
def test_sampled_deals_agree_with_the_view_and_the_policy_sees_none_of_them(game):
    if game.turn is None:
        return
    view, real = game.view(game.turn), real_table(game)
    tables = sampling.sample(view, 5, np.random.default_rng(1))
    assert (tables.sizes() == real.sizes()).all()
    assert (tables.held[:, view.seat] == pack(view.cards)).all()
    assert holds(PACK - real.played.sum(), tables.held.sum(axis=1)).all()
    assert (features.situation(tables).dense() == features.situation(real).dense()).all()
    moves = np.full(5, shapes.of_move(view.legal_moves()[0], view.rules))
    seen = features.choices(tables, np.arange(5), moves).dense()
    assert (seen == seen[0]).all()


def test_sampled_deals_follow_the_exchange():
    game = second_hand("5S", "", "", "KS 3S 3H 3D 3C 4S 4H 4D 4C 6S 6H 6D 6C")
    game = after(game, "give KS", "give 5S", "3S")
    held = sampling.sample(game.view(1)._replace(turn=1), 50, np.random.default_rng(1)).held
    king, five = (pack([card]) for card in game.hand.exchange.gifts)
    assert (held[:, 0] & 7 * king).all()
    assert (held[:, 3] & 7 * five).all()
    assert (held[:, 3] < 16 * king).all()


def test_a_pass_makes_an_answer_less_likely():
    game = after(GameState(STANDARD).deal(deal_with("3S 3H", "", "", "")), "3S 3H", "pass")
    assert game.hand.moves[-1].action is Action.PASS
    tables = sampling.sample(game.view(2), 2000, np.random.default_rng(1))
    low_pairs = (((tables.held[:, :, None] >> 4 * np.arange(1, 11)) & 7) == 2).any(axis=2)
    assert (~low_pairs[:, 1]).sum() > 1.25 * (~low_pairs[:, 3]).sum() > 0


def test_a_seat_that_opens_with_a_single_seldom_holds_its_like():
    game = after(GameState(STANDARD).deal(deal_with("3S 3H 3D 3C", "", "", "")), "3S")
    threes = sampling.sample(game.view(1), 400, np.random.default_rng(1)).held & 7
    assert threes[:, 0].mean() < threes[:, 2].mean() / 2


def test_with_two_seats_any_unseen_card_may_be_among_those_set_aside():
    game = GameState(Rules(seats=2)).deal(deal_cards(b"two", 1, seats=2))
    view = game.view(game.turn)
    theirs = sampling.sample(view, 200, np.random.default_rng(1)).held[:, 1 - game.turn]
    assert (counts(theirs).sum(axis=0) == 18).all()
    assert counts(theirs).mean(axis=1) == pytest.approx(
        counts(np.array([PACK - pack(view.cards)]))[:, 0] / 2, abs=0.25
    )
