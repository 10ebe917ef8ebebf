"""What follows from MURLAN_PUBLIC_URL."""

import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from games.live.sockets.handshake import read_handshake
from murlan_site.environment import PACKAGE_DIR
from murlan_site.proxies import as_sent
from murlan_site.public import read_public
from tests.server import Server

HTTPS = {"MURLAN_PUBLIC_URL": "https://murlan.example"}
HTTP = {"MURLAN_PUBLIC_URL": "http://murlan.example"}
TOKEN = "a-token-for-prometheus-alone"


@pytest.fixture
def public(settings, monkeypatch, db):
    for name, value in (HTTPS | {"MURLAN_METRICS_TOKEN": TOKEN}).items():
        monkeypatch.setenv(name, value)
    for name, value in runpy.run_path(PACKAGE_DIR / "settings.py").items():
        if name.startswith(("ALLOWED_HOSTS", "SECURE_", "CSRF_", "MURLAN_")):
            setattr(settings, name, value)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" HTTPS://Murlan.Example:443/ ", "https://murlan.example"),
        ("http://[::1]:8080", "http://[::1]:8080"),
        ("https://lojë.example", "https://xn--loj-lma.example"),
    ],
)
def test_the_address_is_spelled_as_browsers_spell_it(typed, url):
    assert read_public({"MURLAN_PUBLIC_URL": typed}).url == url


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MURLAN_PUBLIC_URL", "murlan.example"),
        ("MURLAN_PUBLIC_URL", "https://a:b@murlan.example"),
        ("MURLAN_PUBLIC_URL", "https://murlan..example"),
        ("MURLAN_TRUSTED_PROXIES", "nginx"),
    ],
)
def test_a_bad_value_is_refused_by_name(name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must look like"):
        read_public({name: value})


@pytest.mark.parametrize(
    ("variables", "peer", "forwarded", "proto", "seen"),
    [
        ({}, "127.0.0.1", "192.0.2.1", "https", ("127.0.0.1", "http")),
        (HTTPS, "127.0.0.1", "192.0.2.1", "https", ("192.0.2.1", "https")),
        (HTTPS, "127.0.0.1", "192.0.2.1", "http", ("192.0.2.1", "http")),
        (HTTPS, "::ffff:172.17.0.1", "[2001:db8::1]:99", None, ("2001:db8::1", "https")),
        (HTTPS, "127.0.0.1", "192.0.2.9, 192.0.2.1:99, 10.0.0.2", None, ("192.0.2.1", "https")),
        (HTTPS, "127.0.0.1", "192.0.2.9, unknown", None, ("127.0.0.1", "https")),
        (HTTPS, "198.51.100.1", "192.0.2.1", "https", ("198.51.100.1", "http")),
        (HTTP, "192.168.1.7", "192.0.2.1", "https", ("192.168.1.7", "http")),
        (
            HTTPS | {"MURLAN_TRUSTED_PROXIES": "198.51.100.0/24"},
            "198.51.100.1",
            "192.0.2.9, 10.0.0.2",
            None,
            ("10.0.0.2", "https"),
        ),
    ],
)
def test_only_trusted_proxies_say_who_a_visitor_is(variables, peer, forwarded, proto, seen):
    headers = [(b"x-forwarded-for", forwarded.encode())]
    headers += [(b"x-forwarded-proto", proto.encode())] if proto else []
    scope = {"type": "http", "scheme": "http", "client": [peer, 1], "headers": headers}
    scope = as_sent(scope, read_public(variables))
    assert (scope["client"][0], scope["scheme"]) == seen


def test_pages_answer_to_the_public_name_over_tls_alone(public, client):
    assert client.get("/", secure=True, HTTP_HOST="murlan.example").status_code == 200
    assert client.get("/", secure=True, HTTP_HOST="other.example").status_code == 400
    assert client.get("/rules/", HTTP_HOST="10.0.0.5").url == "https://murlan.example/rules/"


@pytest.mark.parametrize(
    ("origin", "host", "opens"),
    [
        ("https://murlan.example", "murlan.example", True),
        ("https://murlan.example", "127.0.0.1:8000", True),
        ("http://murlan.example", "murlan.example", False),
        ("https://other.example", "murlan.example", False),
        ("https://other.example", "other.example", False),
    ],
)
def test_sockets_open_for_the_public_origin(public, origin, host, opens):
    headers = [(b"origin", origin.encode()), (b"host", host.encode())]
    scope = {"headers": headers, "query_string": b"", "url_route": {"kwargs": {"code": "ABCDEF"}}}
    assert (read_handshake(scope) is not None) is opens


def test_probes_answer_under_any_name_and_metrics_only_to_the_token(public, client, settings):
    def metrics(token):
        return client.get("/metrics", HTTP_HOST="10.0.0.5", HTTP_AUTHORIZATION=f"Bearer {token}")

    assert client.get("/healthz", HTTP_HOST="10.0.0.5").json()["database"] is True
    assert "murlan_sockets" in metrics(TOKEN).text
    assert metrics(TOKEN[:-1]).status_code == 404
    settings.MURLAN_METRICS_TOKEN = ""
    assert metrics("").status_code == 404


def test_health_names_redis_when_it_is_away(client, settings, db, caplog):
    settings.REDIS_URL = "redis://127.0.0.1/0"
    response = client.get("/healthz")
    assert (response.status_code, response.json()["redis"]) == (503, False)
    assert not caplog.text


def test_the_deployment_check_is_clean(tmp_path):
    checked = Server(tmp_path, environment=HTTPS).run("check", "--deploy", "--fail-level=WARNING")
    assert checked.returncode == 0, checked.stderr
