"""Where the site keeps things: SQLite or PostgreSQL, and memory or Redis."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.db.backends.base.base import BaseDatabaseWrapper

from murlan_site import data_folder

# The URL's query may replace any of these. A peer that has vanished is noticed in about 10 seconds.
_CONNECTION: Final = {
    "application_name": "murlan",
    "connect_timeout": 3,
    "keepalives_idle": 4,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    "tcp_user_timeout": 10_000,
}
# The pool doubles its wait between attempts until it gives up, and starts afresh for the next page.
_POOL: Final = {"min_size": 2, "max_size": 8, "timeout": 5, "reconnect_timeout": 5}


def read_database(environ: Mapping[str, str], data_dir: Path) -> dict[str, Any]:
    url = environ.get("DATABASE_URL", "").strip()
    # The file may be a link to another disk, which a restore must not replace.
    return postgresql(url) if url else sqlite((data_dir / data_folder.DATABASE).resolve())


def sqlite(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "murlan_site.stores.durable",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # SQLite ignores select_for_update, so a transaction takes the write lock at its start.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "cached_statements": 1024,  # The site has many more than Python's usual 128.
            # Each commit waits for the disk; on macOS, only `fullfsync` gets past the disk's cache.
            "init_command": "PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA journal_mode=WAL",
        },
    }


def postgresql(url: str) -> dict[str, Any]:
    try:
        parsed = dj_database_url.parse(url) if _has_scheme(url, "postgres", "postgresql") else {}
    except ValueError:
        parsed = {}
    if not parsed.get("NAME"):
        raise _malformed("DATABASE_URL", "postgres://user:password@host:5432/name")
    return {
        **parsed,
        "ENGINE": "murlan_site.stores.pooled",
        "OPTIONS": {**_CONNECTION, **parsed.get("OPTIONS", {}), "pool": dict(_POOL)},
    }


def describe(database: BaseDatabaseWrapper) -> str:
    """For the host, and without the password."""
    name, host, port = (database.settings_dict[part] for part in ("NAME", "HOST", "PORT"))
    if database.vendor == "sqlite":
        return f"the SQLite database {name}"
    where = f" on {host}{f':{port}' if port else ''}" if host else ""
    return f"the PostgreSQL database {name}{where}"


def read_redis_url(environ: Mapping[str, str]) -> str:
    url = environ.get("REDIS_URL", "").strip()
    if url and not _is_redis_url(url):
        raise _malformed("REDIS_URL", "redis://:password@host:6379/0")
    return url


def cache_for(redis_url: str) -> dict[str, Any]:
    own = "django.core.cache.backends.locmem.LocMemCache"
    return {
        "BACKEND": "murlan_site.stores.cache.SharedCache" if redis_url else own,
        "LOCATION": redis_url,
        "KEY_PREFIX": "murlan",
        "OPTIONS": {"MAX_ENTRIES": 50_000},
    }


def _is_redis_url(url: str) -> bool:
    from redis import ConnectionPool  # noqa: PLC0415 (slow to import, and most sites have no Redis)

    try:
        # Making a connection checks the options, and opens nothing.
        ConnectionPool.from_url(url).make_connection()
        parts = urlsplit(url)
    except (ValueError, TypeError):
        return False
    if parts.scheme == "unix":
        return bool(parts.path)
    number = parts.path.strip("/") or "0"
    return _has_scheme(url, "redis", "rediss") and bool(parts.hostname) and number.isdecimal()


def _has_scheme(url: str, *schemes: str) -> bool:
    # An unescaped / ? or # in a password moves the rest of it to where errors would quote it.
    parts = urlsplit(url)
    return parts.scheme in schemes and "@" not in parts.path + parts.query and "#" not in url


def _malformed(name: str, example: str) -> ImproperlyConfigured:
    """The value is never quoted, since it may hold a password."""
    return ImproperlyConfigured(
        f"{name} must look like {example}, with any / ? # or % in the password percent-encoded."
    )
