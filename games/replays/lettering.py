"""Text measured to fit a picture, in FiraGO Bold, the font that its names are drawn in."""

from functools import cache
from io import BytesIO
from typing import Final, NamedTuple

_SMALLEST_ON_ONE_LINE: Final = 24


class Text(NamedTuple):
    words: str
    size: int


def can_write(words: str) -> bool:
    """Without a box for a missing letter, or a character that XML forbids."""
    return bool(words.strip()) and words.isprintable() and set(words) <= _widths().keys()


def width_of(text: Text) -> int:
    return round(_ems(text.words) * text.size)


def fitted(words: str, size: int, room: int) -> Text:
    """At this size, or as much smaller as it takes."""
    return Text(words, min(size, int(room / max(_ems(words), 1))))


def wrapped(words: str, size: int, room: int) -> list[Text]:
    """On two lines where one would be too small to read, broken between words if that is enough."""
    whole = fitted(words, size, room)
    if whole.size >= _SMALLEST_ON_ONE_LINE:
        return [whole]

    def broken(at: int) -> list[Text]:
        halves = words[:at].strip(), words[at:].strip()
        shared = min(fitted(half, _SMALLEST_ON_ONE_LINE, room).size for half in halves)
        return [Text(half, shared) for half in halves]

    def merit(at: int) -> tuple[int, bool, int]:
        return broken(at)[0].size, words[at - 1] in " ._-", -abs(len(words) - 2 * at)

    return broken(max(range(1, len(words)), key=merit))


def _ems(words: str) -> float:
    widths = _widths()
    return sum(widths.get(letter, 1) for letter in words)


@cache
def _widths() -> dict[str, float]:
    """Of every letter that the font has, in ems. Loaded late, since most processes never draw."""
    from fontTools.ttLib import TTFont  # noqa: PLC0415
    from pymupdf_fonts import myfont  # noqa: PLC0415

    font = TTFont(BytesIO(myfont("figbo")))
    em, metrics = font["head"].unitsPerEm, font["hmtx"]
    return {chr(code): metrics[glyph][0] / em for code, glyph in font.getBestCmap().items()}
