"""What a player may be called."""

import itertools
import re
import secrets
import unicodedata
from collections.abc import Container
from typing import Final

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

SHORTEST: Final = 2
LONGEST: Final = 20
_BEFORE_NUMBER: Final = 10
"""Characters. The number must still show under a seat on a phone."""

_GUEST_NAMES: Final = (
    "Shqiponja", "Ariu", "Dhelpra", "Ujku", "Dreri", "Sorkadhja", "Rrëqebulli", "Pelikani",
    "Delfini", "Bilbili", "Lejleku", "Ketri", "Iriqi", "Bufi", "Mjellma", "Flutura",
    "Skifteri", "Pëllumbi", "Thëllëza", "Lepuri", "Korani", "Bleta", "Vidra", "Pulëbardha",
)  # fmt: skip
_LOOK_ALIKES: Final = str.maketrans("01i\u0131łøđ", "ollllod")
_RESERVED_WORDS: Final = frozenset({"bot", "bots", "mod", "staff", "stafi", "support", "deleted"})
_RESERVED_PARTS: Final = (
    "admin",
    "moderator",
    "moderation",
    "amministrator",
    "murlanteam",
    "murlanofficial",
)


def friendly_name() -> str:
    """An animal of Albania and a number."""
    return f"{secrets.choice(_GUEST_NAMES)} {10 + secrets.randbelow(90)}"


def is_friendly(name: str) -> bool:
    animal, _, number = name.partition(" ")
    return animal in _GUEST_NAMES and re.fullmatch("[1-9][0-9]", number) is not None


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).split())


def name_key(name: str) -> str:
    """The same for names that differ only in case, accents, punctuation or look-alike letters."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(filter(str.isalnum, letters)).translate(_LOOK_ALIKES)


def numbered(name: str, taken: Container[str]) -> str:
    """With the first number that sets it apart from these keys."""
    names = (f"{name[:_BEFORE_NUMBER].strip()} {n}" for n in itertools.count(2))
    return next(one for one in names if name_key(one) not in taken)


def length_rule() -> str:
    lengths = {"shortest": SHORTEST, "longest": LONGEST}
    return _("A name has %(shortest)d to %(longest)d characters.") % lengths


def validate_guest_name(name: str) -> None:
    if not SHORTEST <= len(name) <= LONGEST:
        raise ValidationError(length_rule())
    if not name_key(name) or not all(_is_visible(char) or char in " ._-'’" for char in name):
        raise ValidationError(_("Use letters and digits; dots and dashes are fine between them."))
    if _passes_for_the_site(name):
        raise ValidationError(_("That name could pass for a bot or for the site's staff."))


def validate_account_name(name: str) -> None:
    """Stricter than a guest's name, since it is unique and goes into addresses."""
    validate_guest_name(name)
    if not all(char in "0123456789._-" or _is_latin(char) for char in name):
        raise ValidationError(
            _("Use Latin letters (ë and ç too), digits, dots, dashes or underscores, no spaces.")
        )


def _is_visible(char: str) -> bool:
    # Unicode counts the blank Hangul fillers as letters.
    return char.isalnum() and "FILLER" not in unicodedata.name(char, "FILLER")


def _is_latin(char: str) -> bool:
    return unicodedata.name(char, "").startswith("LATIN ")


def _passes_for_the_site(name: str) -> bool:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    words = {name_key(word) for word in (name, *re.split(r"[\W\d_]+", spaced), *spaced.split())}
    parts = tuple(map(name_key, _RESERVED_PARTS))
    return (
        name_key(name) == "murlan"
        or any(name_key(word) in words for word in _RESERVED_WORDS)
        or any(word.startswith(parts) or word.endswith(parts) for word in words)
    )
