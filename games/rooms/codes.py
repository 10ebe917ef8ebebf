"""Room codes, as made and as people type them."""

import re
import secrets
from typing import Final

# No 0/O, 1/I/L, 2/Z, 5/S, 6/G, 8/B or U/V to confuse: of each such pair one at most is left.
ALPHABET: Final = "ABCDEFGHJKMNPQRTUWXY3479"
LENGTH: Final = 6

_IN_LINK: Final = re.compile(rf"/r/([a-z0-9]{{{LENGTH}}})(?![a-z0-9])", re.IGNORECASE | re.ASCII)


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read_code(text: str) -> str | None:
    """The code in what someone typed or pasted: `ab3 k9x`, a link, or a message with one."""
    if link := _IN_LINK.search(text):
        return link[1].upper()
    code = "".join(filter(str.isalnum, text)).upper()
    return code if len(code) == LENGTH and code.isascii() else None
