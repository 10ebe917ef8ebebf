"""The site as the world reaches it: its address, and the proxies in front of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from ipaddress import IPv4Network, IPv6Network, ip_network
from typing import Final
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured

Network = IPv4Network | IPv6Network

_LOOPBACK: Final = "127.0.0.0/8,::1"
_PRIVATE: Final = "10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7"
_USUAL_PORTS: Final = {"http": 80, "https": 443}


@dataclass(frozen=True, kw_only=True)
class Public:
    url: str = ""
    """As a browser spells it in an Origin header."""
    host: str = ""
    proxies: tuple[Network, ...] = ()

    @property
    def secure(self) -> bool:
        return self.url.startswith("https:")


def read_public(variables: Mapping[str, str]) -> Public:
    text = variables.get("MURLAN_PUBLIC_URL", "").strip()
    named = variables.get("MURLAN_TRUSTED_PROXIES", "").strip()
    if not text:
        return Public(proxies=_networks(named))
    url = server_url(text, ("http", "https"))
    host = _host(url) if url else ""
    if url is None or not host or url.query or "@" in url.netloc:
        raise ImproperlyConfigured(
            "MURLAN_PUBLIC_URL must look like https://murlan.example.org, with no path."
        )
    port = "" if url.port in (None, _USUAL_PORTS[url.scheme]) else f":{url.port}"
    # The site has no TLS of its own, so under https a private address is a proxy, not a phone.
    usual = f"{_LOOPBACK},{_PRIVATE}" if url.scheme == "https" else _LOOPBACK
    return Public(url=f"{url.scheme}://{host}{port}", host=host, proxies=_networks(named or usual))


def server_url(text: str, schemes: tuple[str, ...]) -> SplitResult | None:
    """None unless the text names a server, with no path."""
    try:
        url = urlsplit(text)
        named = url.scheme in schemes and url.hostname and url.port != 0
    except ValueError:
        return None
    return url if named and url.path in ("", "/") and not url.fragment else None


def _host(url: SplitResult) -> str:
    name = url.hostname or ""
    try:
        return f"[{name}]" if ":" in name else name.encode("idna").decode()
    except UnicodeError:
        return ""


def _networks(text: str) -> tuple[Network, ...]:
    try:
        return tuple(ip_network(part, strict=False) for part in text.replace(",", " ").split())
    except ValueError:
        raise ImproperlyConfigured(
            f"MURLAN_TRUSTED_PROXIES must look like 127.0.0.1,10.0.0.0/8, not {text!r}."
        ) from None
