import json
import subprocess
import sys

import pytest
from django.db import connection

from games.rooms.snapshots import load_room
from scripts.load.entrant import Plan
from scripts.load.tournament import meets_target
from tests.caching import cached_between_moves
from tests.load.test_bench import ROOT
from tests.tournaments.events import Event


def test_the_benchmark_takes_pairs_to_their_tables_and_back():
    sizes = ["--players", "8", "--rounds", "1", "--hands", "2", "--thinking", "0"]
    options = [*sizes, "--pairs", "--duplicate", "--json"]
    command = [sys.executable, "-m", "scripts.load.tournament", *options]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.stdout, done.stderr
    assert "ERROR" not in done.stderr

    figures = json.loads(done.stdout.splitlines()[-1])
    (only,) = figures["by_round"]
    assert (only["seated"], only["tapped"], figures["hands_missed"]) == (8, 0, 0)
    assert 0 < only["told_max_s"] < only["seated_max_s"] < only["seated_from_press_max_s"]
    assert done.returncode == (not figures["met"])


def test_one_late_or_missing_player_misses_the_target():
    plan, good = Plan(8, rounds=2, hands=1), {"seated": 8, "playing_max_s": 5}
    assert meets_target(plan, [good, good])
    assert not meets_target(plan, [good])
    assert not meets_target(plan, [good, good | {"seated": 7}])
    assert not meets_target(plan, [good, good | {"playing_max_s": 5.1}])


@pytest.mark.django_db
def test_opening_and_reading_a_table_take_few_queries(django_assert_max_num_queries):
    event = Event(16)
    locks = 30 if connection.features.has_select_for_update else 0
    with django_assert_max_num_queries(190 + locks):
        event.start()
    code = event.tables()[0].room.code
    with cached_between_moves():
        load_room(code)
        with django_assert_max_num_queries(4):
            load_room(code)
