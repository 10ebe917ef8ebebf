import pytest

from accounts.limits import Limit, LimitReachedError, network_of

TWICE = Limit("test", most=2, seconds=60)


def test_a_limit_is_used_up_by_each_one_alone():
    for who in ("ana", "ana", "besnik", None, None, None):
        TWICE.spend(who)
    with pytest.raises(LimitReachedError):
        TWICE.spend("ana")
    TWICE.spend("besnik")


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
