"""Where the site listens, and the addresses at which people reach it."""

import errno
import os
import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self

from django.conf import settings
from django.core.management import CommandError

HIGHEST_PORT = 65535
# Reserved for documentation, so that only the default route leads there.
BEYOND_THE_NETWORK = ("203.0.113.1", 9)


@dataclass(frozen=True)
class Address:
    ip: IPv4Address | IPv6Address
    port: int

    @classmethod
    def parse(cls, host: str, port: str) -> Self:
        """Resolve what was typed; a name that has both kinds of address gives its IPv4 one."""
        if not (port.isdecimal() and 1 <= int(port) <= HIGHEST_PORT):
            raise CommandError(f"The port must be a number from 1 to {HIGHEST_PORT}, not {port!r}.")
        try:
            found = socket.getaddrinfo(host.strip("[]"), None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError):
            raise CommandError(
                f"Unknown host {host!r}. Use 127.0.0.1 for this computer or 0.0.0.0 for a network."
            ) from None
        ips = (ip_address(entry[4][0]) for entry in found)
        return cls(min(ips, key=lambda ip: ip.version), int(port))

    @property
    def host(self) -> str:
        """The address as a URL or a Host header spells it."""
        return f"[{self.ip}]" if self.ip.version == 6 else str(self.ip)

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}/"

    def check_free(self) -> None:
        family = socket.AF_INET6 if self.ip.version == 6 else socket.AF_INET
        with socket.socket(family) as probe:
            # As Twisted does: connections left by the last run do not make the port busy.
            if os.name == "posix":
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            try:
                probe.bind((str(self.ip), self.port))
            except OSError as error:
                raise self.refusal(error) from None

    def refusal(self, error: OSError) -> CommandError:
        """Explain in one line why listening here failed."""
        match error.errno:
            case errno.EADDRINUSE:
                reason = f"Port {self.port} is in use. Stop what uses it, or choose another port."
            case errno.EACCES:
                reason = f"You may not listen on port {self.port}. Choose a port above 1023."
            case errno.EADDRNOTAVAIL:
                reason = f"{self.ip} is not an address of this computer. Use 0.0.0.0 for all."
            case _:
                reason = f"Cannot listen on {self.host}:{self.port}: {error.strerror}."
        return CommandError(reason)

    def allow_hosts(self) -> None:
        """On a network the site's names are unknowable, unless the host has given one."""
        if self.ip.is_loopback or settings.MURLAN_PUBLIC_URL:
            settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, self.host]
        else:
            settings.ALLOWED_HOSTS = ["*"]

    def on_this_computer(self) -> "Address":
        if not self.ip.is_unspecified:
            return self
        return Address(ip_address("::1" if self.ip.version == 6 else "127.0.0.1"), self.port)

    def on_the_network(self) -> "Address | None":
        """This computer's address on its network, or None if it is on none."""
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            try:
                # Connecting a datagram socket picks a route and sends nothing.
                probe.connect(BEYOND_THE_NETWORK)
            except OSError:
                return None
            return Address(ip_address(probe.getsockname()[0]), self.port)
