import fcntl
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest
from django.core.cache import cache

from murlan_site.catalogues import compile_stale
from murlan_site.data_folder import DATABASE, STATIC
from tests.server import Server
from tests.visitor import Visitor

pytest_plugins = ["tests.engines", "tests.interpreter", "tests.no_skips", "tests.quick"]


def pytest_configure():
    compile_stale()
    # A shell starts background jobs with Ctrl-C ignored, and the servers would inherit that.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: None)


@pytest.fixture(autouse=True)
def _forget_rate_limits():
    cache.clear()


@pytest.fixture(scope="session")
def served_folder(request, tmp_path_factory):
    """A data folder to copy. It has been served once, because the first start is the slow one."""
    scratch = tmp_path_factory.getbasetemp()
    shared = scratch.parent if hasattr(request.config, "workerinput") else scratch
    folder = shared / "served"
    with (shared / "served.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            with Server(tmp_path_factory.mktemp("first")) as first:
                pass
            first.data_dir.rename(folder)
    return folder


@pytest.fixture(scope="session")
def _running_server(served_folder, tmp_path_factory):
    with Server(shutil.copytree(served_folder, tmp_path_factory.getbasetemp() / "site")) as running:
        yield running


@pytest.fixture
def server(_running_server):
    """The real site with no pauses. A test fails if the server logs an error during it."""
    before = len(_running_server.log)
    yield _running_server
    _close_games(_running_server)
    logged = _running_server.log[before:]
    assert "ERROR" not in logged, logged


def _close_games(server):
    """Or else bots would take the empty seats, and play every game out beside the later tests."""
    with closing(sqlite3.connect(server.data_dir / DATABASE, timeout=20)) as database, database:
        database.execute(
            "UPDATE play_game SET ending = 'deserted', ended_at = datetime(), deadline = NULL,"
            " revision = revision + 1 WHERE ended_at IS NULL"
        )


@pytest.fixture
def new_site(served_folder, tmp_path):
    """Makes a server of the test's own, not yet started, with its static files collected."""

    def make(name="site", **options):
        shutil.copytree(served_folder / STATIC, tmp_path / name / STATIC)
        return Server(tmp_path / name, **options)

    return make


@pytest.fixture
def data_dir(served_folder, tmp_path):
    """For a server of the test's own: an empty site that is migrated and collected already."""
    return shutil.copytree(served_folder, tmp_path / "data")


@pytest.fixture
def visit(server):
    """Makes visitors to the server, each with cookies of their own."""
    visitors = []

    def new_visitor(site=server):
        visitors.append(Visitor(site))
        return visitors[-1]

    yield new_visitor
    for visitor in visitors:
        visitor.close()
