import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.utils import translation

from accounts.limits import Limit, LimitReachedError, network_of, try_again_in

TWICE = Limit("test", most=2, seconds=60)


def test_a_limit_is_used_up_by_each_one_alone():
    for who in ("ana", "ana", "besnik", None, None, None):
        TWICE.spend(who)
    with pytest.raises(LimitReachedError):
        TWICE.spend("ana")
    TWICE.spend("besnik")


def test_a_refusal_names_the_time_that_is_left(monkeypatch):
    hourly, start = Limit("test", most=1, seconds=3600), int(time.time())
    monkeypatch.setattr(time, "time", lambda: start)
    hourly.spend("ana")
    for passed, wait in ((0, "1 hour"), (1000, "44 minutes"), (3590, "10 seconds")):
        monkeypatch.setattr(time, "time", lambda passed=passed: start + passed)
        for refused in (hourly.check, hourly.spend):
            with pytest.raises(LimitReachedError) as reached:
                refused("ana")
            assert reached.value.advice == f"Try again in {wait}."
    monkeypatch.setattr(time, "time", lambda: start + 3600)
    hourly.spend("ana")


def test_the_wait_is_in_the_readers_language():
    with translation.override("sq"):
        assert "pas 2 minutash" in try_again_in(61)


def test_calls_at_once_cannot_pass_a_limit():
    with ThreadPoolExecutor(8) as pool:
        calls = [pool.submit(TWICE.spend, "ana") for _ in range(40)]
    assert sum(call.exception() is None for call in calls) == 2


def test_a_refund_gives_back_no_more_than_was_spent():
    TWICE.spend("ana")
    for _ in range(3):
        TWICE.refund("ana")
    TWICE.spend("ana")
    TWICE.spend("ana")
    with pytest.raises(LimitReachedError):
        TWICE.spend("ana")


@pytest.mark.parametrize(
    ("address", "network"),
    [
        ("203.0.113.7", "203.0.113.7"),
        ("::ffff:203.0.113.7", "203.0.113.7"),
        ("2001:db8::1:2:3:4", "2001:db8::/64"),
        ("127.0.0.1", None),
        ("::ffff:127.0.0.1", None),
        ("::1", None),
        ("", None),
        (None, None),
    ],
)
def test_an_address_stands_for_its_household_and_loopback_for_nobody(address, network):
    assert network_of(address) == network
