"""What is written down of times, errors, backups and mail."""

import errno
import logging
import sqlite3
from contextlib import closing
from datetime import timedelta
from unittest import mock

import pytest
from django.core.management import CommandError
from django.db import OperationalError, connection, transaction
from django.test import Client

from games.daily.days import day_at
from games.live.metrics import MOVE_SECONDS, TURNED_AWAY
from games.live.tasks import log_failure
from games.rooms.lifecycle import WAIT_SECONDS
from games.rules import STANDARD
from murlan_site.data_folder import DATABASE
from murlan_site.owner import census, errors, journal, trends
from murlan_site.owner.models import Bookmark, Day, Error, Job, add_to_day
from tests.backups.test_round_trip import run
from tests.play.games import new_game, together
from tests.server import Server

pytestmark = pytest.mark.django_db

logger = logging.getLogger("games.example")


def fail(error):
    try:
        raise error
    except Exception:
        logger.exception("It failed")


def refusing_writes(execute, sql, *rest):
    if sql.startswith(("INSERT", "UPDATE")):
        raise OperationalError("the disk is full (No space left on device)")
    return execute(sql, *rest)


def test_each_time_is_saved_once_in_its_bucket(now):
    MOVE_SECONDS.observe(0.03), MOVE_SECONDS.observe(9), WAIT_SECONDS.observe(0)
    journal.save(now)
    MOVE_SECONDS.observe(0.04), TURNED_AWAY.inc()
    journal.save(now), journal.save(now)
    day = Day.objects.get(date=day_at(now))
    assert (day.delays, day.waits, day.turned_away) == ({"0.05": 2, "+Inf": 1}, {"1.0": 1}, 1)


def test_the_bands_of_the_charts_are_bounds_of_the_histograms():
    bounds = {(field, float(bound or 0)) for field, bound in journal._measured()}
    assert {("waits", band) for band in trends.WAIT_BANDS} <= bounds
    assert {("delays", band) for band in trends.DELAY_BANDS} <= bounds


def test_an_idle_server_saves_nothing(now, django_assert_num_queries):
    with django_assert_num_queries(0):
        journal.save(now)


@pytest.mark.django_db(transaction=True)
def test_servers_that_save_at_once_lose_nothing(now):
    add = transaction.atomic(lambda: add_to_day(now.date(), {"delays": {"0.05": 1}, "games": 2}))
    assert together(*[add] * 4) == [None] * 4
    assert list(Day.objects.values_list("delays", "games")) == [({"0.05": 4}, 8)]


@pytest.mark.parametrize("moves", [0, 1])
def test_what_a_full_disk_refuses_is_shown_meanwhile_and_saved_later(now, moves):
    for _ in range(moves):
        MOVE_SECONDS.observe(0.001)
    fail(KeyError())
    with connection.execute_wrapper(refusing_writes), pytest.raises(OperationalError) as refusal:
        journal.save(now)
    log_failure("A periodic task", refusal.value)
    shown = [(one.cause, one.times) for one in journal.recent_errors(now)]
    assert shown == [("disk", 1), ("program", 1)]
    journal.save(now)
    assert list(Error.objects.order_by("-last_at").values_list("cause", "times")) == shown
    assert [day.delays for day in Day.objects.all()] == [{"0.002": 1}] * moves


def test_errors_of_one_kind_are_one_row_and_cost_no_query(now, django_assert_num_queries):
    with django_assert_num_queries(0):
        fail(KeyError("a")), fail(KeyError("b"))
    journal.save(now)
    fail(KeyError("c"))
    (error,) = journal.recent_errors(now)
    assert (error.name, error.times) == ("KeyError", 3)
    assert error.first_at < error.last_at


def test_no_value_is_kept_of_a_message_a_line_or_an_address(now):
    secret = "3S-secret"
    fail(ValueError(secret)), fail(TypeError(secret))
    fail(OSError(errno.EACCES, secret, secret))
    fail(OperationalError(f"database is locked\nDETAIL: {secret}"))
    logger.error("Room %s is closed", secret)
    logging.getLogger("a.library").error(secret)
    with mock.patch("murlan_site.middleware._connections", side_effect=KeyError(secret)):
        Client(raise_request_exception=False).get(f"/accounts/confirm-email/1/{secret}/")
    journal.save(now)
    assert secret not in str(list(Error.objects.values()))
    assert set(Error.objects.values_list("name", flat=True)) == {
        *("ValueError", "TypeError", "PermissionError: Permission denied", "KeyError"),
        *("OperationalError: database is locked", "Room … is closed", "a.library"),
    }
    page = Error.objects.get(name="KeyError")
    assert page.route == "/accounts/confirm-email/<int:user_id>/<token>/"
    assert page.place.startswith("murlan_site.middleware.content_security_policy")


def test_a_strangers_bad_request_is_no_error_of_the_sites(client):
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    assert errors.unsaved() == {}


def test_an_error_that_cannot_be_described_fails_nothing():
    errors.Handler().emit(logging.makeLogRecord({"name": "games.example", "msg": object()}))
    assert errors.unsaved() == {}


def test_only_the_latest_kinds_are_kept_and_not_for_ever(now):
    for flood in "AB":
        for number in range(errors.MOST_KINDS + 9):
            fail(type(f"{flood}{number}", (Exception,), {})())
        assert len(errors.unsaved()) == errors.MOST_KINDS
        journal.save(now)
    assert {error.name for error in Error.objects.all()} == {f"B{n}" for n in range(9, 59)}
    assert journal.recent_errors(now + journal.ERRORS_KEPT_FOR + timedelta(hours=1)) == []


@pytest.mark.django_db(transaction=True)
def test_a_backup_is_noted_as_it_went_and_a_restore_brings_every_figure_back(tmp_path, now):
    def figures():
        return [list(model.objects.values()) for model in (Day, Bookmark, Error)]

    new_game(), census.count_some(now), MOVE_SECONDS.observe(0.1), fail(KeyError())
    journal.save(now), journal.note_mail(None)
    before, file = figures(), tmp_path / "site.backup"
    assert all(before)
    with pytest.raises(CommandError):
        run("backup", tmp_path / "missing" / "site.backup")
    failed = Job.objects.get(name=Job.BACKUP)
    assert (failed.is_failing, failed.done_at) == (True, None)
    assert "No such file or directory" in failed.detail

    for command in (("backup", file), ("restore", file, "--replace")):
        run(*command)
        made = Job.objects.get(name=Job.BACKUP)
        assert (made.is_failing, made.file, made.size) == (False, str(file), file.stat().st_size)
        assert figures() == before
        assert Job.objects.get(name=Job.MAIL).done_at
        Day.objects.update(games=99)


@pytest.mark.django_db(transaction=True)
def test_a_backup_stands_if_it_cannot_be_noted(tmp_path):
    with mock.patch.object(Job.objects, "update_or_create", side_effect=OperationalError):
        assert "Saved" in run("backup", tmp_path / "site.backup")


def test_a_real_wait_and_a_real_move_outlast_a_restart(data_dir, visit):
    with Server(data_dir) as site:
        line = visit(site).post("/play/").connect()
        line.wait_for(lambda: line.my_turn)
        assert 'id="notice"' not in line.take_turn(STANDARD)
    with closing(sqlite3.connect(data_dir / DATABASE)) as database:
        totals = [
            database.execute(f"SELECT sum(value) FROM owner_day, json_each({field})").fetchone()
            for field in ("waits", "delays")
        ]
    assert totals == [(1,), (1,)]
    assert "ERROR" not in site.log
