import pytest

from accounts.handles import handle_of, player_id_of
from accounts.text import plain_line


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  two\r\nlines\t", "two lines"),
        ("a\u202eb\u2066c\x00d\ud800", "abcd"),
        ("e\u0308", "ë"),
        ("x" + "\u0336" * 40, "x\u0336\u0336"),
        ("👨\u200d👩\u200d👧", "👨\u200d👩\u200d👧"),
        ("\u200d \u200b", ""),
        ("\u3164 \u2800\uffa0\ufe0f", ""),
        ("\u2764\ufe0f", "\u2764\ufe0f"),
    ],
)
def test_typed_text_becomes_one_plain_line(typed, kept):
    assert plain_line(typed) == kept


def test_a_handle_names_its_player_and_no_neighbour():
    handle = handle_of(41)
    assert player_id_of(handle) == 41
    for wrong in (handle.replace("29-", "2a-"), "29", "", "-", "ë", "9" * 5000):
        assert player_id_of(wrong) is None
