"""What the host decides: where data lives, the secrets and the pace."""

import math
import os
import secrets
import tempfile
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates and static files inside the package; a checkout has them beside it.
INSTALLED = (PACKAGE_DIR / "templates").is_dir()
ASSET_DIR = PACKAGE_DIR if INSTALLED else PACKAGE_DIR.parent
KEY_FILE = "secret_key"
SHORTEST_KEY = 50
SHORTEST_TOKEN = 20


def data_dir() -> Path:
    if chosen := os.environ.get("MURLAN_DATA_DIR"):
        return Path(chosen).expanduser().resolve()
    return platformdirs.user_data_path("murlan") if INSTALLED else ASSET_DIR / ".data"


def secret_key(folder: Path) -> str:
    """The host's own key, or else the one kept in `folder`, generated on first use."""
    chosen = os.environ.get("MURLAN_SECRET_KEY", "").strip()
    if 0 < len(chosen) < SHORTEST_KEY:
        raise ImproperlyConfigured(
            f"MURLAN_SECRET_KEY must have at least {SHORTEST_KEY} random characters."
        )
    path = folder / KEY_FILE
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if chosen:
            return chosen
        if not path.exists():
            _write_once(path, secrets.token_urlsafe(50))
        return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot keep data in {folder} ({error.strerror}). "
            "Set MURLAN_DATA_DIR to a folder that you can write to."
        ) from None


def _write_once(path: Path, text: str) -> None:
    # Linking a finished file lets one of several starting processes win, with no half-written key.
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
        try:
            os.link(draft.name, path)
        except FileExistsError:
            return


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
