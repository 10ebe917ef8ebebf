import codecs
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules import Cause, MalformedRecordError, Record, read_record, read_records
from games.rules.record_files import MOST_BYTES

from .samples import golden
from .strategies import examples

DATA = golden() | {"hands": golden()["hands"][:1]}
RECORD = read_record(DATA)
LINE = json.dumps(DATA, ensure_ascii=False)
SPREAD = json.dumps(DATA, ensure_ascii=False, indent="\t")


def read(source):
    return [getattr(each, "cause", each) for each in read_records(source)]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "utf-16-le"),
        (b"", "utf-16-be"),
    ],
)
def test_files_read_the_same_however_they_are_saved(mark, encoding, newline):
    def saved(text):
        return mark + text.replace("\n", newline).encode(encoding)

    assert read(saved(f"\n{SPREAD}\n\n")) == [RECORD]
    assert read(saved(f"{LINE}\n \n{LINE}")) == [RECORD, RECORD]


def test_joined_files_may_each_bring_a_byte_order_mark():
    assert read(f"\ufeff{LINE}\n" * 2) == [RECORD, RECORD]


def test_a_line_separator_in_a_name_ends_no_line():
    [record] = read(LINE.replace("Ana", "A\u2028na"))
    assert record.players[0] == "A\u2028na"


@pytest.mark.parametrize("source", [b"", " \r\n\n", codecs.BOM_UTF8, codecs.BOM_UTF16_LE])
def test_an_empty_file_is_a_fault(source):
    assert read(source) == [Cause.EMPTY]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        pytest.param("hello", Cause.BAD_JSON, id="words"),
        pytest.param("{", Cause.BAD_JSON, id="a brace"),
        pytest.param(LINE[:200], Cause.BAD_JSON, id="cut short"),
        pytest.param(LINE.replace(": 21", ": NaN"), Cause.BAD_JSON, id="NaN"),
        pytest.param(LINE.replace(": 21", ": " + "9" * 9000), Cause.BAD_TARGET, id="huge integer"),
        pytest.param("null", Cause.UNKNOWN_FORMAT, id="other JSON"),
        pytest.param("[" * 100_000, Cause.TOO_DEEP, id="deep"),
        pytest.param(LINE.replace("Ana", "a" * 3 * MOST_BYTES), Cause.TOO_LARGE, id="large"),
    ],
)
def test_a_faulty_line_does_not_stop_the_rest(line, cause):
    assert read(line) == [cause]
    assert read(f"{line}\n{LINE}\n{line}\n{line}\n{LINE}") == [cause, RECORD, cause, cause, RECORD]


def test_a_damaged_record_over_many_lines_is_one_fault_that_names_the_line():
    [error] = read_records("\n" + SPREAD.replace('"version":', '"version"'))
    assert (error.cause, error.line) == (Cause.BAD_JSON, 4)


@pytest.mark.parametrize("text", [f"// saved\n{SPREAD}", f"```json\n{SPREAD}\n```", SPREAD[1:]])
def test_a_bad_first_line_does_not_make_a_fault_of_every_other(text):
    assert read(text) == [Cause.BAD_JSON]


def test_brackets_in_text_are_not_nesting():
    [record] = read(LINE.replace("Ana", '\\"' + "[" * 500))
    assert isinstance(record, Record)


def test_the_size_limit_is_exact_and_applies_to_each_record():
    largest = LINE + " " * (MOST_BYTES - len(LINE.encode()))
    assert read(f"{largest}\n{largest} \n{largest}") == [RECORD, Cause.TOO_LARGE, RECORD]


@pytest.mark.parametrize("filler", [b"0,", b"0,      \n"])
def test_a_record_that_is_too_large_is_refused_before_its_end_is_read(filler):
    stream = io.BytesIO(b'{"a": [' + filler * MOST_BYTES * 2)
    assert next(read_records(stream)).cause is Cause.TOO_LARGE
    assert stream.tell() < 1.5 * MOST_BYTES


@examples(200)
@given(st.sampled_from([LINE, SPREAD, ""]), st.integers(0, 900), st.binary(max_size=8))
def test_any_bytes_give_records_or_printable_errors(text, place, noise):
    results = list(read_records(text.encode()[:place] + noise + text.encode()[place + 1 :]))
    assert results
    assert all(str(r).isprintable() for r in results if isinstance(r, MalformedRecordError))
