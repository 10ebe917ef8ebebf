import asyncio
import logging
import sys
from smtplib import SMTPDataError, SMTPRecipientsRefused

import pytest
from django.db import IntegrityError, OperationalError

from games.live import database
from games.play.log import DamagedError
from murlan_site.logs import DiscreetFormatter
from tests.server import Server

HIDDEN = "7H 7S"


@pytest.fixture
def logged(caplog):
    caplog.handler.setFormatter(DiscreetFormatter())
    return caplog


def test_the_site_logs_through_the_formatter():
    assert any(isinstance(h.formatter, DiscreetFormatter) for h in logging.getLogger().handlers)


@pytest.mark.parametrize("kind", [KeyError, ValueError, AssertionError, IntegrityError])
def test_a_failure_is_traced_without_the_values_that_it_quotes(logged, kind):
    try:
        try:
            raise kind(HIDDEN)
        except kind as error:
            raise ExceptionGroup(HIDDEN, [error]) from None
    except ExceptionGroup as group:
        logging.getLogger("murlan").exception("Failed: %s, %r", group, group.exceptions[0])
    assert HIDDEN not in logged.text
    assert "raise kind(HIDDEN)" in logged.text
    assert f"{kind.__name__} (message withheld)" in logged.text


@pytest.mark.parametrize("kind", [OperationalError, OSError, DamagedError])
def test_a_cause_that_a_host_must_know_is_logged(logged, kind):
    logging.getLogger("murlan").error("Failed", exc_info=kind(f"the disk is full\nDETAIL {HIDDEN}"))
    assert "the disk is full" in logged.text
    assert HIDDEN not in logged.text


@pytest.mark.parametrize(
    ("error", "line"),
    [
        (SMTPDataError(554, b"Not to era@x.example"), "SMTPDataError 554"),
        (SMTPRecipientsRefused({"era@x.example": (550, b"No")}), "SMTPRecipientsRefused"),
    ],
)
def test_a_mail_servers_words_are_left_out(logged, error, line):
    logging.getLogger("murlan").error("Not sent: %s", error, exc_info=error)
    assert line in logged.text
    assert "era@" not in logged.text


def test_passwords_in_addresses_are_left_out(logged):
    logging.getLogger("murlan").error("No answer from %s", "redis://:hunter2@cache/0")
    assert "redis://:…@cache/0" in logged.text


@pytest.mark.parametrize("route", ["password/reset", "confirm-email"])
def test_a_page_that_fails_does_not_log_its_link(logged, client, route):
    client.raise_request_exception = False  # It fails because this test has no database.
    assert client.get(f"/accounts/{route}/1/abc-123/").status_code == 500
    assert f"/accounts/{route}/1/…/" in logged.text
    assert "abc-123" not in logged.text


FAILING_CLOCK = """
import daphne.server
from twisted.internet import reactor
from murlan_site.cli import main

def start_the_clock():
    raise KeyError(" ".join(["7H", "7S"]))

reactor.callLater(0, start_the_clock)
main()
"""


def test_an_error_in_twisteds_own_calls_is_logged_without_its_values(data_dir):
    with Server(data_dir, program=(sys.executable, "-c", FAILING_CLOCK)) as site:
        assert "ERROR twisted: Unhandled error" in site.log
        assert "in start_the_clock" in site.log
        assert "KeyError (message withheld)" in site.log
        assert HIDDEN not in site.log


async def test_database_work_that_fails_after_its_socket_has_gone_is_logged(logged):
    answer = asyncio.get_running_loop().create_future()
    answer.cancel()
    database._answer([database._Job(print, answer, None, (0, 0), error=KeyError())])
    assert "Work that nobody waited for failed" in logged.text
