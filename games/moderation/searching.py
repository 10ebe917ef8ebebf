"""Matching text as names are compared, though SQLite folds only ASCII and neither folds accents."""

import re
from collections import defaultdict
from functools import cache
from typing import Any, Final

from django.db import connection
from django.db.models import F, Lookup, Q, QuerySet

from accounts.models import Sanction, SanctionKind
from accounts.names import name_key
from games.rooms.codes import read_long_code

_GAP: Final = "[ ._'’-]*"
_ALPHABETS: Final = range(0x2000)
"""Latin, Greek and Cyrillic, with their accented letters."""
_LONGEST_KEY: Final = 60
"""Longer text is matched as typed, since a database limits the size of a pattern."""
_TOURNAMENT_LINK: Final = re.compile(r"/tournaments/(\w+)")


class _Glob(Lookup):  # type: ignore[type-arg]
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        column, params = self.process_lhs(compiler, connection)
        return f"{column} GLOB %s", [*params, self.rhs]


def containing(field: str, text: str) -> Q:
    as_typed, pattern = Q(**{f"{field}__icontains": text}), _pattern(text)
    if not pattern:
        return as_typed
    alike = Q(**{f"{field}__regex": pattern})
    if connection.vendor == "sqlite":  # It calls Python for each row that a regex is tried on.
        alike = Q(_Glob(F(field), f"*{pattern.replace(_GAP, '*')}*")) & alike
    return as_typed | alike


def equal_to(field: str, text: str) -> Q:
    as_typed, pattern = Q(**{f"{field}__iexact": text}), _pattern(text)
    return as_typed | Q(**{f"{field}__regex": f"^{_GAP}{pattern}{_GAP}$"}) if pattern else as_typed


def once_called(text: str) -> QuerySet[Any, Any]:
    """The ids of players who lost such a name to a reset. An account still logs in with it."""
    resets = Sanction.objects.filter(kind=SanctionKind.NAME_RESET, player__deleted_at=None)
    return resets.filter(containing("removed", text)).values("player")


def tournament_code(text: str) -> str:
    """Typed, or in a pasted link. Empty if there is none."""
    link = _TOURNAMENT_LINK.search(text)
    return read_long_code(link[1] if link else text) or ""


def _pattern(text: str) -> str:
    """A key has only letters and digits, so nothing in it needs escaping."""
    key = name_key(text)
    if len(key) > _LONGEST_KEY:
        return ""
    return _GAP.join(f"[{_spellings().get(letter, letter)}]" for letter in key)


@cache
def _spellings() -> dict[str, str]:
    """For each letter of a key, the characters that fold to it."""
    found: dict[str, str] = defaultdict(str)
    for char in map(chr, _ALPHABETS):
        found[name_key(char)] += char
    return dict(found)
