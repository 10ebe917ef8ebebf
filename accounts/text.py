"""What people type for others to read."""

import re
import unicodedata
from typing import Final

# Emoji and some scripts need the joiners, and the flags of Britain's nations need the tags.
_HARMLESS: Final = "".join(("\u200c", "\u200d", *map(chr, range(0xE0020, 0xE0080))))
_MARK: Final = "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff]"
_PILED_MARKS: Final = re.compile(f"({_MARK}{{2}}){_MARK}+")


def is_hidden(char: str) -> bool:
    """A control character, or one that changes how the text around it is laid out."""
    return unicodedata.category(char) in ("Cc", "Cf", "Cs") and char not in _HARMLESS


def plain_line(text: str) -> str:
    """One line, without hidden characters or towers of accents; empty if nothing would show."""
    kept = "".join(char for char in text if char.isspace() or not is_hidden(char))
    line = " ".join(_PILED_MARKS.sub(r"\1", unicodedata.normalize("NFC", kept)).split())
    return line if line.strip(f" {_HARMLESS}") else ""
