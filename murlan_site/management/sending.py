"""The few WebSocket frames that make nearly all traffic, and writing them at once."""

import struct
from typing import Final

from twisted.internet.tcp import Connection

PING: Final = b"\x89\x00"
_PONG: Final = b"\x8a\x80"
_MASK_BYTES: Final = 4
_SHORT: Final = 512


def is_pong(data: bytes) -> bool:
    """The answer to `PING`, and nothing more."""
    return len(data) == len(_PONG) + _MASK_BYTES and data.startswith(_PONG)


def short_text(data: bytes) -> bytes | None:
    """The text of a browser's frame, if this is one whole, short message in ASCII, as taps are."""
    if not 2 + _MASK_BYTES < len(data) <= _SHORT or data[0] != 0x81:
        return None
    size, start = data[1] - 0x80, 2
    if size == 126:
        size, start = int.from_bytes(data[2:4]), 4
    mask, masked = data[start : start + _MASK_BYTES], data[start + _MASK_BYTES :]
    if size != len(masked) or (start == 2) != (size < 126):
        return None
    key = (mask * (size // _MASK_BYTES + 1))[:size]
    text = (int.from_bytes(masked) ^ int.from_bytes(key)).to_bytes(size)
    return text if text.isascii() else None


def text_frame(text: str) -> bytes:
    """RFC 6455, section 5.2: a whole message from a server, its length in the shortest form."""
    payload = text.encode()
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", 0x81, size) + payload
    if size < 1 << 16:
        return struct.pack("!BBH", 0x81, 126, size) + payload
    return struct.pack("!BBQ", 0x81, 127, size) + payload


def send_now(transport: object, data: bytes) -> bytes:
    """Hand the kernel what it will take, and return the rest.

    Twisted would buffer it, ask to be told when the socket can be written to, and cancel that
    again a turn of the loop later, which costs more than the writing.
    """
    if not isinstance(transport, Connection) or not transport.connected or transport.TLS:
        return data
    if transport.dataBuffer or transport._tempDataBuffer:
        return data
    sent = transport.writeSomeData(data)
    # After an error, the usual way finds the connection lost.
    return data[sent:] if isinstance(sent, int) else data
