"""Rate limits, counted in the cache."""

import ipaddress
from dataclasses import dataclass

from django.core.cache import cache


class LimitReachedError(Exception):
    """Too many of something in too short a time."""

    def __init__(self, limit: "Limit") -> None:
        super().__init__(limit.name)
        self.lasts_an_hour = limit.seconds >= 3600


@dataclass(frozen=True)
class Limit:
    name: str
    most: int
    seconds: int

    def check(self, who: str | None) -> None:
        """Raise if `who` has used this limit up. None is never limited."""
        if who is not None and cache.get(self._key(who), 0) >= self.most:
            raise LimitReachedError(self)

    def spend(self, who: str | None) -> None:
        self.check(who)
        if who is not None and not cache.add(self._key(who), 1, self.seconds):
            try:
                cache.incr(self._key(who))
            except ValueError:  # The window ended between the two calls.
                cache.add(self._key(who), 1, self.seconds)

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
