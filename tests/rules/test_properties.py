import json
import pickle
import random
from dataclasses import replace
from itertools import chain, combinations, islice, product

import pytest
from hypothesis import given

from games.rules import (
    DECK,
    STANDARD,
    Action,
    GameState,
    Kind,
    Move,
    Rank,
    Refusal,
    Replay,
    Rules,
    classify,
    deal_cards,
    legal_plays,
    read_records,
    replay,
    write_record,
)

from .strategies import (
    any_table,
    examples,
    game_states,
    random_game,
    rule_sets,
    seeds,
    shuffle_hidden,
    steps,
)

ORDER = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2", "BJ", "RJ"]
LINE = ["A", "2", *ORDER[:12]]


def describe(cards, rules):
    """Kind, height and length, worked out from card codes without the rules' own code."""
    ranks = [card.code if card.code in ORDER else card.code[:-1] for card in cards]
    size = len(ranks)
    if len(set(ranks)) == 1:
        return ("bomb" if size == 4 else "set", ORDER.index(ranks[0]), size)
    if size >= 5 and len(set(ranks)) == size:
        for end in range(len(LINE), size - 1, -1):
            if set(LINE[end - size : end]) == set(ranks):
                suited = rules.flushes and len({card.code[-1] for card in cards}) == 1
                return ("flush" if suited else "straight", end, size)
    return None


def wins(play, pile, rules):
    (kind, height, size), (pile_kind, pile_height, pile_size) = play, pile
    if kind != pile_kind:
        return kind == "flush" or (kind == "bomb" and pile_kind != "flush")
    if kind == "straight" and rules.stepped_straights:
        return size == pile_size and height == pile_height + 1
    return height > pile_height and (kind == "flush" or size == pile_size)


def dense_cards(rng, size):
    """Cards of few suits or few ranks, since a fair deal seldom holds a flush or a bomb."""
    suits = rng.sample("SHDC", rng.choice([1, 2, 4]))
    start, width = rng.randrange(13), rng.choice([3, 6, 8, 13])
    pool = [
        c for c in DECK if c.suit is None or (c.suit in suits and (c.rank - start) % 13 < width)
    ]
    return rng.sample(pool, min(size, len(pool)))


@pytest.mark.slow
@examples(100)
@given(rule_sets(), seeds)
def test_the_legal_plays_are_those_that_brute_force_finds(rules, seed):
    rng = random.Random(seed)
    cards = sorted(dense_cards(rng, 14))
    subsets = (subset for size in range(1, 15) for subset in combinations(cards, size))
    formed = {subset: what for subset in subsets if (what := describe(subset, rules))}
    assert sorted(tuple(sorted(p.cards)) for p in legal_plays(cards, None, rules)) == sorted(formed)
    piles = {(p.kind, len(p.cards)): p for p in legal_plays(dense_cards(rng, 9), None, rules)}
    own = [classify(subset, rules) for subset in rng.sample(list(formed), min(6, len(formed)))]
    for pile in [*piles.values(), *own]:
        expected = [s for s, it in formed.items() if wins(it, describe(pile.cards, rules), rules)]
        found = [tuple(sorted(play.cards)) for play in legal_plays(cards, pile, rules)]
        assert sorted(found) == sorted(expected)


def place_in_list(play, pile):
    """Leads list sets by size and then runs; answers list the ordinary, bombs, flushes by suit."""
    size = len(play.cards)
    if pile is None:
        return (min(size, 5), play.height, size, play.cards)
    suit = "SHDC".index(play.cards[0].suit) if play.kind is Kind.FLUSH else 0
    return (play.power, suit, play.height, size, play.cards)


@pytest.mark.slow
@examples(3)
@given(rule_sets(), seeds)
def test_the_leads_of_the_largest_hand_are_those_that_brute_force_finds(rules, seed):
    cards = sorted(random.Random(seed).sample(DECK, 19))
    by_rank = [[None, *(card for card in cards if card.rank is rank)] for rank in Rank]
    runs = (tuple(card for card in choice if card) for choice in product(*by_rank))
    sets = (subset for size in (2, 3, 4) for subset in combinations(cards, size))
    formed = {subset for subset in chain(runs, sets) if describe(subset, rules)}
    assert sorted(tuple(sorted(p.cards)) for p in legal_plays(cards, None, rules)) == sorted(formed)


@examples(100)
@given(rule_sets(), seeds)
def test_the_legal_plays_keep_their_order_so_that_a_seed_repeats_a_game(rules, seed):
    rng = random.Random(seed)
    cards = dense_cards(rng, 14)
    piles = {(p.kind, len(p.cards)): p for p in legal_plays(dense_cards(rng, 9), None, rules)[::-1]}
    for pile in [None, *piles.values()]:
        plays = legal_plays(cards, pile, rules)
        assert plays == sorted(plays, key=lambda play: place_in_list(play, pile))
        assert plays == [classify(play.cards, rules) for play in plays]


@examples(40)
@given(game_states(any_table()))
def test_positions_and_views_have_every_field_and_can_be_pickled_and_hashed(game):
    for value in (game, game.hand, game.view(None), game.view(game.rules.seats - 1)):
        assert len(value) == len(value._fields)
        assert {pickle.loads(pickle.dumps(value))} == {value}


@examples(40)
@given(game_states(any_table()), seeds)
def test_the_game_accepts_the_legal_moves_and_no_others(game, seed):
    rng = random.Random(seed)
    for seat in range(game.rules.seats):
        view = game.view(seat)
        legal = {(move.action, frozenset(move.cards)) for move in view.legal_moves()}
        some = [rng.sample(view.cards, min(size, len(view.cards))) for size in (1, 1, 1, 2, 3, 5)]
        tries = [Move(seat, a, tuple(cards)) for cards in some for a in (Action.PLAY, Action.GIVE)]
        for move in [*view.legal_moves(), *tries, Move(seat, Action.PASS)]:
            accepted = not isinstance(game.apply(move), Refusal)
            assert accepted == ((move.action, frozenset(move.cards)) in legal)


@examples(25)
@given(any_table(), seeds)
def test_cards_are_conserved(rules, seed):
    for game, record in random_game(rules, seed):
        played = [c for m in record.hands[-1].moves if m.action is Action.PLAY for c in m.cards]
        held = [card for seat in range(rules.seats) for card in game.view(seat).cards]
        dealt = {card for cards in record.hands[-1].deal for card in cards}
        assert sorted(played + held) == sorted(dealt)
        assert len(dealt) == (36 if rules.seats == 2 else 54)


@examples(40)
@given(any_table(targets=(1, 7, 21)), seeds)
def test_every_game_ends_and_whoever_is_to_move_has_cards(rules, seed):
    for game, _ in islice(random_game(rules, seed), 20_000):
        assert game.turn is None or game.view(game.turn).cards
    assert sum(game.scores) == {2: 1, 3: 3, 4: 6}[rules.seats] * game.hand_number
    totals = {side: sum(game.scores[seat] for seat in side) for side in rules.sides}
    top = [side for side, total in totals.items() if total == max(totals.values())]
    assert sorted(game.winners) == sorted(seat for side in top for seat in side)
    assert rules.is_draw(game.winners) == (len(top) > 1)
    if rules.hands:
        assert (game.hand_number, game.target) == (rules.hands, rules.target)
    else:
        assert len(top) == 1


@examples(25)
@given(any_table(), seeds)
def test_the_clocks_move_is_always_legal(rules, seed):
    for game, _ in random_game(rules, seed):
        if game.turn is not None:
            assert not isinstance(game.apply(game.view(game.turn).timeout_move()), Refusal)


@examples(40)
@given(steps(any_table()))
def test_replaying_the_written_log_gives_the_live_state(step):
    [record] = read_records(json.dumps(write_record(step.record)))
    assert record == step.record
    assert replay(record) == Replay(step.game)


@examples(25)
@given(any_table(), seeds)
def test_shuffling_hidden_cards_leaves_a_view_unchanged(rules, seed):
    rng = random.Random(seed)
    for game, _ in random_game(rules, seed):
        viewer = rng.choice([None, *range(rules.seats)])
        assert shuffle_hidden(game, viewer, rng).view(viewer) == game.view(viewer)


def test_the_shuffler_brings_in_cards_that_were_set_aside():
    game = next(random_game(replace(STANDARD, seats=2), 1)).game
    shuffled = shuffle_hidden(game, 0, random.Random(1))
    assert shuffled.hand.held[1].difference(*game.hand.held)


def test_the_shuffler_moves_every_other_seats_cards():
    game = next(random_game(STANDARD, 1)).game
    shuffled = shuffle_hidden(game, 2, random.Random(1))
    same = [shuffled.view(seat) == game.view(seat) for seat in range(4)]
    assert same == [False, False, True, False]
    assert sorted(card for cards in shuffled.hand.held for card in cards) == list(DECK)


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_a_round_is_the_moves_since_the_last_lead(seats):
    rng, game = random.Random(seats), GameState(Rules(seats=seats, hands=5))
    while not game.winners:
        assert game.may_end_soon == (len(game.results) == 4)
        game, moves = game.deal(deal_cards(rng.randbytes(8), game.hand_number + 1, seats)), ()
        while game.turn is not None:
            view = game.view(game.turn)
            moves = moves if view.pile else ()
            assert view.round == moves
            moves += (rng.choice(view.legal_moves()),)
            game = game.apply(moves[-1])
