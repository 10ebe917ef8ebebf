import random
from dataclasses import replace

import pytest

from games.bots import choose
from games.bots.analysis import candidates
from games.bots.reasons import Why, explain
from games.bots.simulation import play_hand
from games.rules import CLASSIC, STANDARD, GameState, Rules, parse_cards
from tests.rules.tables import after, endgame, move, second_hand

TEAMS = replace(STANDARD, teams=True)
# Nobody is nearly out, and these hold a bomb and something higher in every kind.
OTHERS = ("3D 3C 4D 2D 2C 2H RJ", "JS JH JD JC 4C", "3H 7C QD AD AC")


def led(own, others=OTHERS, rules=STANDARD):
    """Seat 0 is to lead."""
    return endgame(own, *others, rules=rules).view(0)


def facing(pile, own, others=OTHERS, rules=STANDARD, by=3):
    """Seat 0 is to answer seat `by`; those between them have passed."""
    held = [own, *others]
    held[by] += f" {pile}"
    game = after(endgame(*held, rules=rules, turn=by), pile)
    while game.turn:
        game = after(game, "pass")
    return game.view(0)


def giving(own, rules=STANDARD, last=3):
    """Seat 0 has been given the red joker, and gives a card back."""
    held = [own, "", "", ""]
    held[last] = "RJ"
    places = (0, *(seat for seat in (1, 2, 3) if seat != last), last)
    return after(second_hand(*held, rules=rules, places=places), "give RJ").view(0)


def why(view, made, better):
    moves = move(0, made), move(0, better)
    legal = {(one.action, frozenset(one.cards)) for one in view.legal_moves()}
    assert {(one.action, frozenset(one.cards)) for one in moves} <= legal
    found = explain(view, *moves)
    return found and found.why


def sized(*counts):
    """The others, with only so many cards each."""
    pools = ("QS 3D 3C 4D 2D", "QH 3H 4C JS JH", "QD 7C AD AC 2C")
    return tuple(" ".join(pool.split()[:count]) for pool, count in zip(pools, counts, strict=False))


GIVER = "4S 5H 6S 7D 8C 9S 9H 3S KS KH QS QH AS AH"
SINGLES = "3S 5H 7S 9D JS JH KS KH QS QH AS AH 2S 2H"
STRAIGHT, FLUSH, BOMB = "5S 6H 7S 8D 9S", "5S 6S 7S 8S 9S", "8S 8H 8D 8C"

# For each reason: a position where it holds, and a like one where it does not.
CASES = {
    Why.COULD_GO_OUT: [
        (led("8S 8H"), "8S", "8S 8H"),
        (led("8S 8H 5S"), "8S", "8S 8H"),
    ],
    Why.COULD_RUN_OUT: [
        (led("5S 2S BJ", sized(3, 3, 3)), "5S", "2S"),
        (led("5S 6S 2S BJ", sized(3, 3, 3)), "5S", "2S"),
    ],
    Why.PARTNERS_PILE: [
        (facing("9C", "5S 6S 10S", rules=TEAMS, by=2), "10S", "pass"),
        (facing("9C", "5S 6S 10S", by=2), "10S", "pass"),
    ],
    Why.LET_STAND: [
        (facing("9C", "5S 6S 10S", sized(5, 5, 2)), "pass", "10S"),
        (facing("9C", "5S 6S 10S", sized(5, 5, 4)), "pass", "10S"),
    ],
    Why.NEXT_HAS_ONE: [
        (led("5S 6S KS", sized(1, 5, 5)), "5S", "KS"),
        (led("5S 6S KS", sized(2, 5, 5)), "5S", "KS"),
    ],
    Why.PARTNER_HAS_ONE: [
        (led("5S 8S 8H 9S", sized(5, 1, 5), TEAMS), "8S 8H", "5S"),
        (led("5S 8S 8H 9S", sized(5, 1, 5)), "8S 8H", "5S"),
    ],
    Why.OPPONENT_HAS_ONE: [
        (led("5S 8S 8H 9S", sized(5, 1, 5)), "5S", "8S 8H"),
        (led("5S 8S 8H 9S", sized(5, 1, 5), TEAMS), "5S", "8S 8H"),
    ],
    Why.OPPONENT_HAS_TWO: [
        (led("5S 5H 8S 9S", sized(5, 2, 5)), "5S 5H", "8S"),
        (led("5S 5H 8S 9S", sized(5, 3, 5)), "5S 5H", "8S"),
    ],
    Why.SPENT_FLUSH: [
        (facing("9C", f"{FLUSH} 3S KH"), FLUSH, "pass"),
        (facing("4S 5C 6C 7D 8C", f"{FLUSH} 3S KH", rules=CLASSIC), FLUSH, "pass"),
    ],
    Why.SPENT_BOMB: [
        (facing("9C", f"{BOMB} 5S KH"), BOMB, "KH"),
        (facing("6C", f"{BOMB} 5S KH"), BOMB, "8S"),
    ],
    Why.BROKE_FLUSH: [
        (led(f"{FLUSH} 7H KH"), "7S", "KH"),
        (led(f"{FLUSH} 7H KH"), "7H", "KH"),
    ],
    Why.BROKE_BOMB: [
        (led(f"{BOMB} 5S KH"), "8S 8H", "5S"),
        (led(f"{BOMB} 5S KH"), "8S 8H", "8S"),
    ],
    Why.BROKE_STRAIGHT: [
        (facing("4S", f"{STRAIGHT} KH"), "7S", "KH"),
        (facing("4S", f"{STRAIGHT} 7H KH"), "7S", "KH"),
    ],
    Why.BROKE_TRIPLE: [
        (led("8S 8H 8D 5S KH"), "8S 8H", "8S 8H 8D"),
        (led("8S 8H 8D 5S KH"), "8S 8H", "8S"),
    ],
    Why.BROKE_PAIR: [
        (facing("4S", "8S 8H 9S KH"), "8S", "9S"),
        (facing("4S", "8S 8H 9S 9H KH"), "8S", "9S"),
    ],
    Why.LEFT_LOOSE: [
        (led(f"{STRAIGHT} 5H 6S 7H KH"), STRAIGHT, "KH"),
        (led(f"{STRAIGHT} QH KH"), STRAIGHT, "KH"),
    ],
    Why.GAVE_HIGH: [
        (giving(SINGLES), "give 9D", "give 3S"),
        (giving(SINGLES, TEAMS, last=2), "give 9D", "give 3S"),
    ],
    Why.GAVE_LOW: [
        (giving(SINGLES, TEAMS, last=2), "give 3S", "give 9D"),
        (giving(SINGLES, TEAMS), "give 3S", "give 9D"),
    ],
    Why.UNBEATABLE: [
        (facing("9C", "5S 6S 10S BJ", sized(5, 5, 5)), "10S", "BJ"),
        (facing("9C", "5S 6S 10S BJ"), "10S", "BJ"),
    ],
    Why.HIGHEST_LEFT: [
        (facing("9C", "5S 6S RJ", ("3D 3C 4D 2D", *OTHERS[1:])), "pass", "RJ"),
        (facing("9C", "5S 6S BJ"), "pass", "BJ"),
    ],
    Why.TOO_LOW: [
        (facing("9C", "5S 6S 10S KS", sized(5, 2, 5)), "10S", "KS"),
        (facing("9C", "5S 6S 10S KS", sized(5, 4, 5)), "10S", "KS"),
    ],
    Why.LOWER_WOULD_DO: [
        (facing("9C", "5S 6S 10S KS"), "KS", "10S"),
        (led("5S 6S 10S KS"), "KS", "10S"),
    ],
    Why.SPENT_HIGH: [
        (facing("9C", "5S 6S 10S AS"), "AS", "pass"),
        (facing("9C", "5S 6S 10S AS"), "10S", "pass"),
    ],
    Why.LED_HIGH: [
        (led("5S 6S 10S AS"), "AS", "6S"),
        (led("5S 6S 10S AS"), "10S", "6S"),
    ],
    Why.KEPT_LOW: [
        (led("5S 6S 10S AS"), "10S", "5S"),
        (led("9S 10S QS AS"), "10S", "9S"),
    ],
    Why.COULD_SHED: [
        (facing("4S", "5S 8S 8H AS"), "pass", "5S"),
        (facing("4S", "5S 8S 8H AS"), "pass", "8S"),
    ],
    Why.ONE_PLAY_LEFT: [
        (facing("KC", "5S 5H AS"), "pass", "AS"),
        (facing("KC", "5S 6H AS"), "pass", "AS"),
    ],
    Why.COULD_COUNT: [
        (facing("JC", "5S QS", ("6D 7D KD", "", ""), by=2), "QS", "pass"),
        (facing("JC", "5S QS", ("6D 7D KD", "", "7C"), by=2), "QS", "pass"),
    ],
}


@pytest.mark.parametrize("reason", Why)
def test_a_reason_is_given_where_it_holds(reason):
    assert why(*CASES[reason][0]) is reason


@pytest.mark.parametrize("reason", Why)
def test_a_reason_is_not_given_where_it_does_not_hold(reason):
    assert why(*CASES[reason][1]) is not reason


@pytest.mark.parametrize("reason", Why)
def test_a_reason_is_not_true_of_the_better_move_too(reason):
    view, made, better = CASES[reason][0]
    assert why(view, better, made) is not reason


def test_a_reason_names_the_cards_that_were_broken_up_or_those_that_an_opponent_had():
    view, made, better = CASES[Why.BROKE_STRAIGHT][0]
    assert explain(view, move(0, made), move(0, better)).cards == parse_cards(STRAIGHT)
    view, made, better = CASES[Why.LET_STAND][0]
    assert explain(view, move(0, made), move(0, better)).left == 2


def test_a_nine_is_no_high_lead_and_a_king_is_not_cheap():
    assert why(led("5S 6S 9S"), "9S", "6S") is not Why.LED_HIGH
    assert why(facing("QC", "8S 9S 9H KD"), "pass", "KD") is not Why.COULD_SHED


def test_a_gift_can_break_a_straight_up():
    assert why(giving(GIVER), "give 6S", "give 9S") is Why.BROKE_STRAIGHT


def test_a_partner_who_is_out_has_no_pile_to_keep():
    view = facing("9C", "5S 6S 10S", (OTHERS[0], "", OTHERS[2]), TEAMS, by=2)
    assert why(view, "10S", "pass") is not Why.PARTNERS_PILE


def test_the_next_player_is_the_next_who_has_cards():
    assert why(led("5S 6S KS", sized(0, 1, 5)), "5S", "KS") is Why.NEXT_HAS_ONE
    assert why(led("5S 6S KS", sized(5, 1)), "5S", "KS") is Why.OPPONENT_HAS_ONE


def test_a_last_card_is_no_reason_if_both_moves_shut_out_the_same_cards():
    assert why(led("8S 9S KS", sized(1, 5, 5)), "8S", "9S") is None


@pytest.mark.parametrize("rules", [STANDARD, CLASSIC])
def test_whether_a_straight_can_be_beaten_follows_the_house_rules(rules):
    others = ("9H 10D JS QD KC", "", "2C 2D 2H AC")
    view = facing("4S 5C 6C 7D 8C", f"{STRAIGHT} 3S KH", others, rules)
    assert (why(view, "pass", STRAIGHT) is Why.UNBEATABLE) == rules.stepped_straights


@pytest.mark.parametrize("rules", [TEAMS, CLASSIC, Rules(seats=3), Rules(seats=2)])
def test_in_real_hands_no_reason_cuts_both_ways_and_unbeatable_plays_are_so(rules):
    rng, game, found = random.Random(1), GameState(rules), set()
    for _ in range(3):
        state = game
        game, hand = play_hand(game, "reasons", lambda view: choose("random", view, rng))
        state = state.deal(hand.deal)
        for made in hand.moves:
            view = state.view(made.seat)
            for other in candidates(view):
                if reason := explain(view, made, other):
                    found.add(reason.why)
                    back = explain(view, other, made)
                    assert back is None or back.why is not reason.why
                    if reason.why in (Why.UNBEATABLE, Why.COULD_RUN_OUT):
                        then = state.apply(other)
                        opponents = set(range(rules.seats)) - {made.seat, rules.partner(made.seat)}
                        assert not any(then.view(seat).legal_plays() for seat in opponents)
            state = state.apply(made)
    assert len(found) > 8
