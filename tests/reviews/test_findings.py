"""Reasons on the report, and marks in the replay."""

import re
from itertools import pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.bots.judging import Verdict
from games.bots.reasons import Explanation, Why
from games.play.models import Seat
from games.reviews import runner, wording
from games.reviews.decisions import decisions_of
from games.reviews.models import Review
from games.rules import CLASSIC, STANDARD
from tests.browser.positions import first_hand
from tests.play.games import person
from tests.profiles.pages import browser_of, words
from tests.replays.logs import played, store
from tests.reviews.reviewed import blame, codes, review_of, where

pytestmark = pytest.mark.django_db


@pytest.fixture
def game():
    return store(played(teams=True))


def plays(page):
    """The cards of each play that is shown, in order."""
    found = re.findall(r'data-play="\w+">(.*?)</dd>', page.text, re.DOTALL)
    return [" ".join(re.findall(r'data-card="(\w+)"', one)) for one in found]


def replay(client, game, hand, move, **query):
    return client.get(f"/games/{game.public_id}/", {"hand": hand, "move": move, **query})


def marked(page):
    return [int(n) for n in re.findall(r'<li data-move="(\d+)" class="marked"', page.text)]


def jump(page, name):
    found = re.search(rf'id="{name}"[^>]*? href="\?hand=(\d+)&amp;move=(\d+)', page.text)
    return found and (int(found[1]), int(found[2]))


def test_every_reason_has_words_of_its_own_and_only_the_reader_is_called_you():
    said = {
        own: [wording.fault(Explanation(why, left=2), STANDARD, own=own) for why in Why]
        for own in (True, False)
    }
    assert len(set(said[True])) == len(set(said[False])) == len(Why)
    assert not re.search(r"\byour?\b", " ".join(said[False]), re.IGNORECASE)
    assert "flush" not in wording.fault(Explanation(Why.HIGHEST_LEFT), CLASSIC, own=True)


def test_a_mistake_has_its_reason_and_both_plays_and_no_error_bar(client, game):
    decision, better = where(game, Why.PARTNERS_PILE)
    blame(review_of(game), decision, better, loss=0.42)
    ana = person()
    Seat.objects.filter(game=game, number=decision.made.seat).update(player=ana)
    address = f"/games/{game.public_id}/review/?seat={decision.made.seat}"
    page = client.get(address)
    assert "Cost about 0.4 points The partner had the pile." in words(page.text)
    assert (plays(page), "±" in page.text) == ([codes(decision.made), ""], False)
    assert "Your partner had the pile." in browser_of(ana).get(address).text
    own = replay(browser_of(ana), game, decision.hand, decision.move)
    assert "Your partner had the pile." in own.text


def test_without_a_reason_it_says_only_that_the_other_play_does_better(client, game):
    decision, better = where(game, None, seat=0)
    blame(review_of(game), decision, better)
    page = client.get(f"/games/{game.public_id}/review/")
    assert "<h3>The other play does better.</h3>" in page.text


def test_the_three_costliest_lead_and_the_best_play_is_named_only_if_there_is_one(client, game):
    review, address = review_of(game), f"/games/{game.public_id}/review/"
    own = [one for one in decisions_of(game) if one.made.seat == 0]
    other = {one: next(m for m in one.view.legal_moves() if m != one.made) for one in own}
    for decision, loss in zip(own, (0.4, 0.9, 0.3, 0.7, 0.5), strict=False):
        blame(review, decision, other[decision], loss)
    page = client.get(address)
    assert [one.judgement.loss for one in page.context["mistakes"]] == [0.9, 0.7, 0.5]
    assert "2 smaller mistakes" in page.text
    assert "A good play" not in page.text
    for decision, gain in zip(own[5:], (0.3, 0.6), strict=False):
        runner.store(review, decision, Verdict(1, 0, 0, None, gain, other[decision]))
    page = client.get(address)
    assert "Gained about 0.6 points" in page.text
    assert [set(one.split()) for one in plays(page)[-2:]] == [
        set(codes(move).split()) for move in (own[6].made, other[own[6]])
    ]


def test_a_good_play_that_took_thought_is_named_before_an_obvious_one(client):
    held = ("3S 4H 4D 6S 6H 8S 8H 10S 10H QS QH KS 2S 2H", "", "", "")
    passes = ["pass"] * 3
    game = store(first_hand(held, "3S", *passes, "4H 4D", *passes, "KS"))
    review, named = review_of(game), []
    own = [one for one in decisions_of(game) if one.made.seat == 0]
    for decision, gain in zip(own, (0.9, 0.3), strict=True):
        runner.store(review, decision, Verdict(1, 0, 0, None, gain, decision.view.legal_moves()[1]))
        named.append(plays(client.get(f"/games/{game.public_id}/review/"))[0])
    assert named == ["4H 4D", "KS"]


def test_the_replay_shows_a_mistake_before_and_after_it_is_made(client, game):
    decision, better = where(game, Why.BROKE_PAIR)
    hand, move = decision.hand, decision.move
    assert 'id="to-mistake"' not in replay(client, game, hand, move).text
    blame(review_of(game), decision, better)
    for at in (move - 1, move):
        page = replay(client, game, hand, at)
        assert "This broke up a pair." in page.text
        assert (plays(page), marked(page)) == ([codes(decision.made), codes(better)], [move])
    assert plays(replay(client, game, hand, move + 1)) == []
    Review.objects.update(finished_at=None)
    assert marked(replay(client, game, hand, move)) == []


def test_a_seats_view_has_no_mark_of_another_seat(client, game):
    decision, better = where(game, Why.BROKE_PAIR, seat=1)
    blame(review_of(game), decision, better)
    at = decision.hand, decision.move
    assert marked(replay(client, game, *at, seat=1)) == [decision.move]
    for seat in (0, 2, 3):
        assert "mistake" not in replay(client, game, *at, seat=seat).text.lower()


def test_jumps_visit_every_mistake_once_at_one_query_a_step(client, game):
    decisions, review = decisions_of(game), review_of(game)
    in_a_row = next(pair for pair in pairwise(decisions[1:]) if pair[0].move + 1 == pair[1].move)
    chosen = [decisions[0], *in_a_row, decisions[-1]]
    for one in chosen:
        blame(review, one, next(m for m in one.view.legal_moves() if m != one.made))

    def walk(at, way):
        while at:
            page = replay(client, game, *at)
            if note := page.context["notes"].get("mistake"):
                yield note.judgement.hand, note.judgement.move
            at = jump(page, way)

    moments = [(one.hand, one.move) for one in chosen]
    assert list(walk((1, 0), "next-mistake")) == moments
    assert list(walk(moments[-1], "previous-mistake")) == moments[::-1]
    with CaptureQueriesContext(connection) as queries:
        page = replay(client, game, *moments[-1])
    assert sum("reviews_" in query["sql"] for query in queries) == 1
    assert jump(page, "to-mistake") == (1, moments[0][1] - 1)
