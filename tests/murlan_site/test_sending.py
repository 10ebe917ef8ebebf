import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.frames import Frame, Opcode

from murlan_site.management.sending import PING, is_pong, short_text, text_frame


def from_browser(data, opcode=Opcode.TEXT, *, fin=True):
    return Frame(opcode, data, fin).serialize(mask=True)


@pytest.mark.parametrize("size", [2, 124, 126, 65_534, 65_536])
def test_frames_are_those_that_a_library_would_send(size):
    text = "ë" * (size // 2)
    assert text_frame(text) == Frame(Opcode.TEXT, text.encode()).serialize(mask=False)
    assert Frame(Opcode.PING, b"").serialize(mask=False) == PING


@given(st.text(st.characters(codec="ascii"), min_size=1, max_size=400))
def test_a_tap_is_read_whole_and_only_whole(text):
    frame = from_browser(text.encode())
    assert short_text(frame) == text.encode()
    assert [short_text(other) for other in (frame[:-1], frame + b"x", frame * 2)] == [None] * 3


@pytest.mark.parametrize("size", [125, 126, 127, 400])
def test_a_tap_is_read_in_either_form_of_its_length(size):
    assert short_text(from_browser(b"x" * size)) == b"x" * size


@pytest.mark.parametrize(
    "frame",
    [
        from_browser("Tungjatjeta, Mirë".encode()),
        from_browser(b"\xff\xfe"),
        from_browser(b"half", fin=False),
        from_browser(b"bytes", Opcode.BINARY),
        from_browser(b"x" * 600),
        from_browser(b"more", Opcode.PONG),
        Frame(Opcode.TEXT, b"not masked").serialize(mask=False),
        b"\x81\xfe\x00\x01maskx",
    ],
    ids=range(8),
)
def test_whatever_is_unusual_is_left_to_autobahn(frame):
    assert (short_text(frame), is_pong(frame)) == (None, False)
