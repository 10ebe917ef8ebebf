"""Sending a large file piece by piece."""

from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import compress_sequence


def json_attachment(request: HttpRequest, name: str, text: Iterator[str]) -> StreamingHttpResponse:
    pieces: Iterator[bytes] = (piece.encode() for piece in text)
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    # Django's middleware would make a gzip file of each piece, and browsers read only the first.
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        pieces = compress_sequence(pieces)
        headers["Content-Encoding"] = "gzip"
    return StreamingHttpResponse(_pulled(pieces), content_type="application/json", headers=headers)


async def _pulled(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django reads a plain iterator to its end before it sends anything."""
    pull = sync_to_async(lambda: next(pieces, None))
    while (piece := await pull()) is not None:
        yield piece
