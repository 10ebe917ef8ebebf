import asyncio
from types import SimpleNamespace

import pytest

from games.live.sockets import admission

HANDSHAKE = SimpleNamespace(code="AB3K9X")


@pytest.fixture
async def database(monkeypatch):
    """Answers nobody until it is set."""
    free = asyncio.Event()

    async def in_database(*_):
        await free.wait()
        return "room", "viewer"

    monkeypatch.setattr(admission, "in_database", in_database)
    monkeypatch.setattr(admission, "_door", asyncio.Semaphore(4))
    monkeypatch.setattr(admission, "SHORT_WAIT_SECONDS", 0)
    monkeypatch.setattr(admission, "REASSURE_SECONDS", 0)
    return free


async def test_a_crowd_is_kept_on_the_line_and_its_clocks_are_excused(database, monkeypatch):
    troubles, reassured = [], asyncio.Queue()
    monkeypatch.setattr(admission, "note_trouble", lambda: troubles.append(True))
    crowd = asyncio.gather(
        *(admission.admit(HANDSHAKE, lambda n=n: reassured.put(n)) for n in range(300))
    )
    assert {await reassured.get() for _ in range(600)} == set(range(300))
    assert troubles
    database.set()
    assert await crowd == [("room", "viewer")] * 300


async def test_the_queue_has_an_end(database, monkeypatch):
    monkeypatch.setattr(admission, "MOST_QUEUING", 1)
    monkeypatch.setattr(admission, "note_trouble", lambda: None)
    waiting = asyncio.Queue()
    first = asyncio.create_task(admission.admit(HANDSHAKE, lambda: waiting.put(1)))
    await waiting.get()
    assert await admission.admit(HANDSHAKE, None) == (None, None)
    database.set()
    assert await first == ("room", "viewer")
