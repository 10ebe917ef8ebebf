"""Takes a visitor's address and scheme from the proxies that the host trusts, and no others."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Any

from murlan_site.public import Public

logger = logging.getLogger(__name__)

_Scope = dict[str, Any]
_Application = Callable[[Any, Any, Any], Awaitable[None]]


def behind_proxies(application: _Application, public: Public) -> _Application:
    """For pages and sockets alike."""

    async def forwarded(scope: _Scope, receive: Any, send: Any) -> None:
        await application(as_sent(scope, public), receive, send)

    return forwarded


def as_sent(scope: _Scope, public: Public) -> _Scope:
    peer = _read_address(scope["client"][0]) if scope.get("client") else None
    hops = _values(scope, b"x-forwarded-for")
    if peer is None or not _is_proxy(peer, public):
        if hops:
            _warn_once()
        return scope
    # Each proxy adds on the right, so whatever lies left of the visitor is the visitor's own word.
    for hop in reversed(hops):
        if not _is_proxy(peer, public) or (address := _read_address(hop)) is None:
            break
        peer = address
    schemes = _values(scope, b"x-forwarded-proto")
    secure = schemes[0].lower() in ("https", "wss") if schemes else public.secure
    scheme = ("http" if scope["type"] == "http" else "ws") + ("s" if secure else "")
    return {**scope, "client": [str(peer), 0], "scheme": scheme}


def _values(scope: _Scope, header: bytes) -> Sequence[str]:
    lines = (value.decode("latin1") for name, value in scope["headers"] if name == header)
    return [part.strip() for line in lines for part in line.split(",")]


def _read_address(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port."""
    if text.startswith("["):
        text = text[1:].partition("]")[0]
    elif text.count(":") == 1:
        text = text.partition(":")[0]
    try:
        address = ip_address(text)
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address


def _is_proxy(address: IPv4Address | IPv6Address, public: Public) -> bool:
    return any(address in network for network in public.proxies)


@cache
def _warn_once() -> None:
    logger.warning(
        "X-Forwarded-For came from an address that is not trusted, and was ignored. If that is "
        "your proxy, set MURLAN_PUBLIC_URL, and name the proxy in MURLAN_TRUSTED_PROXIES."
    )
