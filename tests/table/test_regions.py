import random
import re
from dataclasses import replace

import pytest
from django.utils.html import strip_tags
from hypothesis import given

from games.play import policies
from games.play.models import Attendance
from games.play.snapshots import GameSnapshot, SeatSnapshot
from games.rooms.screens import render_stage, screen_for
from games.rooms.snapshots import RoomSnapshot, Sitter
from games.rules import CLASSIC, DECK, STANDARD, DealProof, GameState, deal_cards, parse_cards
from games.rules.scoring import score_hand
from games.table.refusals import explain
from tests.play.games import NOW
from tests.rules.strategies import PLAYERS, any_table, examples, game_states, seeds, shuffle_hidden
from tests.rules.tables import after, deal_with, endgame, refusal, second_hand
from tests.table.cards import cards_in, may_know

VIEWERS = (0, 1, 2, 3, None)


def page(state, viewer, *, rated=False):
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
        for seat, name in enumerate(PLAYERS[: state.rules.seats])
    )
    game = GameSnapshot(
        id=1,
        public_id="game",
        rated=rated,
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
        id=1,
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
        counted=True,
        ratings={},
        long_absent=frozenset(),
        starts_at=None,
        leads_to=None,
        seats=tuple(
            Sitter(seat.name, seat.player_id, True, "", True, True, False) for seat in seats
        ),
        bench=(),
        link_code="AB3K9X",
        neighbours=(),
        tally=(),
        keep=None,
        part=None,
        asleep=False,
        inviter="",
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
@given(game_states(any_table()), seeds)
def test_shuffling_hidden_cards_changes_nobodys_html(state, seed):
    for viewer in (*range(state.rules.seats), None):
        html = page(state, viewer)
        assert page(shuffle_hidden(state, viewer, random.Random(seed)), viewer) == html
        assert cards_in(html) <= may_know(state, viewer)


@examples(25)
@given(game_states(any_table()))
def test_the_page_shows_ones_cards_the_pile_the_counts_and_the_turn(state):
    hand, seats = state.hand, state.rules.seats
    for seat in range(seats):
        html = page(state, seat)
        assert cards_in(part(html, "hand")) == hand.held[seat]
        assert cards_in(part(html, "pile")) == set(hand.pile.cards if hand.pile else ())
        assert f'data-phase="{state.phase}"' in html
        assert ('data-my-turn="true"' in part(html, "status")) == (state.turn == seat)
        for later, position in enumerate({2: "02", 3: "013", 4: "0123"}[seats]):
            count = len(hand.held[(seat + later) % seats])
            fan = part(html, f"count-{position}")
            assert f'data-count="{count}"' in fan
            assert fan.count("<i>") == (0 if "data-place" in fan else count)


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


def lying(state, name):
    return re.findall(r'data-card="(\w+)"', part(page(state, None), name))


def test_the_last_three_beaten_plays_of_the_round_lie_under_the_pile():
    state = GameState(STANDARD).deal(deal_with("3S 8S KS", "5S", "6S", "7S"))
    assert lying(after(state, "3S"), "under") == []
    assert lying(after(state, "3S", "pass", "6S"), "under") == ["3S"]
    state = after(state, "3S", "5S", "6S", "7S", "8S")
    assert (lying(state, "under"), lying(state, "pile")) == (["5S", "6S", "7S"], ["8S"])
    assert lying(after(state, "pass", "pass", "pass", "KS"), "under") == []


def test_a_bomb_and_three_passes_stay_on_the_table_until_the_next_lead():
    state = after(endgame("4S 4H 4D 4C 9S 10S", "5S", "6S", "7S"), "4S 4H 4D 4C", *["pass"] * 3)
    assert (len(lying(state, "shown")), lying(state, "pile")) == (4, [])
    assert "Nobody beat Ana" in strip_tags(part(page(state, 1), "shown"))
    assert lying(after(state, "9S"), "shown") == []


def test_a_hand_ends_with_the_losers_cards_turned_up_and_says_who_owes_a_card():
    before = endgame("", "4S", "5S KD", "", turn=1)
    assert cards_in(page(before, None)).isdisjoint(parse_cards("5S KD"))
    state = after(before, "4S")
    assert (lying(state, "shown"), lying(state, "under")) == (["5S", "KD"], ["4S"])
    for viewer, line in {
        0: "you get the best card from Çelik",
        2: "your best card goes to Ana",
        None: "Ana gets the best card from Çelik",
    }.items():
        assert line in strip_tags(part(page(state, viewer), "status"))


def test_a_screen_reader_is_told_of_a_last_card():
    state = endgame("4S 9S", "5S 6S 7S 8S", "6H", "7H")
    assert "1 card left" in part(page(after(state, "4S"), 2), "status")
    assert "left" not in part(page(after(state, "4S", "5S"), 2), "status")


@pytest.mark.parametrize("flushes", [True, False])
def test_tips_tell_only_of_the_rules_in_force(flushes):
    rules = replace(STANDARD, flushes=flushes, stepped_straights=flushes)
    tips = part(page(endgame("4S", "5S", "6S", "7S", rules=rules), 0), "tips")
    assert ("a flush" in tips, "one step higher" in tips) == (flushes, flushes)


def test_a_rated_table_has_no_tips():
    assert 'id="tips"' not in page(endgame("4S", "5S", "6S", "7S"), 0, rated=True)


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
    assert f'data-prompt="{prompt}"' in part(page(state, state.turn), "status")
    assert 'data-prompt="wait' in part(page(state, (state.turn + 1) % 4), "status")


def test_the_standings_give_each_seats_score_and_are_final_only_at_the_end():
    def standings(target):
        state = endgame("", "4S", "5S", "", rules=replace(STANDARD, target=target), turn=1)
        return part(page(after(state, "4S"), 0), "standings")

    bars = re.findall(r'>(\w+)</bdi>.*?x="0" width="(\d)".*?"total">(\d)', standings(21))
    places = zip((0, 3, 1, 2), "3210", strict=True)
    assert bars == [(PLAYERS[seat], points, points) for seat, points in places]
    assert 'viewBox="0 0 21 1"' in standings(21)
    assert ("data-final" in standings(21), "data-final" in standings(3)) == (False, True)


TWO, THREE = replace(STANDARD, seats=2), replace(STANDARD, seats=3)


@pytest.mark.parametrize(
    ("rules", "viewer", "seating"),
    [
        (TWO, 1, {"0": "Besnik", "2": "Ana"}),
        (TWO, None, {"0": "Ana", "2": "Besnik"}),
        (THREE, 2, {"0": "Çelik", "1": "Ana", "3": "Besnik"}),
    ],
)
def test_a_small_table_seats_only_its_players_clockwise(rules, viewer, seating):
    html = page(GameState(rules).deal(deal_cards(b"key", 1, rules.seats)), viewer)
    assert dict(re.findall(r'class="seat" data-at="(\d)".*?class="name">(\w+)', html)) == seating
    assert html.count('class="seat"') == rules.seats
    assert ("18 cards are set aside" in html) == (rules is TWO)


def test_with_two_only_its_holder_is_told_the_opening_card():
    # One after the other, so that a region cached for the first would show in the second.
    for opening in ("5S", "JS"):
        rest = [card for card in DECK if card.suit != "S"]
        state = GameState(TWO).deal(((*parse_cards(opening), *rest[:17]), tuple(rest[17:35])))
        assert cards_in(part(page(state, 0), "status")) == set(parse_cards(opening))
        assert cards_in(explain(refusal(state, "3H"))) == set(parse_cards(opening))
        assert cards_in(explain(refusal(state, rest[17].code, seat=1))) == set()
        for viewer in (1, None):
            assert cards_in(page(state, viewer)) <= may_know(state, viewer)
            assert "3 of spades" not in page(state, viewer)


def finished(rules, *hands):
    """A game after hands that ended in these places."""
    results, scores = [], (0,) * rules.seats
    for number, places in enumerate(hands, 1):
        results.append(score_hand(places, scores, rules.target, rules, number))
        scores = results[-1].scores
    last = endgame("4S", "5S", *[""] * (rules.seats - 2), rules=rules)
    return after(last, "4S")._replace(hand_number=len(hands), results=tuple(results))


def test_a_game_of_fixed_length_counts_its_hands_and_names_no_target():
    html = page(finished(replace(THREE, hands=3, target=1), (0, 1, 2), (1, 0, 2)), 0)
    assert "Hand 2 of 3" in part(html, "score")
    assert "After hand 2 of 3" in part(html, "standings")
    assert "after 3 hands wins. The places score 2, 1 and 0." in part(html, "sheet")
    assert not re.search(r"target|\bto 1\b", strip_tags(html))


@pytest.mark.parametrize(
    ("rules", "hands", "sharing", "others_read"),
    [
        (TWO, [(0, 1), (1, 0)], (0, 1, None), ""),
        (replace(STANDARD, teams=True), [(0, 1, 3, 2)], VIEWERS, ""),
        (THREE, [(0, 1, 2), (1, 0, 2)], (0, 1), "Ana and Besnik draw"),
        (
            STANDARD,
            [(0, 1, 2, 3), (1, 2, 0, 3), (2, 0, 1, 3)],
            (0, 1, 2),
            "Ana, Besnik and Çelik draw",
        ),
    ],
)
def test_a_draw_is_nobodys_win(rules, hands, sharing, others_read):
    state = finished(replace(rules, hands=len(hands)), *hands)
    for viewer in (*range(rules.seats), None):
        heading = re.search("<h2>(.*?)</h2>", part(page(state, viewer), "standings"))[1]
        assert strip_tags(heading).strip() == ("It is a draw" if viewer in sharing else others_read)
