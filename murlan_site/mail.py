"""Where mail goes and where its links lead, as the host's variables say."""

from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parseaddr
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured


@dataclass(frozen=True, kw_only=True)
class Mail:
    public_url: str = ""
    sender: str = "Murlan <murlan@localhost>"
    host: str = ""
    """Empty: mail goes to the console."""
    port: int = 587
    user: str = ""
    password: str = ""
    implicit_tls: bool = False


def read_mail(variables: Mapping[str, str]) -> Mail:
    public_url = _public_url(variables.get("MURLAN_PUBLIC_URL", "").strip())
    text = variables.get("MURLAN_SMTP_URL", "").strip()
    if not text:
        return Mail(public_url=public_url)
    url = _server(text, ("smtp", "smtps"))
    # A plus belongs to an address, and is no space.
    options = dict(parse_qsl(url.query.replace("+", "%2B"))) if url else {}
    if url is None or options.keys() - {"from"}:
        # The value is not repeated, since it holds a password.
        raise ImproperlyConfigured(
            "MURLAN_SMTP_URL must look like smtp://user:password@host:587?from=murlan@example.org, "
            "or start with smtps://. Percent-encode any / ? # in the password."
        )
    if not public_url:
        raise ImproperlyConfigured(
            "MURLAN_SMTP_URL needs MURLAN_PUBLIC_URL, the address for links in mail, "
            "such as https://murlan.example.org."
        )
    user = unquote(url.username or "")
    usual = user if "@" in user else f"murlan@{urlsplit(public_url).hostname}"
    sender = options.get("from", usual)
    if "@" not in parseaddr(sender)[1]:
        raise ImproperlyConfigured(f"MURLAN_SMTP_URL: from={sender!r} is not an email address.")
    return Mail(
        public_url=public_url,
        sender=sender if "<" in sender else f"Murlan <{sender}>",
        host=url.hostname or "",
        port=url.port or (465 if url.scheme == "smtps" else 587),
        user=user,
        password=unquote(url.password or ""),
        implicit_tls=url.scheme == "smtps",
    )


def _public_url(text: str) -> str:
    if not text:
        return ""
    url = _server(text, ("http", "https"))
    if url is None or url.query or "@" in url.netloc:
        raise ImproperlyConfigured(
            f"MURLAN_PUBLIC_URL must look like https://murlan.example.org, not {text!r}."
        )
    return f"{url.scheme}://{url.netloc}"


def _server(text: str, schemes: tuple[str, ...]) -> SplitResult | None:
    """None unless the text names a server, with no path."""
    try:
        url = urlsplit(text)
        named = url.scheme in schemes and url.hostname and url.port != 0
    except ValueError:
        return None
    return url if named and url.path in ("", "/") and not url.fragment else None
