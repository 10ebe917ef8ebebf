import codecs
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.rules import Cause, MalformedRecordError, Record, read_record, read_records
from games.rules.record_files import MOST_BYTES, read_record_lines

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
    piped = read_record_lines(io.BufferedReader(io.BytesIO(saved(f"{LINE}\n \n{LINE}"))))
    assert [record.hands for record in piped] == [RECORD.hands] * 2


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-be"])
def test_names_are_never_guessed_at(encoding):
    names = ["Çelik", "Šž€", "Ëndrit", "Zoë"]
    text = json.dumps(DATA | {"players": names, "hands": []}, ensure_ascii=False, indent=2)
    assert [list(record.players) for record in read(text.encode(encoding))] == [names]


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u200b", "\u200e"])
def test_odd_spaces_are_spaces_except_in_text(space):
    assert read(LINE + space) == [RECORD]
    assert read(space + SPREAD.replace("\t", space).replace(": ", f":{space}")) == [RECORD]
    assert read(f"{LINE}\n{space}\n{LINE}") == [RECORD, RECORD]
    [record] = read(LINE.replace("Ana", f'A\\"{space}na') + space)
    assert record.players[0] == f'A"{space}na'


@pytest.mark.parametrize(
    "chat", ["```json\n%s\n```", "```%s```", "`%s`", "Look:\r\n```\n%s\n```\nWho won?", "```\n%s"]
)
def test_a_chats_fence_and_the_words_around_it_are_passed_over(chat):
    assert read(chat % LINE) == read(chat % SPREAD) == [RECORD]


def test_records_may_have_a_fence_each_and_names_may_have_backticks():
    assert read(f"```json\n{LINE}\n```\n" * 2) == [RECORD, RECORD]
    [record] = read("```" + LINE.replace("Ana", "```") + "```")
    assert record.players[0] == "```"


@pytest.mark.parametrize("flaw", ["?", "NaN", "-Infinity"])
def test_broken_json_on_one_line_is_placed_by_column_hand_and_move(flaw):
    data = golden()
    data["hands"][2]["moves"][11]["seat"] = "?"
    text = "```" + json.dumps(data).replace('"?"', flaw) + "```"
    [error] = read_records(f"\n{text}")
    assert str(error).startswith(f"line 2, column {text.index(flaw) + 1}, hand 3, move 12: not")
    [error] = read_records(LINE.replace('"deal": [', '"deal": [,'))
    assert (error.hand, error.move) == (1, 0)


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


@pytest.mark.parametrize("text", [f"// saved\n{SPREAD}", SPREAD[1:]])
def test_a_bad_first_line_does_not_make_a_fault_of_every_other(text):
    assert read(text) == [Cause.BAD_JSON]


def test_brackets_in_text_are_not_nesting():
    [record] = read(LINE.replace("Ana", '\\"' + "[" * 500))
    assert isinstance(record, Record)


def test_the_size_limit_is_exact_and_applies_to_each_record():
    largest = LINE + " " * (MOST_BYTES - len(LINE.encode()))
    assert read(f"{largest}\n{largest} \n{largest}") == [RECORD, Cause.TOO_LARGE, RECORD]


@pytest.mark.parametrize("filler", [b"0,", b"0,      \n"])
def test_a_record_that_is_too_large_is_one_fault(filler):
    assert read(io.BytesIO(b'{"a": [' + filler * MOST_BYTES * 2)) == [Cause.TOO_LARGE]


def test_an_endless_line_in_a_pipe_is_refused_before_its_end_is_read():
    stream = io.BytesIO(b"[" + b"0," * MOST_BYTES * 2)
    answers = read_record_lines(io.BufferedReader(stream))
    assert next(answers).cause is Cause.TOO_LARGE
    assert stream.tell() < 1.5 * MOST_BYTES


@examples(200)
@given(st.sampled_from([LINE, SPREAD, ""]), st.integers(0, 900), st.binary(max_size=8))
def test_any_bytes_give_records_or_printable_errors(text, place, noise):
    results = list(read_records(text.encode()[:place] + noise + text.encode()[place + 1 :]))
    assert results
    assert all(str(r).isprintable() for r in results if isinstance(r, MalformedRecordError))
