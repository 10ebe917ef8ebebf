"""Processes for bots to think in."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_workers(
    count: int, *, niceness: int = 0, warm_up: Callable[[], object] | None = None
) -> ProcessPoolExecutor:
    # Spawned, since a fork would copy a server's threads and sockets.
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(count, context, _prepare, (niceness, warm_up))


def _prepare(niceness: int, warm_up: Callable[[], object] | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    if niceness and hasattr(os, "nice"):
        os.nice(niceness)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if warm_up:
        warm_up()


def _die_with_parent() -> None:
    """A parent that is killed cannot tell its workers to stop."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
