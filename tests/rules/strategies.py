"""Hypothesis strategies for games, and a shuffler of what a viewer may not see."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from games.rules import DECK, Action, GameState, HandRecord, Move, Record, Rules, deal_cards
from games.rules.ruleset import MOST_SEATS, TABLE_SIZES

PLAYERS = ("Ana", "Besnik", "Çelik", "Drita")


def examples(count):
    """Settings for a property: the same examples on every run, however busy the machine is."""
    return settings(
        max_examples=count,
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )


def rule_sets(targets=(1, 4, 7)):
    """Any mix of switches. The targets are low to keep games short."""
    return st.builds(
        Rules,
        teams=st.booleans(),
        target=st.sampled_from(targets),
        stepped_straights=st.booleans(),
        flushes=st.booleans(),
        open_exchange=st.booleans(),
        forced_opening=st.booleans(),
        split_jokers=st.booleans(),
    )


@st.composite
def any_table(draw, targets=(1, 4, 7)):
    """As `rule_sets`, for any number of seats, and to the target or of a fixed length."""
    rules, seats = draw(rule_sets(targets)), draw(st.sampled_from(TABLE_SIZES))
    teams = rules.teams and seats == MOST_SEATS
    return replace(rules, seats=seats, teams=teams, hands=draw(st.sampled_from([0, 0, 1, 2, 3])))


seeds = st.integers(0, 2**32)


class Step(NamedTuple):
    game: GameState
    record: Record
    """The log of everything that led to `game`."""


def random_game(rules, seed) -> Iterator[Step]:
    """Each deal and each move of a game of random legal moves."""
    rng = random.Random(seed)
    game = GameState(rules)
    hands = []
    while not game.winners:
        if game.turn is None:
            deal = deal_cards(rng.randbytes(8), game.hand_number + 1, rules.seats)
            hands.append(HandRecord(deal))
            game = game.deal(hands[-1].deal)
        else:
            move = rng.choice(game.view(game.turn).legal_moves())
            hands[-1] = HandRecord(hands[-1].deal, (*hands[-1].moves, move))
            game = game.apply(move)
        yield Step(game, Record(rules, PLAYERS[: rules.seats], tuple(hands)))


@st.composite
def steps(draw, rules=None):
    """A moment of a game. Exchanges and the ends of hands are as likely as ordinary play."""
    by_phase = {}
    for step in random_game(draw(rule_sets() if rules is None else rules), draw(seeds)):
        by_phase.setdefault(step.game.phase, []).append(step)
    return draw(st.sampled_from(by_phase[draw(st.sampled_from(sorted(by_phase)))]))


def game_states(rules=None):
    return steps(rules).map(lambda step: step.game)


def shuffle_hidden(game, viewer, rng):
    """The game with all that `viewer` (a seat, or None) cannot see drawn afresh.

    That is the other seats' cards, those set aside, and the gifts of an exchange that is closed.
    Cards that were shown to the viewer stay where they are.
    """
    hand = game.hand
    if hand is None:
        return game
    exchange, moves, shown = hand.exchange, hand.moves, set()
    sees_gifts = exchange and (game.rules.open_exchange or viewer in exchange[:2])
    if exchange:
        shown = {card for _, card in exchange.jokers} | set(exchange.gifts if sees_gifts else ())
    if hand.turn is None:
        shown = shown.union(*hand.held)
    hidden = [set() if seat == viewer else held - shown for seat, held in enumerate(hand.held)]
    pool = sorted(card for cards in hidden for card in cards)
    if exchange and not sees_gifts and pool:
        gifts = tuple(rng.choice(pool) for _ in exchange.gifts)
        given = [Move(m.seat, Action.GIVE, (gift,)) for m, gift in zip(moves, gifts, strict=False)]
        exchange, moves = exchange._replace(gifts=gifts), (*given, *moves[len(gifts) :])
    played = (move.cards for move in moves if move.action is Action.PLAY)
    pool += sorted(set(DECK).difference(*hand.held, *played))
    rng.shuffle(pool)
    held = tuple(
        (cards - gone) | {pool.pop() for _ in gone}
        for cards, gone in zip(hand.held, hidden, strict=True)
    )
    return game._replace(hand=hand._replace(held=held, exchange=exchange, moves=moves))
