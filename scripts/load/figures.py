"""The figures of a benchmark.

CPU per move is all the user and system time of the server and its children in the window, over
the players' moves: heartbeats, pings, deals, rematches and the clock are paid for by the moves.
`store_ms_per_move` is the same for PostgreSQL and Redis together. The floor is always one process.

`kb_per_socket` is the growth of the server's resident memory, over the sockets. It starts from a
server that has seated everyone and on which one table has played and left, and ends as the window
does. So it holds the games' state, and all that caches and the allocator have kept meanwhile, which
weighs heavily on a small run; it does not hold the kernel's socket buffers or the bots' processes.
`kb_per_idle_socket` ends sooner, with everyone in their waiting rooms; a small run understates it,
since its sockets fit in memory that the set-up has freed. A kB is 1,000 bytes.

A push is any frame but a heartbeat. A share of CPU is of one core. `client_late_p99_ms` is how long
the client kept its own timers waiting: latencies near it may be the client's, not the server's.

In a rush, the delays are those of the tables that were running already, and CPU and memory include
the newcomers'. Whoever is neither `seated` nor among the `errors` was still waiting at the end.

In an evening, bots' moves count as moves, and pay for pages, arrivals, taps and chat as well. A
delay is a person's, until their own socket shows the move.

Beside an audience, the delays are the neighbours', and CPU and memory include the audience's.
`watched` is the delay at its table, and `chat` the time until a spectator reads their own message.
"""

import math

from .audience import Audience
from .runs import Plan, Run
from .rush import Rush
from .window import Window


def figures(plan: Plan, site: Run, floor: Run) -> dict[str, object]:
    window, sockets = site.window, site.sockets
    cpu, floor_cpu = _cpu_ms_per_move(window), _cpu_ms_per_move(floor.window)
    idle_kb = site.rss_kb_connected - site.rss_kb_without_sockets
    return {
        "tables": plan.tables,
        "seconds": round(window.seconds, 1),
        "rate": round(window.moves / window.seconds, 1),
        "processes": plan.processes,
        "selects": plan.selects,
        **_of_run(site),
        "cpu_ms_per_move": round(cpu, 3),
        "floor_ms_per_move": round(floor_cpu, 3),
        # The kernel counts CPU in ticks, and a very short floor may not use one.
        "ratio": round(cpu / floor_cpu, 2) if floor_cpu else None,
        "store_ms_per_move": round(1000 * window.store_cpu_seconds / window.moves, 3),
        "refusals": dict(window.setbacks),
        "hands_ended": window.counts["hands_ended"],
        "games_ended": window.counts["games_ended"],
        "kb_per_idle_socket": round(idle_kb / sockets, 1),
        "rss_mb_by_minute": [round(kb / 1000, 1) for kb in window.rss_kb_by_minute],
        **{f"floor_{name}": value for name, value in _of_run(floor).items()},
    }


def rush_figures(plan: Plan, rush: Rush, queries: float) -> dict[str, object]:
    waits = sorted(rush.waits) or [math.nan]
    return {
        "newcomers": plan.newcomers,
        "seated": len(rush.waits),
        "asked_to_wait": sum(session.was_asked_to_wait for session in rush.sessions),
        "errors": dict(rush.errors),
        "seat_p50_ms": _percentile_ms(waits, 50),
        "seat_max_ms": _percentile_ms(waits, 100),
        "queries_per_newcomer": round(queries, 1),
    }


def audience_figures(plan: Plan, beside: Window, audience: Audience) -> dict[str, object]:
    alone, delays = sorted(audience.alone.latencies), sorted(beside.latencies)
    found: dict[str, object] = {"spectators": plan.spectators, **audience.counts}
    for percent in (50, 95, 99):
        found[f"alone_p{percent}_ms"] = _percentile_ms(alone, percent)
        ratio = _percentile(delays, percent) / _percentile(alone, percent)
        found[f"neighbour_p{percent}_ratio"] = round(ratio, 2)
    for name, seconds in (("watched", audience.latencies), ("chat", audience.chat_seconds)):
        for percent in (50, 99):
            found[f"{name}_p{percent}_ms"] = _percentile_ms(sorted(seconds) or [math.nan], percent)
    return found


def _of_run(run: Run) -> dict[str, float]:
    window, counts = run.window, run.window.counts
    latencies = sorted(window.latencies)
    grown_kb = window.rss_kb_by_minute[-1] - run.rss_kb_without_sockets
    return {
        "moves": window.moves,
        "moves_by_people": len(latencies),
        "moves_wanted": len(window.lateness),
        "p50_ms": _percentile_ms(latencies, 50),
        "p95_ms": _percentile_ms(latencies, 95),
        "p99_ms": _percentile_ms(latencies, 99),
        "max_ms": _percentile_ms(latencies, 100),
        "kb_per_socket": round(grown_kb / run.sockets, 1),
        "bytes_per_push": round(counts["bytes"] / counts["pushes"]),
        "pushes_per_move": round(counts["pushes"] / window.moves, 2),
        "heartbeats_per_move": round(counts["heartbeats"] / window.moves, 2),
        "sockets_dropped": counts["drops"],
        "server_cpu_share": round(window.server_cpu_seconds / window.seconds, 2),
        "client_cpu_share": round(window.client_cpu_seconds / window.seconds, 2),
        "client_late_p99_ms": _percentile_ms(sorted(window.lateness), 99),
    }


def _cpu_ms_per_move(window: Window) -> float:
    return 1000 * window.server_cpu_seconds / window.moves


def _percentile_ms(ordered: list[float], percent: int) -> float:
    return round(1000 * _percentile(ordered, percent), 1)


def _percentile(ordered: list[float], percent: int) -> float:
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]
