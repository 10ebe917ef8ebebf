"""Records from files and pasted text, as people save them. No input makes the readers raise."""

import io
import json
import math
import re
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, chain, count
from typing import IO, Any, Final, NamedTuple

from .malformed import Cause, MalformedRecordError, quote
from .record_json import FORMAT, read_record
from .records import Record

MOST_BYTES: Final = 1 << 20
DEEPEST_NESTING: Final = 64

_MOST_DIGITS: Final = 4000
_STRING: Final = r'"(?:[^"\\]++|\\.)*+"?'
_ALL_BUT_BRACKETS: Final = re.compile(rf'{_STRING}|[^"\[\]{{}}]++', re.DOTALL)
_TOKEN: Final = re.compile(rf"({_STRING})(\s*+:)?|[\[\]{{}},]", re.DOTALL)
_KEY_FIRST: Final = re.compile(r'\s*+"\w++"\s*+:')
_FENCE: Final = re.compile(r"\s*+```\w*+\s*+")
# Chats and editors put in no-break spaces and invisible marks, which JSON allows only in strings.
_ODD_SPACE: Final = re.compile(r"[^\S \t]|[\u200b-\u200f\u2060\ufeff]")
_OUTSIDE_STRINGS: Final = re.compile(rf"({_STRING})|{_ODD_SPACE.pattern}", re.DOTALL)


class Entry(NamedTuple):
    """The text of what should be one record, and the line of its file on which it starts."""

    line: int
    text: str


def read_records(source: bytes | str | IO[bytes]) -> Iterator[Record | MalformedRecordError]:
    """Each record of a file that holds one in any layout, or one a line; or why it is none.

    >>> [str(error) for error in read_records("[]")]
    ['line 1: a record is a JSON object whose "format" is "murlan-record"']
    """
    return map(_record_or_error, entries(source))


def read_record_lines(stream: IO[bytes]) -> Iterator[Record | MalformedRecordError]:
    """One record a line, each as soon as its line has arrived. Names may lose their accents."""
    pipe: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
    text = io.TextIOWrapper(pipe, json.detect_encoding(pipe.peek(4)), "replace")
    return map(_record_or_error, _lines(text))


def entries(source: bytes | str | IO[bytes]) -> Iterator[Entry]:
    """At least one, which is blank if the file is. None is parsed, unless it spans lines."""
    text = source if isinstance(source, str) else _decode(source)
    utf8 = io.BytesIO(_unfenced(text).encode(errors="replace"))
    lines = _lines(io.TextIOWrapper(utf8, "utf-8"))
    head: list[Entry] = []
    size = 0
    for line in lines:
        head.append(line)
        size += len(line.text) + 1
        if size > MOST_BYTES + 1:
            break
    if not head:
        yield Entry(0, "")
    elif _is_one_record(head):
        yield _joined(head)
    else:
        yield from chain(head, lines)


def read_entry(entry: Entry) -> tuple[Record, dict[str, Any]]:
    """The record and the JSON that it was made from, or raise `MalformedRecordError`."""
    try:
        data = _parse(entry)
        return read_record(data), data
    except MalformedRecordError as error:
        if "\n" not in entry.text:
            error.line = entry.line
        raise


def _record_or_error(entry: Entry) -> Record | MalformedRecordError:
    try:
        return read_entry(entry)[0]
    except MalformedRecordError as error:
        return error


def _decode(source: bytes | IO[bytes]) -> str:
    from bs4 import UnicodeDammit  # noqa: PLC0415 (slow to load, and few users of the rules need it)

    data = source if isinstance(source, bytes) else source.read()
    # It tries these in order. Libraries that guess from the letters misread some names in UTF-8.
    encodings = [json.detect_encoding(data), "windows-1252"]
    return UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""


def _unfenced(text: str) -> str:
    """Without a chat's backticks and the words outside them. Lines and columns keep their place."""
    start = text.find("{")
    if start < 0 or text.find("`", 0, start) < 0:
        return text
    end = text.find("`", max(start, text.rfind("}")))
    column = start - text.rfind("\n", 0, start) - 1
    return "\n" * text.count("\n", 0, start) + " " * column + text[start : end if end > 0 else None]


def _lines(stream: IO[str]) -> Iterator[Entry]:
    """Those that are not blank. One that is too long comes at once, cut past the limit."""
    for number in count(1):
        if not (line := stream.readline(MOST_BYTES + 2)):
            return
        # Files that were joined together have a byte order mark at each joint.
        text = line.removesuffix("\n").lstrip("\ufeff")
        if not text.isascii() and _ODD_SPACE.search(text):
            text = _OUTSIDE_STRINGS.sub(lambda match: match[1] or " ", text)
        if text.strip() and not _FENCE.fullmatch(text):
            yield Entry(number, text)
        while line and not line.endswith("\n"):
            line = stream.readline(MOST_BYTES)


def _joined(lines: list[Entry]) -> Entry:
    first, texts = lines[0].line, dict(lines)
    return Entry(first, "\n".join(texts.get(n, "") for n in range(first, lines[-1].line + 1)))


def _is_one_record(lines: list[Entry]) -> bool:
    """Tell a record that is spread over lines, even a damaged one, from one record a line."""
    first = lines[0].text.lstrip()
    if len(first) > MOST_BYTES:
        return False
    left_open = first.startswith(("{", "[")) and _depths(first)[-1] > 0
    if not left_open and not any(_KEY_FIRST.match(line.text) for line in lines):
        return False
    try:
        _parse(_joined(lines))
    except MalformedRecordError:
        # The first line may be a record that was cut short; then others follow it.
        later = (line.text.lstrip() for line in lines[1:])
        return not any(text.startswith("{") and FORMAT in text for text in later)
    return True


def _parse(entry: Entry) -> Any:
    text = entry.text
    if not text:
        raise MalformedRecordError(Cause.EMPTY)
    if len(text.encode()) > MOST_BYTES:
        raise MalformedRecordError(Cause.TOO_LARGE)
    if max(_depths(text)) > DEEPEST_NESTING:
        raise MalformedRecordError(Cause.TOO_DEEP)
    try:
        return json.loads(text, parse_int=_integer, parse_constant=partial(_refuse, text))
    except json.JSONDecodeError as error:
        rest = text[error.pos :].partition("\n")[0]
        hand, move = _place_after(text[: error.pos])
        raise MalformedRecordError(
            Cause.BAD_JSON,
            value=quote(rest) if rest else "the end",
            hand=hand,
            move=move,
            line=entry.line + error.lineno - 1,
            column=error.colno,
        ) from None


def _place_after(sound: str) -> tuple[int, int]:
    """The hand and the move in which the sound start of some JSON stops; 0 outside one."""
    path: list[str | int] = []
    for token in _TOKEN.finditer(sound):
        match token[0], path:
            case "{" | "[", _:
                path.append(1 if token[0] == "[" else "")
            case "}" | "]", [*_, _]:
                path.pop()
            case ",", [*_, int(number)]:
                path[-1] = number + 1
            case _, [*_, str()] if token[2]:
                path[-1] = token[1]
    match path:
        case ['"hands"', int(hand), '"moves"', int(move), *_]:
            return hand, move
        case ['"hands"', int(hand), *_]:
            return hand, 0
    return 0, 0


def _integer(digits: str) -> int | float:
    # Python refuses to convert integers of thousands of digits.
    return int(digits) if len(digits) <= _MOST_DIGITS else math.inf


def _refuse(text: str, constant: str) -> None:
    """Python takes NaN and Infinity for JSON, and does not say where it has met one."""
    found = next(match for match in re.finditer(f"{_STRING}|({constant})", text) if match[1])
    raise json.JSONDecodeError(constant, text, found.start())


def _depths(text: str) -> list[int]:
    """How deep the JSON is nested at its start and after each bracket."""
    brackets = _ALL_BUT_BRACKETS.sub("", text)
    return list(accumulate((1 if bracket in "[{" else -1 for bracket in brackets), initial=0))
