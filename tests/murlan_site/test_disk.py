"""SQLite on a real disk: each commit reaches it, and a full one is called by its name."""

import json
import sqlite3
import stat
from urllib.error import HTTPError

import psutil
import pytest
from django.db import connections

from murlan_site import stores
from murlan_site.backups.files import take_label
from murlan_site.stores.durable.base import DatabaseWrapper
from tests.server import Server

FULL = 2


def test_every_commit_waits_for_the_disk_in_files_that_only_their_owner_can_read(
    tmp_path, django_db_blocker
):
    described = connections.configure_settings({"default": stores.sqlite(tmp_path / "new")})
    database = DatabaseWrapper(described["default"], "new")
    with django_db_blocker.unblock(), database.cursor() as cursor:
        cursor.execute("CREATE TABLE seen (move)")
        assert cursor.execute("PRAGMA synchronous").fetchone() == (FULL,)
        modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in tmp_path.iterdir()}
    database.close()
    assert modes == {"new": 0o600, "new-wal": 0o600, "new-shm": 0o600}


@pytest.mark.skipif(not psutil.LINUX, reason="Only Linux can limit another process's files.")
def test_a_full_disk_is_named_in_the_log_and_the_health_check(data_dir, visit):
    with Server(data_dir) as site:
        guest = visit(site).post("/rooms/")
        process = psutil.Process(site.pid)
        usual = process.rlimit(psutil.RLIMIT_FSIZE)
        full = (site.data_dir / "murlan.sqlite3-wal").stat().st_size
        process.rlimit(psutil.RLIMIT_FSIZE, (full, usual[1]))
        with pytest.raises(HTTPError, match="500"):
            guest.post("/name/", name="Zana")
        with pytest.raises(HTTPError, match="503") as health:
            site.get("/healthz")
        assert json.load(health.value)["disk"] is False
        assert "OperationalError: the disk is full" in site.log
        assert "disk I/O error" not in site.log
        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert "Zana" in guest.post("/name/", name="Zana").html


def test_a_full_disk_is_not_taken_for_a_damaged_backup(tmp_path, monkeypatch):
    def connect(_):
        error = sqlite3.OperationalError("database or disk is full")
        error.sqlite_errorcode = sqlite3.SQLITE_FULL
        raise error

    monkeypatch.setattr(sqlite3, "connect", connect)
    with pytest.raises(sqlite3.OperationalError, match="the disk is full"):
        take_label(tmp_path / "copy")
