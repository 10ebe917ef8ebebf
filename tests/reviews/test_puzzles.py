from dataclasses import replace
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.utils import timezone

from games.bots.judging import Verdict, other_tries
from games.bots.reasons import Why
from games.exercises import Attempt, Mood
from games.play.models import Game
from games.reviews import puzzles, runner
from games.reviews.decisions import decisions_of
from games.reviews.models import Judgement
from games.rules import Action
from tests.play.games import person
from tests.play.latecomers import changed_hands
from tests.profiles.pages import browser_of, words
from tests.replays.logs import played, store
from tests.reviews.reviewed import blame, review_of, where

pytestmark = pytest.mark.django_db


@pytest.fixture
def game():
    return store(played(teams=True))


def puzzle(game, decision, **options):
    key = puzzles.key_of(game.public_id, decision.hand, decision.move, **options)
    return puzzles.find(key, None)


def ranks(move):
    return sorted(card.rank for card in move.cards)


def solutions(game, decision):
    """The legal moves that solve it."""
    exercise, found = puzzle(game, decision), []
    for move in decision.view.legal_moves():
        attempt = Attempt(exercise)
        objection = attempt.move(move.cards or None)
        assert bool(objection) == (attempt.words.mood is not Mood.SOLVED)
        found += [] if objection else [move]
    return found


def test_the_better_play_and_those_as_good_are_right_in_every_suit(game):
    decision, better = where(game, Why.BROKE_PAIR)
    also, *others = other_tries(decision.view, decision.made, better)
    blame(review_of(game), decision, better, as_good=[also])
    expected = [m for m in decision.view.legal_moves() if ranks(m) in (ranks(better), ranks(also))]
    assert others
    assert solutions(game, decision) == expected


def test_a_wrong_move_is_told_why_and_the_answer_can_be_seen(game):
    decision, better = where(game, Why.PARTNERS_PILE)
    blame(review_of(game), decision, better, as_good=[])
    attempt = Attempt(puzzle(game, decision))
    assert attempt.view == decision.view
    told = attempt.move(decision.made.cards)
    assert told == "That was the mistake. Your partner had the pile."
    assert attempt.exercise.hint(attempt.view) == ()
    assert attempt.move(None) == ""
    assert attempt.words.text == "Right! This left the pile to the partner."
    shown = Attempt(puzzle(game, decision, answered=True))
    assert (shown.is_over, shown.view.moves[-1]) == (True, better)


def test_a_gift_is_a_puzzle_too(game):
    decision = next(one for one in decisions_of(game) if one.made.action is Action.GIVE)
    better = decision.view.legal_moves()[-1]
    blame(review_of(game), decision, better, as_good=[])
    assert "Find a better card." in Attempt(puzzle(game, decision)).words.text
    assert {ranks(move)[0] for move in solutions(game, decision)} == {better.cards[0].rank}


@pytest.mark.django_db(transaction=True)
def test_an_older_review_gets_the_verdicts_that_the_runner_would_store(game, monkeypatch):
    async def here(work):
        return work()

    decision, better = where(game, Why.BROKE_PAIR)
    review = review_of(game)
    monkeypatch.setattr(runner, "_in_pool", here)
    monkeypatch.setattr(runner, "unjudged", lambda _: [decision])
    monkeypatch.setattr(runner, "judge", lambda *_: Verdict(1, 0.5, 0, better))
    async_to_sync(runner.run_review)(review)
    assert Judgement.objects.get().as_good
    stored = solutions(game, decision)
    Judgement.objects.update(as_good=None)
    assert solutions(game, decision) == stored
    assert better in stored
    assert ranks(decision.made) not in map(ranks, stored)


def test_requests_weigh_a_puzzle_once_and_only_so_many_a_minute(client, game, monkeypatch):
    monkeypatch.setattr(puzzles, "WEIGHINGS", replace(puzzles.WEIGHINGS, most=1))
    review, own = review_of(game), [one for one in decisions_of(game) if one.made.seat == 0][-3:]
    for one, loss, as_good in zip(own, (0.9, 0.8, 0.7), (None, None, []), strict=True):
        blame(review, one, next(m for m in one.view.legal_moves() if m != one.made), loss, as_good)
    address = f"/games/{game.public_id}/review/puzzles/"
    answers = [client.get(address, {"puzzle": number}).status_code for number in (1, 1, 2, 3)]
    assert answers == [200, 200, 429, 200]


def test_a_holder_steps_through_their_own_mistakes_to_an_ending():
    cen = person("Cen")
    game = changed_hands(person(), cen)
    review, address = review_of(game), f"/games/{game.public_id}/review/puzzles/"
    first, *_, late, last = (one for one in decisions_of(game) if one.made.seat == 1)
    for one, loss in ((first, 0.9), (late, 0.4), (last, 0.6)):
        blame(review, one, next(m for m in one.view.legal_moves() if m != one.made), loss, [])

    def shown(**query):
        page = browser_of(cen).get(address, query)
        return page.context.get("exercise_key", "").split("-")[-2:], words(page.text)

    for number, one in (("x", last), (1, last), (2, late), (9, last)):
        assert shown(puzzle=number)[0] == [str(one.hand), str(one.move)]
    assert "Mistake 2 of 2" in shown(puzzle=2)[1]
    assert "all 2 mistakes" in shown(puzzle=3)[1]
    assert shown(holder=1)[0] == [str(first.hand), str(first.move)]
    assert browser_of(cen).get(address, {"seat": 2}).url.endswith("/review/?seat=2")


def test_only_a_revealed_games_mistakes_are_puzzles(client, game):
    decision, better = where(game, Why.BROKE_PAIR)
    address = f"/games/{game.public_id}/review/puzzles/?seat={decision.made.seat}"
    assert client.get(address).status_code == 302
    blame(review_of(game), decision, better, as_good=[])
    assert client.get(address).status_code == 200
    for key in ("", "x", f"{game.public_id}-1-9999", f"{game.public_id}-1-{'9' * 30}"):
        assert puzzles.find(key, None) is None
    Game.objects.update(reveal_at=timezone.now() + timedelta(hours=1))
    assert (client.get(address).status_code, puzzle(game, decision)) == (404, None)
