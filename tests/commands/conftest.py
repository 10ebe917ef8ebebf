import io
from typing import NamedTuple

import pytest
from django.core.management import execute_from_command_line


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a command line in this process, where pytest-django forbids the database."""
    # Django closes its connections after a command, and other tests are still using them.
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            execute_from_command_line(["manage.py", *map(str, arguments)])
        except SystemExit as stop:
            return Outcome(stop.code, *capsys.readouterr())
        return Outcome(0, *capsys.readouterr())

    return run
