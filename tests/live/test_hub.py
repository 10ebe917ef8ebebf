import asyncio
from copy import copy
from dataclasses import replace
from types import SimpleNamespace

import pytest

from games.live import presence
from games.live.hub import CROWD, Feed
from games.rooms import api
from games.rooms.snapshots import load_room
from tests.play.games import NOW, step
from tests.rooms.rooms import finished_room, playing_room

pytestmark = pytest.mark.django_db


def test_snapshots_that_arrive_out_of_order_never_take_a_table_back():
    code, (ana, *_) = playing_room()
    old = load_room(code)
    presence.depart(code, ana.pk, NOW)
    newer_room, newer_game = load_room(code), step(old.game)

    feed = Feed(old)
    feed.update_game(newer_game)
    feed.update(newer_room)
    feed.update(old)

    assert feed.room == replace(newer_room, game=newer_game)


def test_a_late_snapshot_of_the_game_before_does_not_replace_the_rematch():
    code, (ana,) = finished_room(1)
    old = load_room(code)
    api.ask_rematch(code, ana.pk, NOW)
    feed = Feed(load_room(code))
    feed.update(old)
    feed.update_game(old.game)
    assert feed.room == load_room(code)


async def test_a_crowd_of_changes_shares_a_read_that_began_after_all_of_them(monkeypatch):
    stored, reads = SimpleNamespace(code="AB3K9X", revision=0, game=None), []

    answered = asyncio.Event()

    async def in_database(*_):
        reads.append(read := copy(stored))
        await answered.wait()
        return read

    async def change():
        stored.revision = revision = stored.revision + 1
        await feed.reload()
        assert feed.room.revision >= revision

    monkeypatch.setattr("games.live.hub.in_database", in_database)
    feed = Feed(copy(stored))
    crowd = asyncio.gather(*(change() for _ in range(101)))
    await asyncio.sleep(0)  # All of them come while the first read is under way.
    answered.set()
    await crowd
    assert [read.revision for read in reads] == [1, 101]


class Eyes:
    """A socket that notes the revisions that it is shown."""

    def __init__(self, feed, player_id):
        self.feed, self.player_id, self.seen = feed, player_id, []
        feed.sockets.add(self)

    async def push(self):
        self.seen.append(self.feed.room.revision)


async def test_players_are_shown_each_change_at_once_and_a_crowd_the_latest_soon_after():
    def room(revision):
        return SimpleNamespace(revision=revision, sitter=lambda player_id: player_id == 1)

    feed = Feed(room(0))
    player, crowd = Eyes(feed, 1), [Eyes(feed, None) for _ in range(CROWD)]
    for revision in (1, 2, 3):
        feed.room = room(revision)
        await feed.push()
    assert (player.seen, crowd[0].seen) == ([1, 2, 3], [])
    while not all(one.seen for one in crowd):  # noqa: ASYNC110
        await asyncio.sleep(0.001)
    feed.room = room(4)
    await feed.push()
    await feed._serving
    assert {tuple(one.seen) for one in crowd} == {(3, 4)}
