import random
from functools import partial

import pytest

from games.bots import choose
from games.exercises import Attempt, Mood
from games.lessons.steps import STEPS
from games.rules import Action, Rank

DRILLS = [slug for slug, step in STEPS.items() if step.asks]


def make(attempt, cards):
    """A move that must be accepted, and the bots' answers."""
    assert attempt.move(cards or None) == ""
    while attempt.awaits_reply:
        attempt.reply()


def played(slug, strategy=None):
    """To its end; by the hints, unless another strategy is given."""
    attempt = Attempt(STEPS[slug].exercise())
    while not attempt.is_over:
        make(attempt, (strategy or attempt.exercise.hint)(attempt.view))
    return attempt


@pytest.mark.parametrize("slug", STEPS)
def test_the_hints_solve_every_step_and_no_card_is_dealt_twice(slug):
    hand = STEPS[slug].state.hand
    cards = [card for held in (*hand.held, hand.pile.cards if hand.pile else ()) for card in held]
    assert len(set(cards)) == len(cards)
    assert played(slug).words.mood is Mood.SOLVED


@pytest.mark.parametrize("slug", DRILLS)
def test_every_legal_move_but_the_one_asked_for_is_explained_and_not_made(slug):
    attempt = Attempt(STEPS[slug].exercise())
    while not attempt.is_over:
        view = attempt.view
        answer = attempt.exercise.hint(view)
        for move in view.legal_moves():
            if set(move.cards) != set(answer):
                objection = attempt.move(move.cards or None)
                assert isinstance(objection, str), move
                assert objection, move
                assert attempt.view == view
        make(attempt, answer)


@pytest.mark.parametrize("slug", ["following", "pairs"])
def test_the_bots_all_pass_where_the_coach_says_so(slug):
    view = played(slug).view
    assert [move.action for move in view.moves[-4:-1]] == [Action.PASS] * 3
    assert view.places == (0,)


def test_a_bot_plays_the_black_joker_that_the_coach_speaks_of():
    ranks = [move.cards[0].rank for move in played("order").view.moves if move.cards]
    assert ranks == [Rank.ACE, Rank.TWO, Rank.BLACK_JOKER, Rank.RED_JOKER]


def test_the_partner_goes_out_first():
    assert played("partners").view.places == (2,)


def as_bot(level, rng, view):
    return choose(level, view, rng).cards


def fewest_cards(view):
    plays = [play.cards for play in view.legal_plays()]
    return min(plays, key=lambda cards: (len(cards), max(cards)), default=())


def highest_answer(view):
    plays = [play.cards for play in view.legal_plays()]
    return max(plays, key=max, default=()) if view.pile else as_bot("greedy", None, view)


def never_answer(view):
    return () if view.pile else fewest_cards(view)


@pytest.mark.parametrize(
    "strategy",
    [
        fewest_cards,
        highest_answer,
        partial(as_bot, "greedy", None),
        partial(as_bot, "medium", None),
        *(partial(as_bot, "easy", random.Random(seed)) for seed in range(20)),
    ],
)
def test_natural_play_wins_the_whole_hand(strategy):
    attempt = played("hand", strategy)
    assert (attempt.view.places, attempt.words.mood) == ((0,), Mood.SOLVED)


def test_the_whole_hand_can_be_lost():
    attempt = played("hand", never_answer)
    assert attempt.view.cards
    assert attempt.words.mood is Mood.FAILED
