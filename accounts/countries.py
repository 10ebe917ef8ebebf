"""Countries by their ISO 3166-1 codes, named in the reader's language."""

import unicodedata
from functools import cache
from typing import Final

from babel import Locale
from django.conf import settings
from django.utils.translation import get_language

# Unicode names these too, but they are unions, outlying islands or placeholders.
_NOT_COUNTRIES: Final = frozenset(
    {"AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ"}
)


def countries() -> dict[str, str]:
    """Names by code, in alphabetical order. Kosovo is XK."""
    return _countries_in(get_language() or settings.LANGUAGE_CODE)


@cache
def _countries_in(language: str) -> dict[str, str]:
    named = [
        (code, name)
        for code, name in Locale.parse(language, sep="-").territories.items()
        if code.isalpha() and code not in _NOT_COUNTRIES
    ]
    return dict(sorted(named, key=lambda pair: unicodedata.normalize("NFKD", pair[1].casefold())))
