import asyncio
import threading
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import connection, transaction

from accounts.models import Player
from games.live import database
from games.live.database import in_database, in_transaction
from games.table import broadcast

pytestmark = pytest.mark.django_db(transaction=True)


def together(*works, chores=()):
    """What each answers, when all of them are waiting as the thread comes free.

    Those among the `chores` are not moves.
    """

    async def submit():
        busy, gate = threading.Event(), threading.Event()
        held = in_database(lambda: (busy.set(), gate.wait()))
        busy.wait()
        answers = [in_database(w) if w in chores else in_transaction(1, w) for w in works]
        gate.set()
        await held
        results = await asyncio.gather(*answers, return_exceptions=True)
        await in_database(lambda: connection.close())  # noqa: PLW0108 (that thread's connection)
        return results

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, submit()).result()


def test_waiting_work_is_committed_together():
    events = []

    def work():
        events.append("ran")
        transaction.on_commit(lambda: events.append("committed"))

    together(work, work)
    assert events == ["ran", "ran", "committed", "committed"]


def test_work_that_fails_takes_only_its_own_writes_with_it():
    def create(name):
        Player.objects.create(name=name)
        if name == "Bad":
            raise ValueError(name)
        return name

    first, bad, last = together(*(lambda name=name: create(name) for name in ("A", "Bad", "Z")))
    assert (first, type(bad), last) == ("A", ValueError, "Z")
    assert sorted(Player.objects.values_list("name", flat=True)) == ["A", "Z"]


def fail(_announcement=None):
    raise ValueError("after the commit")


@pytest.mark.parametrize(
    "afterwards",
    [
        partial(broadcast.announce, "ABCDE"),
        partial(transaction.on_commit, fail),
        partial(transaction.on_commit, partial(fail), robust=True),
    ],
)
@pytest.mark.parametrize("names", [["Ana"], ["Ana", "Besa"]])
def test_a_failure_after_the_commit_is_logged_and_nothing_is_run_again(
    monkeypatch, caplog, afterwards, names
):
    monkeypatch.setattr(broadcast, "_listeners", [fail])

    def create(name):
        afterwards()
        return Player.objects.create(name=name).name

    assert together(*(partial(create, name) for name in names)) == names
    assert sorted(Player.objects.values_list("name", flat=True)) == names
    assert "ValueError: after the commit" in caplog.text


def test_a_listener_that_fails_does_not_fail_whoever_announced(monkeypatch, caplog):
    monkeypatch.setattr(broadcast, "_listeners", [fail])
    with transaction.atomic():
        broadcast.announce("ABCDE")
    assert "ValueError: after the commit" in caplog.text


@pytest.mark.parametrize(("head_start", "expected"), [(60, "BDAC"), (0, "ABCD")])
def test_moves_go_ahead_of_chores_that_have_not_waited_long(monkeypatch, head_start, expected):
    monkeypatch.setattr(database, "HEAD_START_SECONDS", head_start)
    ran = []
    a, b, c, d = (partial(ran.append, name) for name in "ABCD")
    together(a, b, c, d, chores=(a, c))
    assert "".join(ran) == expected


async def test_on_a_busy_site_moves_wait_for_each_other_but_nothing_overtakes_them(monkeypatch):
    released = []
    monkeypatch.setattr(database._jobs, "put", released.append)
    monkeypatch.setattr(database, "_latest_moves", deque(maxlen=database._BUSY_GAMES))
    monkeypatch.setattr(database, "_BUSY_SECONDS", 3600)

    for _ in range(50):  # One table, however fast, is no reason to wait.
        in_transaction(1, list)
    assert len(released) == 50
    for game_id in range(2, 32):
        in_transaction(game_id, list)
    assert len(released) < 80
    in_database(list)
    assert [job.game_id for job in sorted(released)[50:]] == [*range(2, 32), None]

    in_transaction(32, list)
    assert len(released) == 81
    await asyncio.sleep(2 * database.GATHER_SECONDS)
    assert released[-1].game_id == 32
