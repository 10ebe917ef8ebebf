import asyncio
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from games.live.sockets.line import HEARTBEAT, QUIET_SECONDS
from murlan_site.management import server
from scripts.load import floor_server, line, rush
from scripts.load.traffic import Event, Traffic

ROOT = Path(__file__).resolve().parents[2]


def bench(arguments):
    command = [sys.executable, "-m", "scripts.load.bench", *arguments.split(), "--json"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (done.returncode, "ERROR" in done.stderr) == (0, False), done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def test_an_evening_counts_bots_moves_and_its_floor_sends_the_same_bytes():
    figures = bench("--mix evening --tables 6 --seconds 10 --warm-up 3")
    assert (figures["refusals"], figures["selects"]) == ({}, True)
    assert 0 < figures["moves_by_people"] < figures["moves"] == figures["floor_moves"]
    assert 0.5 < figures["floor_pushes_per_move"] / figures["pushes_per_move"] < 2
    assert 0.5 < figures["floor_bytes_per_push"] / figures["bytes_per_push"] < 2


def test_an_audience_is_measured_beside_its_neighbours_alone():
    figures = bench("--mix audience --spectators 20 --tables 2 --seconds 1 --rate 10 --warm-up 1")
    assert (figures["spectators"], figures["spectators_dropped"]) == (20, 0)
    assert (figures["refusals"], figures["neighbour_p50_ratio"] > 0) == ({}, True)


def test_the_idle_benchmark_keeps_its_pages_open():
    figures = bench("--mix idle --pages 6 --tables 1 --seconds 0.2 --warm-up 1")
    assert (figures["pages"], figures["drops"], "busy_ratio" in figures) == (6, 0, True)


def test_the_benchmark_plays_legal_moves_and_its_floor_sends_the_same():
    figures = bench("--tables 3 --seconds 1.5 --rate 20 --warm-up 3")
    assert figures.keys() >= {"cpu_ms_per_move", "floor_ms_per_move", "kb_per_socket"}
    assert figures["tables"] == 3
    assert figures["refusals"] == {}
    assert 0 < figures["moves"] <= figures["moves_wanted"] == figures["floor_moves_wanted"]
    assert 0 < figures["p50_ms"] <= figures["p99_ms"]
    assert figures["pushes_per_move"] >= 4
    assert figures["floor_pushes_per_move"] == 4
    assert 0.5 < figures["floor_bytes_per_push"] / figures["bytes_per_push"] < 2


def test_the_floor_answers_what_was_asked_and_sends_the_rest_by_itself():
    seen = Traffic()
    seen.rooms = ["AAA", "AAA", "BBB"]
    move = Event(1.0, "move", 0, 80)
    heard = [(1.020, 0, 700), (1.021, 1, 600), (1.022, 2, 500), (2.5, 0, 400), (3.0, 2, 7)]
    seen.events = [move, *(Event(at, "heard", line, size) for at, line, size in heard)]
    answers, unasked = seen.bursts()
    assert answers[move].frames == [(0, 700), (1, 600)]
    assert [burst.frames for burst in unasked] == [[(2, 500)], [(0, 400)], [(2, 7)]]


def test_the_floor_pings_and_beats_as_the_site_does():
    assert floor_server.PING_INTERVAL_SECONDS == server.PING_INTERVAL_SECONDS
    assert floor_server.PING_TIMEOUT_SECONDS == server.PING_TIMEOUT_SECONDS
    assert floor_server.QUIET_SECONDS == QUIET_SECONDS
    assert floor_server.HEARTBEAT == line.HEARTBEAT.decode() == HEARTBEAT


def test_a_rush_seats_everyone_without_an_error(monkeypatch, new_site):
    monkeypatch.setattr(rush, "ARRIVING_SECONDS", 0)

    async def press():
        async with rush.rushing([site.url], 12) as crowd:
            while len(crowd.waits) + crowd.errors.total() < 12:  # noqa: ASYNC110
                await asyncio.sleep(0.05)
        return crowd

    # Playwright may be running a loop in this thread.
    with new_site(pace=1) as site, ThreadPoolExecutor(1) as thread:
        crowd = thread.submit(asyncio.run, press()).result()
    assert (len(crowd.waits), crowd.errors) == (12, {})


def test_the_first_to_arrive_at_a_busy_site_gets_an_opponent_in_the_simulation():
    command = [sys.executable, "scripts/bench-arrivals", "--people", "1"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[1].split()[:3] == ["10", "s", "100.0%"]
