import asyncio
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise

import psutil
import pytest

from games import bots
from games.bots.expert import quick_move
from games.live.thinking import WAITING_PER_WORKER, Pool
from games.play import log, policies
from games.play.deadlines import move_for_bot, search_for, serve_deadline
from games.play.lifecycle import start_game
from games.play.models import Game
from games.rules import STANDARD, positions
from tests.play.games import NOW
from tests.staging import database_of, game_in

PATIENT = 60


@pytest.fixture
def pool():
    own = Pool(workers=1)
    yield own
    own.close()


def run(work):
    # Not on this thread, where the browser tests may have left their own loop running.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


def test_work_runs_in_another_process(pool):
    assert run(pool.run(os.getpid, PATIENT)) not in (None, os.getpid())


def test_late_work_gives_nothing(pool):
    assert run(pool.run(os.getpid, patience=0)) is None


def test_a_busy_pool_refuses_more_and_then_recovers(pool):
    async def flood():
        jobs = (pool.run(os.getpid, PATIENT) for _ in range(WAITING_PER_WORKER + 3))
        return await asyncio.gather(*jobs)

    assert run(flood()).count(None) == 3
    assert run(pool.run(os.getpid, PATIENT))


def test_a_worker_that_dies_is_replaced(pool):
    assert run(pool.run(partial(os._exit, 1), PATIENT)) is None
    assert run(pool.run(os.getpid, PATIENT))


@pytest.mark.django_db(transaction=True)
def test_an_experts_turn_waits_for_its_search_and_falls_back_to_its_quick_move():
    game = start_game(policies.PRACTICE, STANDARD, ["expert"] * 4, None, NOW)
    while not search_for(game):
        game = serve_deadline(game.id, game.deadline, may_search=True)
    assert serve_deadline(game.id, game.deadline, may_search=True) == game
    quick = quick_move(game.state.view(game.state.turn))
    assert move_for_bot(game, NOW, None).state == game.state.apply(quick)


def test_experts_play_a_practice_game_with_their_own_moves(visit, server, django_db_blocker):
    player = visit().post("/practice/", level="expert")
    code, line = player.code, player.connect()
    assert "Expert" in player.html
    assert 'value="expert" selected' in player.get("/").html
    while line.seq < 200:
        line.wait_for(lambda: line.my_turn)
        line.take_turn(replace(STANDARD, teams=True))
    with database_of(server, django_db_blocker):
        game = Game.objects.get(pk=game_in(code))
        states = list(positions(log.read_log(game, log.seats_of(game))))
    unlike_medium = [
        after
        for before, after in pairwise(states)
        if before.turn
        and before.phase == "play"
        and after != before.apply(bots.choose("medium", before.view(before.turn), None))
    ]
    assert len(unlike_medium) > 1
    assert psutil.Process(server.pid).children(), "no worker was started to search in"
