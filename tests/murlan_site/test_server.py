"""Daphne's set-up, around an application small enough to misbehave on request."""

import asyncio
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from socket import create_connection

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from autobahn.exception import Disconnected
from django.conf import settings
from websockets.client import ClientProtocol
from websockets.exceptions import ConnectionClosed
from websockets.frames import Opcode
from websockets.sync.client import connect
from websockets.uri import parse_uri

from murlan_site.management import pauses
from murlan_site.management import server as site_server
from murlan_site.management.protocols import FLOOD_FRAMES
from murlan_site.management.server import SiteServer
from tests.server import Server

LIMIT = 1000
POURED = 20_000
MAIN = "from tests.murlan_site.test_server import main; main()"


async def application(scope, receive, send):
    if scope["type"] == "http":
        if scope["path"] == "/slow":
            print("begun")  # noqa: T201
            await asyncio.sleep(0.5)
        await send({"type": "http.response.start", "status": 200})
        await send({"type": "http.response.body"})
        return

    async def wait_for_ever():
        await send({"type": "websocket.send", "text": "waiting"})
        await asyncio.Event().wait()

    await receive()
    await send({"type": "websocket.accept"})
    while text := (await receive()).get("text"):
        if text == "wait":
            # A thread that waits on the loop, as in any request behind synchronous middleware.
            await sync_to_async(async_to_sync(wait_for_ever))()
        if text == "pour":
            for _ in range(POURED):
                with suppress(Disconnected):
                    await send({"type": "websocket.send", "text": "x" * LIMIT})
                await asyncio.sleep(0)
            print("poured")  # noqa: T201
        if text != "ignore":
            await send({"type": "websocket.send", "text": text})


def main():
    if "HURRIED" in os.environ:
        site_server.PING_INTERVAL_SECONDS = pauses.CHECK_SECONDS = 0.05
        site_server.PING_TIMEOUT_SECONDS = 3
    settings.DAPHNE_WEBSOCKET_MAX_MESSAGE_SIZE = LIMIT
    SiteServer(application=application, endpoints=[f"tcp:{sys.argv[-1]}:interface=127.0.0.1"]).run()


@pytest.fixture
def server(request, tmp_path, monkeypatch, pytestconfig):
    monkeypatch.chdir(pytestconfig.rootpath)
    program = [sys.executable, "-c", f"import django; django.setup(); {MAIN}"]
    with Server(tmp_path, program=program, environment=getattr(request, "param", {})) as server:
        yield server


def open_socket(server, **options):
    return connect(f"ws://127.0.0.1:{server.port}/", proxy=None, **options)


def test_a_message_over_the_limit_closes_the_socket(server):
    with open_socket(server) as socket:
        socket.send("x" * LIMIT)
        assert len(socket.recv(10)) == LIMIT
        socket.send("x" * (LIMIT + 1))
        with pytest.raises(ConnectionClosed):
            socket.recv(10)


def test_a_message_in_fragments_arrives_as_one(server):
    with open_socket(server) as socket:
        socket.send(["one, ", "two"])
        assert socket.recv(10) == "one, two"


@pytest.mark.parametrize("way", ["send", "pong"])
def test_a_flood_of_frames_drops_its_socket_and_no_other(server, way):
    def flood(socket):
        for _ in range(FLOOD_FRAMES):
            getattr(socket, way)("ignore")
        socket.send("still here")
        socket.recv(10)

    with open_socket(server) as other, open_socket(server) as socket:
        with pytest.raises(ConnectionClosed):
            flood(socket)
        other.send("hello")
        assert other.recv(10) == "hello"


def test_a_peer_that_stops_reading_is_dropped_rather_than_buffered_for(server):
    def read_all(socket):
        for _ in range(POURED):
            socket.recv(10)

    with open_socket(server, max_queue=1) as socket:
        socket.send("pour")
        while "poured" not in server.log:
            time.sleep(0.05)
        with pytest.raises(ConnectionClosed):
            read_all(socket)


@pytest.mark.parametrize("server", [{"HURRIED": "1"}], indirect=True)
def test_a_peer_has_the_whole_timeout_to_answer_a_ping_and_no_longer(server):
    peer = ClientProtocol(parse_uri(f"ws://127.0.0.1:{server.port}/"))
    with create_connection(("127.0.0.1", server.port), 10) as line:

        def answer_and_await_a_ping():
            line.sendall(b"".join(peer.data_to_send()))
            while Opcode.PING not in [getattr(e, "opcode", None) for e in peer.events_received()]:
                data = line.recv(LIMIT)
                assert data
                peer.receive_data(data)

        peer.send_request(peer.connect())
        answer_and_await_a_ping()
        answer_and_await_a_ping()
        # A further ping would void the answer to this one.
        with pytest.raises(ConnectionResetError):
            line.recv(LIMIT)


def test_it_stops_with_work_in_hand_and_browsers_will_reconnect(server):
    with create_connection(("127.0.0.1", server.port)), open_socket(server) as socket:
        socket.send("wait")
        assert socket.recv(10) == "waiting"
        assert server.stop() == 0
        with pytest.raises(ConnectionClosed):
            socket.recv(10)
        # htmx reconnects after 1012, and not after 1000.
        assert socket.close_code == 1012


def test_a_page_under_way_is_answered_before_it_stops(server):
    with ThreadPoolExecutor() as threads:
        page = threads.submit(server.get, "/slow")
        while "begun" not in server.log:
            time.sleep(0.02)
        assert server.stop() == 0
        assert page.result().status == 200
