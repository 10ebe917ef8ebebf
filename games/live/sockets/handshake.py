"""Who is opening a socket, and from where."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import SplitResult, parse_qsl, urlsplit

from django.conf import settings
from django.http.cookie import parse_cookie
from django.http.request import split_domain_port, validate_host

from games.table.builds import current_build


@dataclass(frozen=True, slots=True, kw_only=True)
class Handshake:
    code: str
    """Empty for the site's socket."""
    origin: str
    address: str | None
    session_key: str | None
    language: str
    stage: str
    """What the page already shows, so that it is not torn down on a reconnect."""
    is_outdated: bool
    """The page has the scripts and styles of another version of the site."""


def read_handshake(scope: Mapping[str, Any]) -> Handshake | None:
    """None unless a page of this very site is asking: browsers send cookies for any site's."""
    headers = {name.decode("latin1"): value.decode("latin1") for name, value in scope["headers"]}
    host = headers.get("host", "").lower()
    try:
        origin = urlsplit(headers.get("origin", "").lower())
    except ValueError:
        return None
    if not _is_own(origin, host):
        return None
    query = dict(parse_qsl(scope["query_string"].decode("latin1")))
    language = query.get("lang", "")
    return Handshake(
        code=scope["url_route"]["kwargs"].get("code", ""),
        origin=f"{origin.scheme}://{origin.netloc}",
        address=scope["client"][0] if scope.get("client") else None,
        session_key=parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME),
        language=language if language in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE,
        stage=query.get("stage", ""),
        is_outdated="stage" in query and query.get("build") != current_build(),
    )


def _is_own(origin: SplitResult, host: str) -> bool:
    public = urlsplit(settings.MURLAN_PUBLIC_URL)
    if public.netloc and origin.netloc == public.netloc:
        return origin.scheme == public.scheme
    allowed = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
    return allowed and origin.scheme in ("http", "https") and origin.netloc == host
