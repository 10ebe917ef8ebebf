import random
import re
from dataclasses import replace

import pytest
from hypothesis import given

from games.play import policies
from games.play.models import Attendance
from games.play.snapshots import GameSnapshot, SeatSnapshot
from games.rooms.screens import render_stage, screen_for
from games.rooms.snapshots import RoomSnapshot, Sitter
from games.rules import CLASSIC, STANDARD, DealProof, parse_cards
from tests.play.games import NOW
from tests.rules.strategies import PLAYERS, examples, game_states, seeds, shuffle_hidden
from tests.rules.tables import after, endgame, second_hand
from tests.table.cards import cards_in, may_know

VIEWERS = (0, 1, 2, 3, None)


def page(state, viewer):
    """The room's page for a seat or a spectator. Each player's id is their seat."""
    seats = tuple(
        SeatSnapshot(
            name=name,
            avatar="",
            has_profile=False,
            began_as_guest=True,
            player_id=seat,
            bot_level="",
            attendance=Attendance.PRESENT,
            timeouts=0,
        )
        for seat, name in enumerate(PLAYERS)
    )
    game = GameSnapshot(
        id=1,
        public_id="game",
        rated=False,
        revision=1,
        seq=1,
        seats=seats,
        turn_seconds=15,
        turn_began_at=NOW,
        deadline=None,
        deserted_at=None,
        ending="won" if state.winners else "",
        state=state,
        proof=DealProof(secret="secret"),
    )
    room = RoomSnapshot(
        code="AB3K9X",
        policy=policies.PRIVATE,
        damaged=False,
        chore_failed=False,
        revision=1,
        closed=False,
        host_id=0,
        rules=state.rules,
        turn_seconds=15,
        bot_level="medium",
        commitment="",
        ratings={},
        long_absent=frozenset(),
        starts_at=None,
        seats=tuple(
            Sitter(seat.name, seat.player_id, True, "", True, True, False) for seat in seats
        ),
        locked=False,
        removed={},
        expelled=frozenset(),
        closed_for="",
        events=(),
        chat=(),
        visits={},
        watching={},
        game=game,
    )
    return render_stage(screen_for(room, viewer), room, "http://testserver", "en")


def part(html, name):
    return re.search(rf'<(\w+) id="{name}".*?</\1>', html)[0]


@pytest.mark.slow
@examples(50)
@given(game_states(), seeds)
def test_shuffling_hidden_cards_changes_nobodys_html(state, seed):
    for viewer in VIEWERS:
        html = page(state, viewer)
        assert page(shuffle_hidden(state, viewer, random.Random(seed)), viewer) == html
        assert cards_in(html) <= may_know(state, viewer)


@examples(25)
@given(game_states())
def test_the_page_shows_ones_cards_the_pile_the_counts_and_the_turn(state):
    hand = state.hand
    for seat in range(4):
        html = page(state, seat)
        assert cards_in(part(html, "hand")) == hand.held[seat]
        assert cards_in(part(html, "pile")) == set(hand.pile.cards if hand.pile else ())
        assert f'data-phase="{state.phase}"' in html
        assert ('data-my-turn="true"' in html) == (state.turn == seat)
        for position in range(4):
            count = len(hand.held[(seat + position) % 4])
            assert f'data-count="{count}"' in part(html, f"count-{position}")


@pytest.mark.parametrize(("rules", "seeing"), [(STANDARD, VIEWERS), (CLASSIC, (0, 3))])
def test_an_open_exchange_is_face_up_to_all_and_a_closed_one_to_its_two(rules, seeing):
    state = after(second_hand("4S", "BJ", "", "RJ", rules=rules), "give RJ", "give 4S")
    for viewer in VIEWERS:
        shown = cards_in(part(page(state, viewer), "shown"))
        assert shown == set(parse_cards("RJ 4S") if viewer in seeing else ())


def test_jokers_that_cancel_even_a_closed_exchange_are_shown_until_the_first_play():
    state = second_hand("4S", "", "", "BJ RJ", rules=CLASSIC)
    assert cards_in(page(state, None)) == set(parse_cards("BJ RJ"))
    assert cards_in(page(after(state, "4S"), None)) == set(parse_cards("4S"))


def test_the_table_says_who_played_who_passed_and_who_is_out():
    html = page(after(endgame("9S", "4S 5S", "6S 7S", "8S KS"), "9S", "pass"), 0)
    assert "Ana" in part(html, "pile")
    assert 'data-place="1"' in part(html, "count-0")
    assert ["<em>" in part(html, f"count-{seat}") for seat in (1, 2)] == [True, False]


@pytest.mark.parametrize(
    ("state", "prompt"),
    [
        (endgame("4S 9S", "5S", "6S", "7S"), "lead"),
        (after(endgame("4S 9S", "5S", "6S", "7S"), "4S"), "follow"),
        (after(endgame("4S 9S", "5S", "6S", "7S"), "9S"), "stuck"),
        (after(second_hand("4S", "BJ", "", "RJ"), "give RJ"), "give"),
    ],
)
def test_only_the_seat_to_move_is_told_what_it_can_do(state, prompt):
    assert f'data-prompt="{prompt}"' in page(state, state.turn)
    assert 'data-prompt="wait' in page(state, (state.turn + 1) % 4)


def test_the_standings_give_each_seats_score_and_are_final_only_at_the_end():
    def standings(target):
        state = endgame("", "4S", "5S", "", rules=replace(STANDARD, target=target), turn=1)
        return part(page(after(state, "4S"), 0), "standings")

    scores = re.findall(r'data-seat="(\d)" data-score="(\d)"', standings(21))
    assert scores == [("0", "3"), ("3", "2"), ("1", "1"), ("2", "0")]
    assert ("data-final" in standings(21), "data-final" in standings(3)) == (False, True)
