"""A pytest plugin: `--quick` leaves out tests that start a process, commit, or are `slow`."""

import inspect
import subprocess

from tests.server import Server

_PROCESS_FIXTURES = {"browser", "postgresql", "redis", "served_folder", "server"}


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the short tests")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        config.hook.pytest_deselected(items=[item for item in items if not _is_quick(item)])
        items[:] = filter(_is_quick, items)


def _is_quick(item):
    return not (
        item.get_closest_marker("slow")
        or _commits(item)
        or _PROCESS_FIXTURES.intersection(item.fixturenames)
        or _starts_process(getattr(item, "function", None), set())
    )


def _commits(item):
    database = item.get_closest_marker("django_db")
    return database is not None and database.kwargs.get("transaction")


def _starts_process(thing, seen):
    """It is `Server` or `subprocess`, or a function of the tests that leads to one."""
    if thing is Server or thing is subprocess:
        return True
    if not inspect.isfunction(thing) or thing in seen or not thing.__module__.startswith("tests."):
        return False
    seen.add(thing)
    return any(
        _starts_process(thing.__globals__.get(name), seen) for name in thing.__code__.co_names
    )
