"""The codes of rooms and tournaments: drawing one, and reading one as people type it."""

import re
import secrets
from typing import Final

# No 0/O, 1/I/L, 2/Z, 5/S, 6/G, 8/B or U/V to confuse: of each such pair one at most is left.
CODE_ALPHABET: Final = "ABCDEFGHJKMNPQRTUWXY3479"
CODE_LENGTH: Final = 6
LONG_CODE_LENGTH: Final = 8
"""A tournament's. It is longer than a room's, so that one field can take either."""

_IN_LINK: Final = re.compile(
    rf"/r/([a-z0-9]{{{CODE_LENGTH}}})(?![a-z0-9])", re.IGNORECASE | re.ASCII
)


def random_code(length: int) -> str:
    return "".join(secrets.choice(CODE_ALPHABET) for _ in range(length))


def read_code(text: str) -> str | None:
    """The code in what someone typed or pasted: `ab3 k9x`, a link, or a message with one."""
    if link := _IN_LINK.search(text):
        return link[1].upper()
    code = _bare(text)
    return code if len(code) == CODE_LENGTH and code.isascii() else None


def read_long_code(text: str) -> str | None:
    """In whatever case and with whatever gaps it was typed."""
    code = _bare(text)
    return code if len(code) == LONG_CODE_LENGTH and set(code) <= set(CODE_ALPHABET) else None


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text)).upper()
