from contextlib import closing
from functools import partial

import pytest
from django.core.exceptions import ImproperlyConfigured

from accounts.models import Player
from murlan_site import stores
from murlan_site.claims.refusals import TAKEN
from tests.engines import installed
from tests.live.tables import start
from tests.server import Server, free_port
from tests.services import PgBouncer
from tests.visitor import Visitor


def test_without_settings_the_site_needs_no_service(tmp_path):
    blank = {"DATABASE_URL": " ", "REDIS_URL": ""}
    assert stores.read_database(blank, tmp_path)["NAME"] == tmp_path / "murlan.sqlite3"
    assert stores.cache_for(stores.read_redis_url(blank))["BACKEND"].endswith("LocMemCache")


def test_a_database_url_is_decoded_and_its_query_replaces_the_defaults():
    url = "postgresql://ana:p%2Fw%23@db.example:6543/cards?sslmode=require&connect_timeout=9"
    database = stores.postgresql(url)
    parts = [database[name] for name in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert parts == ["ana", "p/w#", "db.example", 6543, "cards"]
    assert database["OPTIONS"].items() >= {"sslmode": "require", "connect_timeout": 9}.items()


@pytest.mark.parametrize(
    "url", ["redis://cache.example", "rediss://:p%2Fw@cache.example:6380/2", "unix:///run/redis"]
)
def test_a_redis_url_may_be_plain_encrypted_or_a_file(url):
    assert stores.read_redis_url({"REDIS_URL": f" {url}\n"}) == url


@pytest.mark.parametrize(
    ("name", "url"),
    [
        ("DATABASE_URL", "hunter2"),
        ("DATABASE_URL", "mysql://ana:hunter2@db.example/cards"),
        ("DATABASE_URL", "postgres://ana:hunter2@db.example"),
        ("DATABASE_URL", "postgres://ana:hunter2@db.example:port/cards"),
        ("DATABASE_URL", "postgres://ana:hunter2@[db.example/cards"),
        ("DATABASE_URL", "postgres://ana:12/hunter2@db.example/cards"),
        ("DATABASE_URL", "postgres://ana:12?hunter2@db.example/cards"),
        ("DATABASE_URL", "postgres://ana:12#hunter2@db.example/cards"),
        ("REDIS_URL", "hunter2"),
        ("REDIS_URL", "http://:hunter2@cache.example"),
        ("REDIS_URL", "redis://:hunter2@"),
        ("REDIS_URL", "redis://:hunter2@cache.example:port"),
        ("REDIS_URL", "redis://:hunter2@cache.example/first"),
        ("REDIS_URL", "redis://:hunter2@cache.example/0?colour=red"),
        ("REDIS_URL", "redis://ana:12/hunter2@cache.example/0"),
    ],
)
def test_a_bad_url_gets_one_line_without_the_password(tmp_path, name, url):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must look like .*$") as refusal:
        stores.read_database({name: url}, tmp_path) and stores.read_redis_url({name: url})
    assert "hunter2" not in str(refusal.value)
    assert refusal.value.__context__ is None


def test_a_command_prints_only_that_line(tmp_path):
    site = Server(tmp_path, environment={"DATABASE_URL": "postgres://ana:12/hunter2@localhost/x"})
    ended = site.run("serve", "--port", site.port)
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, ended.stdout) == (1, "")
    assert line.startswith("DATABASE_URL must look like")


def test_a_wrong_password_gets_one_line_that_does_not_quote_it(tmp_path, postgresql):
    url = postgresql.url().replace(postgresql.password, "hunter2")
    site = Server(tmp_path, environment={"DATABASE_URL": url})
    ended = site.run("serve", "--port", site.port)
    (line,) = ended.stderr.splitlines()
    assert (ended.returncode, "hunter2" in line) == (1, False)
    assert "password authentication failed" in line


IMPATIENCE = """
from django.db import connection
from murlan_site.claims.advisory import connect
for session in connection, connect():
    for name in "idle_in_transaction_session_timeout", "tcp_keepalives_idle":
        (cursor := session.cursor()).execute(f"SHOW {name}")
        print(*cursor.fetchone())
"""


def test_the_site_works_through_pgbouncer_in_session_mode(new_site, postgresql):
    with installed(partial(PgBouncer, postgresql)) as bouncer:
        database = {"DATABASE_URL": bouncer.before(postgresql.new_database())}
        with new_site(environment=database) as site:
            with closing(Visitor(site)) as host:
                start(host.post("/rooms/", mode="solo"))
            assert TAKEN in site.run("serve", "--port", free_port()).stderr
            assert site.run("shell", "-v0", "-c", IMPATIENCE).stdout.split() == ["10s", "4"] * 2
            site.kill()
            site.start()  # Its claim has ended with it, though PgBouncer keeps the connection.
    assert "ERROR" not in site.log, site.log


@pytest.mark.django_db
@pytest.mark.parametrize("text", ["Ana\0", "\0"])
def test_a_null_character_finds_nothing_on_either_engine(text):
    Player.objects.create(name="Ana")
    assert not Player.objects.filter(name=text).exists()
