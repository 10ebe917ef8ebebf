"""Sending a large file piece by piece."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from typing import Final, TypeVar

from asgiref.sync import sync_to_async
from django.db import connection
from django.db.models import Model, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import compress_sequence

BATCH: Final = 100
PIECE_BYTES: Final = 1024
"""At least, since each piece costs a change of threads."""
RESTS: Final = 2
"""Times as long as it has worked, so a download leaves most of the interpreter to the moves."""
DRAINED: Final = "murlan.drained"
"""An ASGI extension of our own server: it waits while the reader is behind."""

_Row = TypeVar("_Row", bound=Model)


def batched(rows: QuerySet[_Row], key: str = "pk") -> Iterator[_Row]:
    """No cursor stays open while a slow reader downloads.

    `key` is a unique number that an index holds in order for these rows. Or else each batch would
    sort all the rest.
    """
    last = 0
    while batch := list(rows.filter(**{f"{key}__gt": last}).order_by(key)[:BATCH]):
        yield from batch
        last = getattr(batch[-1], key)


def attachment(
    request: HttpRequest, name: str, text: Iterator[str], content_type: str = "application/json"
) -> StreamingHttpResponse:
    pieces = _joined(text)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    # Django's middleware would make a gzip file of each piece, and browsers read only the first.
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        pieces = compress_sequence(pieces)
        headers["Content-Encoding"] = "gzip"
    drained = getattr(request, "scope", {}).get("extensions", {}).get(DRAINED)
    pulled = _pulled(pieces, drained)
    return StreamingHttpResponse(pulled, content_type=content_type, headers=headers)


def _joined(text: Iterator[str]) -> Iterator[bytes]:
    piece = b""
    for part in text:
        piece += part.encode()
        if len(piece) >= PIECE_BYTES:
            yield piece
            piece = b""
    yield piece


async def _pulled(
    pieces: Iterator[bytes], drained: Callable[[], Awaitable[None]] | None
) -> AsyncIterator[bytes]:
    """Under ASGI, Django reads a plain iterator to its end before it sends anything."""
    while True:
        piece, seconds = await _pull(pieces)
        if piece is None:
            return
        yield piece
        await asyncio.sleep(RESTS * seconds)
        if drained:
            await drained()


@sync_to_async
def _pull(pieces: Iterator[bytes]) -> tuple[bytes | None, float]:
    """The next piece, and the CPU time that it took."""
    began = time.thread_time()
    piece = next(pieces, None)
    if not connection.in_atomic_block:  # A slow reader must not keep one of the pool's.
        connection.close_if_unusable_or_obsolete()
    return piece, time.thread_time() - began
