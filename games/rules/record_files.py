"""Records from files and pasted text, as people save them. No input makes these raise."""

import codecs
import io
import json
import math
import re
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import IO, Final, NamedTuple

from .malformed import Cause, MalformedRecordError, quote
from .record_json import FORMAT, read_record
from .records import Record

MOST_BYTES: Final = 1 << 20
DEEPEST_NESTING: Final = 64

_CHUNK: Final = 1 << 16
_MOST_DIGITS: Final = 4000
_ALL_BUT_BRACKETS: Final = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)
_KEY_FIRST: Final = re.compile(r'\s*+"\w++"\s*+:')
_UNDECODED: Final = re.compile("[\udc80-\udcff]")


class _Line(NamedTuple):
    number: int
    text: str


def read_records(source: bytes | str | IO[bytes]) -> Iterator[Record | MalformedRecordError]:
    """Each record of a file that holds one in any layout, or one a line; or why it is none.

    >>> [str(error) for error in read_records("[]")]
    ['line 1: a record is a JSON object whose "format" is "murlan-record"']
    """
    if isinstance(source, str):
        source = source.encode(errors="replace")
    lines = _lines(io.BytesIO(source) if isinstance(source, bytes) else source)
    head: list[_Line] = []
    size = 0
    for line in lines:
        head.append(line)
        size += len(line.text) + 1
        if size > MOST_BYTES + 1:
            break
    if not head:
        yield MalformedRecordError(Cause.EMPTY)
    elif _is_one_record(head):
        yield _read(head)
    else:
        yield from (_read([line]) for line in chain(head, lines))


def read_record_lines(stream: IO[bytes]) -> Iterator[Record | MalformedRecordError]:
    """One record a line, each as soon as its line has arrived."""
    return (_read([line]) for line in _lines(stream))


def _is_one_record(lines: list[_Line]) -> bool:
    """Tell a record that is spread over lines, even a damaged one, from one record a line."""
    first = lines[0].text.lstrip()
    if len(first) > MOST_BYTES:
        return False
    left_open = first.startswith(("{", "[")) and _depths(first)[-1] > 0
    if not left_open and not any(_KEY_FIRST.match(line.text) for line in lines):
        return False
    try:
        _parse(lines)
    except MalformedRecordError:
        # The first line may be a record that was cut short; then others follow it.
        later = (line.text.lstrip() for line in lines[1:])
        return not any(text.startswith("{") and FORMAT in text for text in later)
    return True


def _read(lines: list[_Line]) -> Record | MalformedRecordError:
    try:
        return read_record(_parse(lines))
    except MalformedRecordError as error:
        if len(lines) == 1:
            error.line = lines[0].number
        return error


def _parse(lines: list[_Line]) -> object:
    text = "\n".join(line.text for line in lines)
    encoded = text.encode(errors="surrogateescape")
    if len(encoded) > MOST_BYTES:
        raise MalformedRecordError(Cause.TOO_LARGE)
    if _UNDECODED.search(text):
        # Not UTF-8, so most likely the Western code page of Windows. Only names can differ.
        text = encoded.decode("cp1252", errors="replace")
    if max(_depths(text)) > DEEPEST_NESTING:
        raise MalformedRecordError(Cause.TOO_DEEP)
    try:
        return json.loads(text, parse_int=_integer, parse_constant=_refuse_constant)
    except json.JSONDecodeError as error:
        rest = text[error.pos :].partition("\n")[0]
        raise MalformedRecordError(
            Cause.BAD_JSON,
            value=quote(rest) if rest else "the end",
            line=lines[error.lineno - 1].number,
        ) from None


def _integer(digits: str) -> int | float:
    # Python refuses to convert integers of thousands of digits.
    return int(digits) if len(digits) <= _MOST_DIGITS else math.inf


def _refuse_constant(name: str) -> None:
    raise MalformedRecordError(Cause.BAD_JSON, value=name)


def _depths(text: str) -> list[int]:
    """How deep the JSON is nested at its start and after each bracket."""
    brackets = _ALL_BUT_BRACKETS.sub("", text)
    return list(accumulate((1 if bracket in "[{" else -1 for bracket in brackets), initial=0))


def _lines(stream: IO[bytes]) -> Iterator[_Line]:
    """The lines that are not blank. One that is too long comes at once, cut past the limit."""
    number, pending, skipping = 1, "", False
    for chunk in chain(_decode(_chunks(stream)), "\n"):
        *ended, unended = chunk.split("\n")
        for part in ended:
            # Files that were joined together have a byte order mark at each joint.
            text = (pending + part).lstrip("\ufeff")
            if text.strip() and not skipping:
                yield _Line(number, text)
            number, pending, skipping = number + 1, "", False
        if not skipping:
            pending += unended
        if len(pending) > MOST_BYTES + 1:
            yield _Line(number, pending)
            pending, skipping = "", True


def _chunks(stream: IO[bytes]) -> Iterator[bytes]:
    # read1 returns what a pipe holds now, where read would wait for the chunk to fill.
    read = getattr(stream, "read1", stream.read)
    chunk = stream.read(2)
    while chunk:
        yield chunk
        chunk = read(_CHUNK)


def _decode(chunks: Iterator[bytes]) -> Iterator[str]:
    start = next(chunks, b"")
    if start == codecs.BOM_UTF16_LE or start[1:2] == b"\0":
        encoding, errors = "utf-16-le", "replace"
    elif start == codecs.BOM_UTF16_BE or start[:1] == b"\0":
        encoding, errors = "utf-16-be", "replace"
    else:
        encoding, errors = "utf-8", "surrogateescape"
    characters = codecs.getincrementaldecoder(encoding)(errors)
    decoder = io.IncrementalNewlineDecoder(characters, translate=True)
    for chunk in chain([start], chunks):
        yield decoder.decode(chunk)
    yield decoder.decode(b"", final=True)
