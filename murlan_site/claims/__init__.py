"""Who may use the database: one server alone, or any number that share Redis and a secret key.

A claim is a lock on a file for SQLite and an advisory lock for PostgreSQL. Either ends with its
process, however that ends.
"""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from typing import Final

from django.conf import settings
from django.db import connection
from django.utils.crypto import salted_hmac

from accounts.locks import number_for
from murlan_site.claims import advisory, files
from murlan_site.claims.refusals import InUseError

PATIENCE_SECONDS: Final = 1
"""A server that has just stopped may take a moment to let go."""

_Claim = advisory.Claim | files.Claim


@cache
def claim_for_serving() -> _Claim:
    """For the rest of this process's life."""
    claim = _insist(shared=bool(settings.REDIS_URL))
    if isinstance(claim, advisory.Claim):
        claim.keep_across_restarts()
    return claim


def sole_use() -> closing[_Claim]:
    return closing(_insist(shared=False))


@contextmanager
def turn_to_prepare() -> Iterator[None]:
    """Servers that start together migrate and collect static files one after the other."""
    with files.turn(), advisory.turn() if connection.vendor == "postgresql" else nullcontext():
        yield


def _insist(*, shared: bool) -> _Claim:
    kind = advisory.Claim if connection.vendor == "postgresql" else files.Claim
    key = number_for(salted_hmac("murlan.claims", "", algorithm="sha256").hexdigest())
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return kind(key, shared=shared)
        except InUseError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)
