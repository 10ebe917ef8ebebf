"""Where mail goes, as the host's variables say."""

from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parseaddr
from urllib.parse import parse_qsl, unquote

from django.core.exceptions import ImproperlyConfigured

from murlan_site.public import read_public, server_url


@dataclass(frozen=True, kw_only=True)
class Mail:
    sender: str = "Murlan <murlan@localhost>"
    host: str = ""
    """Empty: mail goes to the console."""
    port: int = 587
    user: str = ""
    password: str = ""
    implicit_tls: bool = False


def read_mail(variables: Mapping[str, str]) -> Mail:
    public = read_public(variables)
    text = variables.get("MURLAN_SMTP_URL", "").strip()
    if not text:
        return Mail()
    url = server_url(text, ("smtp", "smtps"))
    # A plus belongs to an address, and is no space.
    options = dict(parse_qsl(url.query.replace("+", "%2B"))) if url else {}
    if url is None or options.keys() - {"from"}:
        # The value is not repeated, since it holds a password.
        raise ImproperlyConfigured(
            "MURLAN_SMTP_URL must look like smtp://user:password@host:587?from=murlan@example.org, "
            "or start with smtps://. Percent-encode any / ? # in the password."
        )
    if not public.url:
        raise ImproperlyConfigured(
            "MURLAN_SMTP_URL needs MURLAN_PUBLIC_URL, the address for links in mail, "
            "such as https://murlan.example.org."
        )
    user = unquote(url.username or "")
    usual = user if "@" in user else f"murlan@{public.host}"
    sender = options.get("from", usual)
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured(f"MURLAN_SMTP_URL: from={sender!r} is not an email address.")
    return Mail(
        sender=sender if "<" in sender else f"Murlan <{sender}>",
        host=url.hostname or "",
        port=url.port or (465 if url.scheme == "smtps" else 587),
        user=user,
        password=unquote(url.password or ""),
        implicit_tls=url.scheme == "smtps",
    )
