"""The picture of a game's outcome: laid out as SVG, drawn as PNG and kept."""

import hashlib
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path
from typing import Final, NamedTuple

from django.contrib.staticfiles import finders
from django.core.cache.backends.locmem import LocMemCache
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from accounts.limits import Limit
from games.replays.lettering import Text, can_write, fitted, width_of, wrapped
from games.replays.outcome import Holder, Outcome, Side, unnamed
from games.table import wording

BY_ADDRESS: Final = Limit("pictures", 300, 3600)
BY_SITE: Final = Limit("all-pictures", 60, 60)

_WIDTH: Final = 1200
_MARGIN: Final = 48
_GAP: Final = 24
_WINNERS_SHARE: Final = 1.35
"""Of the width, against another player's 1. Teams share it evenly."""

_kept: Final = LocMemCache("pictures", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 100}})
_drawing: Final = threading.Lock()


class _Sitter(NamedTuple):
    x: int
    """From the middle of their card."""
    face: str
    initial: str
    name: list[Text]
    note: Text


class _Card(NamedTuple):
    x: int
    """Of its middle."""
    width: int
    side: Side
    title: Text
    title_width: int
    sitters: list[_Sitter]
    laurel: int
    """How far from the middle its branches stand; 0 for none."""


def svg_of(outcome: Outcome, host: str) -> str:
    """All that is drawn, so its digest names the picture."""
    caveat = fitted(outcome.caveat, 26, 640)
    context = {
        "cards": _cards(outcome),
        "terms": fitted(outcome.terms, 26, 680),
        "caveat": caveat,
        "caveat_width": width_of(caveat) + 40,
        "host": fitted(host, 32, 1000),
        "logo": _drawing_in("img/logo.svg"),
        "faces": _drawing_in("img/avatars.svg"),
    }
    return render_to_string("replays/picture.svg", context)


def digest_of(svg: str) -> str:
    return hashlib.sha256(svg.encode()).hexdigest()[:32]


def png_of(svg: str, network: str | None) -> bytes:
    """Only a picture that has to be drawn counts towards the limits."""
    key = digest_of(svg)
    png: bytes | None = _kept.get(key)
    if png is None:
        with _drawing:  # A whole table asks at once, and one drawing serves them all.
            png = _kept.get(key)
            if png is None:
                BY_SITE.check("site")
                BY_ADDRESS.spend(network)
                BY_SITE.spend("site")
                png = _draw(svg)
                _kept.set(key, png)
    return png


def _draw(svg: str) -> bytes:
    # -P keeps the modules beside the program from hiding others.
    command = [sys.executable, "-P", str(Path(__file__).with_name("rasteriser.py"))]
    return subprocess.check_output(command, input=svg.encode(), timeout=30)  # noqa: S603


def _cards(outcome: Outcome) -> list[_Card]:
    shares = [_WINNERS_SHARE if side.won and len(side.seats) == 1 else 1 for side in outcome.sides]
    room = _WIDTH - 2 * _MARGIN - (len(shares) - 1) * _GAP
    cards, left = [], _MARGIN
    for side, share in zip(outcome.sides, shares, strict=True):
        width = round(room * share / sum(shares))
        cards.append(_card(outcome, side, left + width // 2, width))
        left += width + _GAP
    return cards


def _card(outcome: Outcome, side: Side, x: int, width: int) -> _Card:
    if side.won:
        words = str(wording.DRAW) if outcome.draw else pgettext("over the winners", "Victory")
    else:
        words = str(wording.PLACE_NAMES[side.place]) if len(outcome.sides) > 2 else ""
    title = fitted(words, 26, width - 110)
    column = (width - 24) // len(side.seats)
    first = -column * (len(side.seats) - 1) // 2
    sitters = [
        _sitter(seat, holders, first + number * column, column - 20)
        for number, (seat, holders) in enumerate(side.seats.items())
    ]
    title_width = width_of(title) + (84 if side.won else 44)
    laurel = 28 + 37 * max(2, len(str(side.score)))
    has_laurel = side.won and laurel + 48 <= width // 2
    return _Card(x, width, side, title, title_width, sitters, laurel if has_laurel else 0)


def _sitter(seat: int, holders: list[Holder], x: int, room: int) -> _Sitter:
    *earlier, holder = holders
    if not can_write(holder.name):
        holder = holder._replace(name=unnamed(seat), named=False)
    if holder.bot_level:
        level = wording.SEATED_LEVELS.get(holder.bot_level)
        note = f"{_('Bot')} · {level}" if level else _("Bot")
    elif holder.absent:
        note = _("A bot stood in")
    elif earlier:
        note = pgettext("a game's result", "Joined under way")
    else:
        note = ""
    first = holder.name.strip()[0]
    initial = first.title()[0] if can_write(first.title()) else first
    return _Sitter(
        x=x,
        face=holder.face,
        initial=initial if holder.named else "",
        name=wrapped(holder.name, 36, room),
        note=fitted(note, 20, room),
    )


@cache
def _drawing_in(name: str) -> SafeString:
    path = finders.find(name)
    assert isinstance(path, str)
    return SafeString(Path(path).read_text("utf-8"))
