import errno

import pytest
from django.core.management import CommandError

from murlan_site.management.address import Address


@pytest.mark.parametrize("port", ["", "0", "-1", "65536", "80.5", "http"])
def test_a_port_is_a_number_in_range(port):
    with pytest.raises(CommandError, match="from 1 to 65535"):
        Address.parse("127.0.0.1", port)


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("localhost", "http://127.0.0.1:80/"),
        ("0.0.0.0", "http://127.0.0.1:80/"),
        ("::", "http://[::1]:80/"),
        ("[::1]", "http://[::1]:80/"),
    ],
)
def test_the_printed_address_is_one_that_a_browser_can_open(host, url):
    assert Address.parse(host, "80").on_this_computer().url == url


def test_an_unusual_loopback_address_is_allowed_by_name_only(settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    Address.parse("127.0.0.2", "80").allow_hosts()
    assert settings.ALLOWED_HOSTS == ["localhost", "127.0.0.2"]


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (errno.EACCES, "above 1023"),
        (errno.EADDRNOTAVAIL, "not an address of this computer"),
        (errno.EMFILE, "what the system said"),
    ],
)
def test_a_failure_to_listen_is_explained(code, reason):
    error = OSError(code, "what the system said")
    assert reason in str(Address.parse("127.0.0.1", "80").refusal(error))
