"""The rules page may show nothing that the referee would judge otherwise."""

import re

import pytest

from games.rules import DECK, STANDARD, Kind, Rules, classify, parse_cards
from games.rules.combinations import LINE, SHORTEST_STRAIGHT
from games.rules.dealing import hand_sizes
from games.rules.ruleset import RULE_SETS
from games.table.wording import SWITCHES


@pytest.fixture
def html(client):
    return client.get("/rules/").text


def cards_in(markup):
    return parse_cards(" ".join(re.findall(r'data-card="(\w+)"', markup)))


def test_what_is_said_to_beat_does_and_the_rest_does_not(html):
    duels = re.findall(
        r'class="duel" data-verdict="(\w+)" data-rules="([\w ]+)">(.*?)<b(.*?)</b>(.*?)</li>',
        html,
        re.DOTALL,
    )
    assert len(duels) == html.count('class="duel"') > 0
    for _verdict, claimed_for, left, words, right in duels:
        said_to_beat = "does not beat" not in words
        for name, rules in RULE_SETS.items():
            play, pile = classify(cards_in(left), rules), classify(cards_in(right), rules)
            # An example for one rule set is there to show where the other differs.
            expected = said_to_beat if name in claimed_for else not said_to_beat
            assert play.beats(pile, rules) == expected, (name, play, pile)


def test_every_kind_is_pictured_by_cards_that_form_it(html):
    pictures = re.findall(r'data-kind="(\w*)"(.*?)</li>', html, re.DOTALL)
    assert {kind for kind, _ in pictures} == {*Kind, ""}
    for kind, markup in pictures:
        play = classify(cards_in(markup), STANDARD)
        assert (play.kind if play else "") == kind


def test_the_lowest_and_highest_straights_are_the_ends_of_the_line(html):
    tops = {
        end: classify(cards_in(markup), STANDARD).height
        for end, markup in re.findall(r'data-end="(\w+)"(.*?)</li>', html)
    }
    assert tops == {"lowest": SHORTEST_STRAIGHT - 1, "highest": len(LINE) - 1}


def test_the_ranking_shows_every_rank_from_weakest_to_strongest(html):
    shown = cards_in(re.search(r'id="ranking".*?</div>', html)[0])
    assert [card.rank for card in shown] == sorted({card.rank for card in DECK})


def test_the_pictured_round_is_a_legal_opening(html):
    turns = re.search(r'turns">(.*?)</ol>', html, re.DOTALL)[1].split("</li>")
    first, second, third = (classify(cards, STANDARD) for cards in map(cards_in, turns) if cards)
    assert parse_cards("3S")[0] in first.cards
    assert second.beats(first, STANDARD)
    assert third.beats(second, STANDARD)


def test_small_tables_are_said_to_be_dealt_and_to_score_as_they_do(html):
    cards, points, _ = re.findall(r"<li>(.*?)</li>", html.partition('id="small-tables"')[2])[:3]
    assert {*map(int, re.findall(r"\d+", cards))} == {*hand_sizes(2), *hand_sizes(3)}
    assert (*map(int, re.findall(r"\d+", points)),) == Rules(seats=3).points + Rules(seats=2).points


@pytest.mark.parametrize("switch", SWITCHES)
def test_each_switch_is_shown_as_each_rule_set_has_it(html, switch):
    row = re.search(rf'scope="row">{SWITCHES[switch][0]}<.*?</tr>', html, re.DOTALL)[0]
    shown = [word == "on" for word in re.findall(r">(on|off)<", row)]
    assert shown == [getattr(RULE_SETS[name], switch) for name in ("standard", "classic")]
