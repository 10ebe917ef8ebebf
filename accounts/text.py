"""What people type for others to read."""

import re
import unicodedata
from typing import Final

# Emoji and some scripts need the joiners, and the flags of Britain's nations need the tags.
_HARMLESS: Final = "".join(("\u200c", "\u200d", *map(chr, range(0xE0020, 0xE0080))))
# Unicode counts these as letters, symbols or marks, but alone they draw nothing.
_BLANKS: Final = "".join(
    (
        "\u034f\u115f\u1160\u17b4\u17b5\u180b\u180c\u180d\u180f\u2800\u3164\uffa0",
        *map(chr, (*range(0xFE00, 0xFE10), *range(0xE0100, 0xE01F0))),
    )
)
_MARK: Final = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]"
_PILED_MARKS: Final = re.compile(f"({_MARK}{{2}}){_MARK}+")


def is_hidden(char: str) -> bool:
    """A control character, or one that changes how the text around it is laid out."""
    return unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in _HARMLESS


def plain_line(text: str) -> str:
    """One line, without hidden characters or towers of accents; empty if nothing would show."""
    kept = "".join(char for char in text if char.isspace() or not is_hidden(char))
    line = " ".join(_PILED_MARKS.sub(r"\1", unicodedata.normalize("NFC", kept)).split())
    return line if line.strip(f" {_HARMLESS}{_BLANKS}") else ""
