from unittest import mock

from games.play import snapshots
from tests.caching import cached_between_moves
from tests.play.games import new_game, step, stored


def test_a_game_that_stands_still_leaves_the_cache_and_comes_back_the_same(db, monkeypatch):
    clock = mock.Mock(return_value=0)
    monkeypatch.setattr(snapshots, "monotonic", clock)
    with cached_between_moves():
        snapshots._cache.clear()
        still, busy = step(new_game()), step(new_game())
        clock.return_value = snapshots.CACHED_SECONDS
        busy = step(busy)
        assert stored(still) is still

        clock.return_value += 1
        busy = step(busy)
        assert list(snapshots._cache) == [busy.public_id]
        assert stored(still) == still
