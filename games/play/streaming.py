"""Sending a large file piece by piece."""

from collections.abc import AsyncIterator, Iterator
from typing import Final, TypeVar

from asgiref.sync import sync_to_async
from django.db.models import Model, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import compress_sequence

BATCH: Final = 100

_Row = TypeVar("_Row", bound=Model)


def batched(rows: QuerySet[_Row]) -> Iterator[_Row]:
    """No cursor stays open while a slow reader downloads."""
    last = 0
    while batch := list(rows.filter(pk__gt=last).order_by("pk")[:BATCH]):
        yield from batch
        last = batch[-1].pk


def attachment(
    request: HttpRequest, name: str, text: Iterator[str], content_type: str = "application/json"
) -> StreamingHttpResponse:
    pieces: Iterator[bytes] = (piece.encode() for piece in text)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    # Django's middleware would make a gzip file of each piece, and browsers read only the first.
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        pieces = compress_sequence(pieces)
        headers["Content-Encoding"] = "gzip"
    return StreamingHttpResponse(_pulled(pieces), content_type=content_type, headers=headers)


async def _pulled(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django reads a plain iterator to its end before it sends anything."""
    pull = sync_to_async(lambda: next(pieces, None))
    while (piece := await pull()) is not None:
        yield piece
