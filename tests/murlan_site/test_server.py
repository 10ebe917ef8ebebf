"""Daphne's set-up, around an application small enough to misbehave on request."""

import asyncio
import sys
from socket import create_connection

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from murlan_site.management.server import SiteServer
from tests.server import Server

LIMIT = 1000


async def application(scope, receive, send):
    if scope["type"] == "http":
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
        await send({"type": "websocket.send", "text": text})


def main():
    settings.configure(DAPHNE_WEBSOCKET_MAX_MESSAGE_SIZE=LIMIT)
    SiteServer(application=application, endpoints=[f"tcp:{sys.argv[-1]}:interface=127.0.0.1"]).run()


@pytest.fixture
def server(tmp_path, monkeypatch, pytestconfig):
    monkeypatch.chdir(pytestconfig.rootpath)
    program = [sys.executable, "-m", "tests.murlan_site.test_server"]
    with Server(tmp_path, program=program) as server:
        yield server


def open_socket(server):
    return connect(f"ws://127.0.0.1:{server.port}/", proxy=None)


def test_a_message_over_the_limit_closes_the_socket(server):
    with open_socket(server) as socket:
        socket.send("x" * LIMIT)
        assert len(socket.recv(10)) == LIMIT
        socket.send("x" * (LIMIT + 1))
        with pytest.raises(ConnectionClosed):
            socket.recv(10)


def test_it_stops_with_work_in_hand_and_browsers_will_reconnect(server):
    with create_connection(("127.0.0.1", server.port)), open_socket(server) as socket:
        socket.send("wait")
        assert socket.recv(10) == "waiting"
        assert server.stop() == 0
        with pytest.raises(ConnectionClosed):
            socket.recv(10)
        # htmx reconnects after 1006, and not after 1000.
        assert socket.close_code == 1006


if __name__ == "__main__":
    main()
