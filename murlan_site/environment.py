"""What the host decides: where the settings and the data live, the secrets and the pace."""

import math
import os
import secrets
from collections.abc import Mapping
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured
from dotenv.parser import parse_stream

from murlan_site import data_folder

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
INSTALLED = (PACKAGE_DIR / "templates").is_dir()
ASSET_DIR = PACKAGE_DIR if INSTALLED else PACKAGE_DIR.parent
SYSTEM_FILE = Path("/etc/murlan.env")
SHORTEST_KEY = 50
SHORTEST_TOKEN = 20


def from_file(variables: Mapping[str, str]) -> dict[str, str]:
    """What the settings file adds to these variables. A shell would misread a & or a $ in it."""
    if named := variables.get("MURLAN_ENV_FILE"):
        found = _read(Path(named).expanduser())
    elif os.access(SYSTEM_FILE, os.R_OK):
        found = _read(SYSTEM_FILE)
        # A checkout or a scratch site on the same machine must never get the real one's database.
        own = variables.get("MURLAN_DATA_DIR")
        if (own or not INSTALLED) and data_dir(variables) != data_dir(found):
            return {}
    else:
        return {}
    return {name: value for name, value in found.items() if name not in variables}


def _read(path: Path) -> dict[str, str]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            lines = list(parse_stream(file))
    except (OSError, UnicodeError) as error:
        reason = getattr(error, "strerror", "It is not UTF-8 text")
        raise ImproperlyConfigured(f"Cannot read the settings in {path}: {reason}.") from None
    for line in lines:
        text = line.original.string.lstrip()  # It starts with the blank lines before it.
        # systemd takes a semicolon for a comment too.
        if (line.error or (line.key and line.value is None)) and not text.startswith(";"):
            number = line.original.line + line.original.string.removesuffix(text).count("\n")
            raise ImproperlyConfigured(f"Line {number} of {path} must look like NAME=value.")
    found = {line.key: line.value for line in lines if line.key and line.value is not None}
    # Each command would otherwise have a site of its own, under wherever it was run.
    if not Path(found.get("MURLAN_DATA_DIR") or "~").expanduser().is_absolute():
        raise ImproperlyConfigured(f"MURLAN_DATA_DIR in {path} must be a whole path, from /.")
    return found


def data_dir(variables: Mapping[str, str]) -> Path:
    if chosen := variables.get("MURLAN_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_data_path("murlan") if INSTALLED else ASSET_DIR / ".data"


def chosen_key() -> str:
    chosen = os.environ.get("MURLAN_SECRET_KEY", "").strip()
    if 0 < len(chosen) < SHORTEST_KEY:
        raise ImproperlyConfigured(
            f"MURLAN_SECRET_KEY must have at least {SHORTEST_KEY} random characters."
        )
    return chosen


def secret_key(folder: Path) -> str:
    """The host's own, the one in `folder`, or else a new one, which `keys` keeps or refuses."""
    return chosen_key() or data_folder.read_key(folder) or new_key()


def new_key() -> str:
    return secrets.token_urlsafe(50)


def metrics_token() -> str:
    token = os.environ.get("MURLAN_METRICS_TOKEN", "").strip()
    if 0 < len(token) < SHORTEST_TOKEN:
        raise ImproperlyConfigured(
            f"MURLAN_METRICS_TOKEN must have at least {SHORTEST_TOKEN} random characters."
        )
    return token


def pace() -> float:
    text = os.environ.get("MURLAN_PACE") or "1"
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 100:
        raise ImproperlyConfigured(f"MURLAN_PACE must be a number from 0 to 100, not {text!r}.")
    return value
