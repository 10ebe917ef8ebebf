"""Rate limits, counted in the cache."""

import ipaddress
import math
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Final

from babel.dates import format_timedelta
from django.core.cache import cache
from django.utils.translation import get_language
from django.utils.translation import gettext as _

_COUNTS: Final = 100_000
"""A window is one number, its end times this plus its count, so that both change in one step."""


def try_again_in(seconds: int) -> str:
    """Rounded up, so that whoever waits as long gets in."""
    whole = max(1, seconds) if seconds < 60 else 60 * math.ceil(seconds / 60)
    when = format_timedelta(whole, threshold=1, add_direction=True, locale=get_language() or "en")
    return _("Try again %(when)s.") % {"when": when}


class LimitReachedError(Exception):
    """Too many of something in too short a time."""

    def __init__(self, limit: "Limit", ends: int) -> None:
        super().__init__(limit.name)
        self.seconds_left = max(1, min(limit.seconds, math.ceil(ends - time.time())))

    @property
    def advice(self) -> str:
        """Such as "Try again in 43 minutes.", in the reader's language."""
        return try_again_in(self.seconds_left)


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    seconds: int

    def check(self, who: str | None) -> None:
        """Raise if `who` has used this limit up. None is never limited."""
        if who is not None:
            ends, count = divmod(cache.get(self._key(who), 0), _COUNTS)
            if count >= self.most:
                raise LimitReachedError(self, ends)

    def spend(self, who: str | None) -> None:
        """Of any number of calls at once, no more than the limit succeed."""
        if who is None:
            return
        try:
            window = cache.incr(self._key(who))
        except ValueError:  # No window is open.
            window = math.ceil(time.time() + self.seconds) * _COUNTS + 1
            if not cache.add(self._key(who), window, self.seconds):
                self.spend(who)
                return
        ends, count = divmod(window, _COUNTS)
        if count > self.most:
            self.refund(who)
            raise LimitReachedError(self, ends)

    def refund(self, who: str | None) -> None:
        """For what was spent on something that then did not happen."""
        with suppress(ValueError):  # The window has ended since.
            if who is not None and cache.decr(self._key(who)) % _COUNTS > _COUNTS // 2:
                self.clear(who)  # It was spent in an earlier window, and this one is empty.

    def clear(self, who: str) -> None:
        cache.delete(self._key(who))

    def spend_once(self, who: str | None, on: str) -> None:
        """The same thing again counts for nothing."""
        if who is not None and cache.add(self._key(f"{who}:{on}"), 1, self.seconds):
            self.spend(who)

    def was_spent_on(self, who: str | None, on: str) -> bool:
        return cache.get(self._key(f"{who}:{on}")) is not None

    def _key(self, who: str) -> str:
        return f"limit:{self.name}:{who}"


def network_of(address: str | None) -> str | None:
    """Whom an address stands for in a limit.

    Loopback is nobody: behind a proxy on the same machine it would be everybody.
    """
    try:
        ip = ipaddress.ip_address(address or "")
    except ValueError:
        return None
    if isinstance(ip, ipaddress.IPv6Address):
        ip = ip.ipv4_mapped or ip
    if ip.is_loopback:
        return None
    return str(ipaddress.ip_network((ip, 64), strict=False) if ip.version == 6 else ip)
