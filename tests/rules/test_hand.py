from dataclasses import replace

import pytest

from games.rules import STANDARD, GameState, Phase, Rank, Reason, parse_cards

from .tables import after, deal_with, endgame, move, refusal

TEAMS = replace(STANDARD, teams=True)


def first_hand(rules=STANDARD):
    return GameState(rules).deal(deal_with("", "", "3S 3H 9D", ""))


def test_the_holder_of_the_three_of_spades_opens_with_it():
    game = first_hand()
    assert game.turn == 2
    assert refusal(game, "3H").reason is Reason.NEEDS_THREE_OF_SPADES
    assert after(game, "3S 3H").turn == 3


def test_only_the_first_play_needs_the_three_of_spades():
    assert after(first_hand(), "3S", "pass", "pass", "pass", "9D").turn == 3


def test_without_forced_opening_its_holder_leads_anything():
    game = first_hand(replace(STANDARD, forced_opening=False))
    assert after(game, "9D").view(None).pile_seat == 2


def test_the_leader_may_not_pass():
    assert refusal(first_hand(), "pass").reason is Reason.MUST_LEAD


def test_a_move_out_of_turn_is_told_whose_turn_it_is():
    refused = refusal(first_hand(), "pass", seat=0)
    assert (refused.reason, refused.turn) == (Reason.NOT_YOUR_TURN, 2)


@pytest.mark.parametrize(("text", "lacking"), [("4S 5S", "5S"), ("4S 4S", "4S")])
def test_cards_that_are_not_held_or_named_twice_are_listed(text, lacking):
    refused = refusal(endgame("4S 4H", "5S", "6S", "7S"), text)
    assert (refused.reason, refused.cards) == (Reason.CARDS_NOT_HELD, parse_cards(lacking))


def test_a_straight_that_skips_a_step_is_told_the_one_that_would_do():
    game = after(endgame("3S 4H 5S 6S 7S KS", "5H 6H 7H 8H 9S", "AS", "2S"), "3S 4H 5S 6S 7S")
    refused = refusal(game, "5H 6H 7H 8H 9S")
    assert refused.reason is Reason.DOES_NOT_BEAT
    assert refused.next_step == (Rank.FOUR, Rank.FIVE, Rank.SIX, Rank.SEVEN, Rank.EIGHT)


def test_a_seat_may_pass_while_able_to_play_and_play_later_in_the_round():
    game = endgame("4S 3S", "KS 3H", "5S 3D", "6S 3C")
    assert after(game, "4S", "pass", "5S", "pass", "pass", "KS").view(None).pile_seat == 1


def test_when_all_others_pass_the_last_to_play_leads():
    game = after(endgame("4S 3S", "KS 3H", "5S 3D", "6S 3C"), "4S", "KS", "pass", "pass")
    assert game.view(None).passed == {2, 3}
    view = after(game, "pass").view(None)
    assert (view.turn, view.pile, view.passed) == (1, None, frozenset())


@pytest.mark.parametrize("rules", [STANDARD, TEAMS])
def test_go_out_and_everyone_passes_then_the_next_seat_with_cards_leads(rules):
    game = after(endgame("KS", "4S", "5S", "6S", rules=rules), "KS", "pass", "pass")
    assert game.turn == 3
    assert game.view(None).pile is not None
    view = after(game, "pass").view(None)
    assert (view.turn, view.pile) == (1, None)


def test_the_lead_skips_every_seat_that_is_out():
    view = after(endgame("KS", "", "5S", "6S"), "KS", "pass", "pass").view(None)
    assert (view.turn, view.pile) == (2, None)


def test_the_hand_ends_when_one_seat_is_left_and_places_score_3_2_1_0():
    game = after(endgame("7S", "3S", "4S", "5S", turn=2), "4S", "5S", "7S")
    assert (game.phase, game.turn) == (Phase.BETWEEN, None)
    assert game.results[0].places == (2, 3, 0, 1)
    assert game.scores == (1, 0, 3, 2)
    assert refusal(game, "3S", seat=1).reason is Reason.WRONG_PHASE


def test_in_teams_the_hand_goes_on_after_both_partners_are_out():
    game = after(endgame("4S", "5S 6S", "7S", "8S 9S", rules=TEAMS), "4S", "pass", "7S")
    assert (game.phase, game.turn) == (Phase.PLAY, 3)


def test_a_timeout_passes_where_it_may_and_else_plays_the_lowest_single():
    game = endgame("9S 4H 4D", "KS", "5S", "6S")
    assert game.view(0).timeout_move() == move(0, "4H")
    assert after(game, "9S").view(1).timeout_move() == move(1, "pass")
    assert first_hand().view(2).timeout_move() == move(2, "3S")


def test_a_seat_can_judge_cards_before_its_turn():
    view = after(endgame("9S 4H", "KS", "5S AS", "6S"), "9S").view(2)
    assert view.legal_moves() == []
    assert view.judge(parse_cards("AS")).cards == parse_cards("AS")
    assert view.judge(parse_cards("5S")).reason is Reason.DOES_NOT_BEAT
