import json
from dataclasses import replace
from itertools import islice

import pytest

from games.bots import LEVELS
from games.rules import CLASSIC, HandRecord, read_record, replay, write_record
from games.rules.record_json import write_move
from tests.rules.samples import golden
from tests.rules.strategies import random_game

from .shell import start

QUESTIONS = [r for game, r in islice(random_game(CLASSIC, 3), 130) if game.turn is not None]


def lines(records):
    return b"".join(json.dumps(write_record(record)).encode() + b"\n" for record in records)


def answers(run, bot, records, seed=7):
    return run("advise", "--bot", bot, "--seed", seed, stdin=lines(records)).out.splitlines()


def test_each_answer_is_a_move_that_continues_its_record(run):
    actions = set()
    for record, answer in zip(QUESTIONS, answers(run, "medium", QUESTIONS), strict=True):
        data = write_record(record)
        data["hands"][-1]["moves"].append(json.loads(answer))
        assert replay(read_record(data)).fault is None
        actions.add(json.loads(answer)["action"])
    assert actions == {"play", "pass", "give"}


@pytest.mark.parametrize("seats", [2, 3])
def test_a_small_table_is_answered_until_its_last_hand_is_over(run, seats):
    steps = list(random_game(replace(CLASSIC, seats=seats, hands=1), 3))
    *moves, last = map(json.loads, answers(run, "medium", [step.record for step in steps]))
    for (game, _), move in zip(steps, moves, strict=False):
        assert move in map(write_move, game.view(game.turn).legal_moves())
    assert (last["error"], last["message"]) == ("nobody_to_move", "the game is over")


def test_an_answer_depends_on_the_seed_but_not_on_earlier_questions(run):
    forwards = answers(run, "random", QUESTIONS[:30])
    assert answers(run, "random", QUESTIONS[:30][::-1]) == forwards[::-1]
    assert answers(run, "random", QUESTIONS[:30], seed=8) != forwards


@pytest.mark.parametrize("bot", LEVELS)
def test_an_answer_ignores_hidden_cards_and_names(run, bot):
    def with_hidden_cards_swapped(record):
        game = replay(record).game
        one, other = (game.view((game.turn + step) % 4).cards[-1] for step in (1, 2))
        swap = {one: other, other: one}
        deal = tuple(tuple(swap.get(c, c) for c in cards) for cards in record.hands[0].deal)
        hands = (HandRecord(deal, record.hands[0].moves),)
        return replace(record, players=tuple("abcd"), hands=hands)

    swapped = [with_hidden_cards_swapped(record) for record in QUESTIONS[:15]]
    assert answers(run, bot, swapped) == answers(run, bot, QUESTIONS[:15])


@pytest.mark.parametrize(("bot", "hash_seed"), [("random", "1"), ("medium", "2")])
def test_another_process_answers_each_line_at_once_and_the_same(run, tmp_path, bot, hash_seed):
    expected = answers(run, bot, QUESTIONS[:30])
    with start(tmp_path, "advise", "--bot", bot, "--seed", "7", PYTHONHASHSEED=hash_seed) as other:
        for record, answer in zip(QUESTIONS, expected, strict=False):
            other.stdin.write(lines([record]))
            other.stdin.flush()
            assert other.stdout.readline().decode().strip() == answer
    assert other.returncode == 0


def test_reading_goes_on_after_a_question_that_has_no_answer(run):
    finished = read_record(golden())
    undealt = replace(finished, hands=())
    illegal = replace(finished, hands=finished.hands[1:])
    stdin = b"{\n" + lines([finished, undealt, illegal, QUESTIONS[0]])
    outcome = run("advise", "--bot", "greedy", stdin=stdin)
    *refused, move = map(json.loads, outcome.out.splitlines())
    errors = ["bad_record", "nobody_to_move", "nobody_to_move", "unverified_deal"]
    assert [(line["ok"], line["error"]) for line in refused] == [(False, e) for e in errors]
    assert (outcome.status, move["action"]) == (0, "play")


def test_an_unknown_bot_is_refused_with_the_list_of_bots(run):
    outcome = run("advise", "--bot", "oracle")
    assert outcome.status == 2
    assert ", ".join(LEVELS) in outcome.err
