"""`serve` and `runserver`, run as a user runs them."""

import re
import signal
import socket
import subprocess
from urllib.error import HTTPError

import pytest

from tests.server import MANAGE, Server

ANOTHER_HOST = {"Host": "murlan.example"}


@pytest.fixture
def site(data_dir):
    site = Server(data_dir)
    yield site
    site.stop()


def stylesheet(server):
    return re.search(r'/static/[^"]+\.css', server.get("/").read().decode())[0]


def refusal(server, *arguments):
    result = subprocess.run(
        [*MANAGE, *arguments],
        env=server.environment,
        capture_output=True,
        text=True,
        timeout=60,
        check=False,
    )
    assert result.returncode != 0
    (line,) = (result.stdout + result.stderr).splitlines()
    return line


def test_serve_prints_its_address_and_serves_hashed_compressed_files(server):
    assert f"running at {server.url}/" in server.log
    path = stylesheet(server)
    assert re.search(r"\.[0-9a-f]{12}\.css$", path)
    assert server.get(path, {"Accept-Encoding": "br"}).headers["Content-Encoding"] == "br"


def test_serve_shows_no_debug_pages(server):
    with pytest.raises(HTTPError, match="404") as error:
        server.get("/no-such-page/")
    assert b"URLconf" not in error.value.read()


def test_on_loopback_other_host_names_are_refused(site):
    with pytest.raises(HTTPError, match="400"):
        site.start().get("/", ANOTHER_HOST)


def test_on_the_network_any_host_name_is_accepted(site):
    site.start("serve", "--host", "0.0.0.0", "--port", str(site.port))
    assert site.get("/", ANOTHER_HOST).status == 200
    assert f"running at {site.url}/" in site.log


@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_it_cleanly_and_the_port_can_be_used_at_once(site, signal_number):
    site.start()
    with socket.create_connection(("127.0.0.1", site.port)):
        site.get("/").close()
        assert site.stop(signal_number) == 0
    assert "Traceback" not in site.log
    assert site.start().get("/").status == 200


def test_it_starts_again_after_being_killed(site):
    site.start().kill()
    assert site.start().get("/").status == 200
    assert site.log.count("running at") == 2


def test_a_busy_port_is_reported_before_any_work_is_done(tmp_path):
    server = Server(tmp_path)
    port = str(server.port)
    with socket.create_server(("127.0.0.1", server.port)):
        assert f"Port {port} is in use" in refusal(server, "serve", "--port", port)
        assert f"Port {port} is in use" in refusal(server, "runserver", port)
    assert not list(tmp_path.rglob("*.css"))


@pytest.mark.parametrize(
    ("option", "value", "reason"),
    [("--port", "http", "The port must be a number"), ("--host", "a..b", "Unknown host")],
)
def test_a_bad_option_gets_one_line(tmp_path, option, value, reason):
    assert reason in refusal(Server(tmp_path), "serve", option, value)


def test_a_bad_setting_gets_one_line(tmp_path):
    assert "MURLAN_PACE" in refusal(Server(tmp_path, pace="fast"), "serve")


def test_a_damaged_database_gets_one_line(tmp_path):
    server = Server(tmp_path)
    (tmp_path / "murlan.sqlite3").write_text("This is no database.")
    line = refusal(server, "serve", "--port", str(server.port))
    assert f"Cannot prepare the SQLite database {tmp_path}/murlan.sqlite3: file is not" in line


def test_runserver_works_on_a_fresh_data_folder(tmp_path):
    server = Server(tmp_path)
    try:
        server.start("runserver", str(server.port))
        assert server.get(stylesheet(server)).status == 200
        # Looking a session up needs its table.
        assert server.get("/", {"Cookie": "sessionid=" + "a" * 32}).status == 200
        assert "unapplied migration" not in server.log
    finally:
        server.stop()
