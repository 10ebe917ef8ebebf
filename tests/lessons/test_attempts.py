import pytest

from games.bots.greedy import greedy_move
from games.exercises import Attempt, Exercise, Mood, Words
from games.exercises.consumer import regions_of
from games.rules import STANDARD, GameState, Reason, parse_cards
from games.table.fragments import render_all
from games.table.scene import Label
from tests.rules.tables import deal_with


@pytest.fixture
def exercise():
    """Seat 0 must open with a pair of threes, and is done after its second move."""
    return Exercise(
        GameState(STANDARD).deal(deal_with("3S 3H RJ", "4H", "AS", "2S")),
        0,
        (Label("You"), *[Label("Bot", bot="easy")] * 3),
        coach=lambda view: Words("<Go>", Mood.SOLVED if len(view.moves) > 4 else Mood.ASKING),
        objection=lambda view, move: "" if view.moves or len(move.cards) == 2 else "Both.",
        reply=greedy_move,
    )


def test_the_rules_refuse_first_and_then_the_coach_and_neither_moves_a_card(exercise):
    attempt = Attempt(exercise)
    assert attempt.move(None).reason is Reason.MUST_LEAD
    assert attempt.move(parse_cards("3S")) == "Both."
    assert attempt.scene == Attempt(exercise).scene


def test_a_trail_leads_back_to_the_same_position(exercise):
    attempt = Attempt(exercise)
    assert attempt.move(parse_cards("3H 3S")) == ""
    while attempt.awaits_reply:
        attempt.reply()
    attempt.move(None)
    assert attempt.is_over
    assert Attempt(exercise, attempt.trail).scene == attempt.scene


@pytest.mark.parametrize(
    ("trail", "moves"),
    [
        ("r", 0),
        ("3S", 0),
        ("4H_r", 0),
        ("<b>_3S-3H", 0),
        ("3S-3H_p", 1),
        ("3S-3H_r_r_r_r", 4),
        ("3S-3H_r_r_r_p" + "_r_p" * 9999, 5),
    ],
    ids=range(7),
)
def test_a_trail_is_followed_only_as_far_as_it_could_be_played(exercise, trail, moves):
    assert Attempt(exercise, trail).scene.seq == moves


def test_the_page_holds_no_other_seats_card_and_the_coach_speaks_in_text(exercise):
    html = "".join(render_all(regions_of(Attempt(exercise)), "en").values())
    held = exercise.state.hand.held
    assert [card for cards in held for card in cards if f'"{card.code}"' in html] == [*held[0]]
    assert "&lt;Go&gt;" in html
