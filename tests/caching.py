"""Keeps a game that is played inside a test's transaction from being replayed at every move."""

from contextlib import contextmanager
from unittest import mock

from django.db import connection, transaction

from games.play import snapshots


@contextmanager
def cached_between_moves():
    """Snapshots are cached on commit, and most tests never commit. None outlives the block."""
    if not connection.in_atomic_block:
        yield
        return
    at_once = mock.Mock(atomic=transaction.atomic, on_commit=lambda cache: cache())
    with mock.patch.dict(snapshots._cache), mock.patch.object(snapshots, "transaction", at_once):
        yield
