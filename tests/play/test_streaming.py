"""A download is made only as fast as it is read."""

import asyncio
from itertools import count
from unittest import mock

import pytest
from asgiref.sync import async_to_sync
from twisted.internet.testing import StringTransport

from games.play import streaming
from murlan_site.management import protocols


@pytest.fixture
def line():
    """A request on Twisted's own channel, which its transport pauses when the reader is behind."""
    channel = protocols.BoundedFactory(mock.Mock(server_name="")).buildProtocol(None)
    channel.makeConnection(transport := StringTransport())
    yield protocols.BoundedRequest(channel._channel), transport
    channel._channel.setTimeout(None)


def endless(rf, made, drained):
    request = rf.get("/")
    request.scope = {"extensions": {streaming.DRAINED: drained}}
    text = (made.append(number) or "x" * streaming.PIECE_BYTES for number in count())
    return aiter(streaming.attachment(request, "all.txt", text))


@async_to_sync
async def run(steps):
    await asyncio.wait_for(steps(), 30)


def test_nothing_more_is_made_until_a_slow_reader_catches_up(db, rf, line):
    (request, transport), made, waiting = line, [], asyncio.Event()

    async def drained():
        waiting.set()
        await request.drained()

    async def steps():
        pieces = endless(rf, made, drained)
        for _ in range(2):
            await anext(pieces)
        transport.producer.pauseProducing()
        waiting.clear()
        third = asyncio.ensure_future(anext(pieces))
        await waiting.wait()
        await asyncio.wait([third], timeout=0.05)
        assert made == [0, 1]
        transport.producer.resumeProducing()
        await third
        assert made == [0, 1, 2]

    run(steps)


def test_a_reader_who_takes_nothing_is_dropped(line, monkeypatch):
    request, transport = line

    async def steps():
        await request.drained()
        transport.producer.pauseProducing()
        monkeypatch.setattr(protocols, "STALLED_SECONDS", 0)
        waiting = asyncio.ensure_future(request.drained())
        while not transport.disconnected:
            assert not waiting.done()
            await asyncio.sleep(0)
        waiting.cancel()

    run(steps)
