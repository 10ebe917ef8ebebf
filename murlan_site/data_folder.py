"""The data folder: what the site keeps there, and that only its owner can read it.

The host may keep other things in the same folder. Those are never changed, served or deleted.
"""

import os
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Final

from django.core.exceptions import ImproperlyConfigured

DATABASE: Final = "murlan.sqlite3"
DATABASE_FILES: Final = (DATABASE, *(f"{DATABASE}-{part}" for part in ("wal", "shm", "journal")))
KEY: Final = "secret_key"
STATIC: Final = "murlan-static"
STATIC_STAMP: Final = ".collected"
"""Marks a folder of files that the site collected, whatever the folder is called."""
BACKUPS: Final = "murlan-backups"
LOCKS: Final = ("starting.lock", "claiming.lock", "serving.lock")
_OWN: Final = frozenset({*DATABASE_FILES, KEY, STATIC, BACKUPS, *LOCKS})
_FOR_OTHERS: Final = stat.S_IRWXG | stat.S_IRWXO


def make_private(folder: Path) -> None:
    """Make the folder if need be, and close the site's files in it to every other user."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name in _OWN:
            with suppress(FileNotFoundError):
                _close(folder / name)
        # A folder that is shared, or someone else's, keeps the rights that its owner gave it.
        with suppress(OSError):
            others = [path for path in folder.iterdir() if path.name not in _OWN]
            if all((path / STATIC_STAMP).is_file() for path in others):
                _close(folder)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot keep private data in {error.filename} ({error.strerror}). "
            "Run Murlan as its owner, or set MURLAN_DATA_DIR to a folder of your own."
        ) from None


def _close(path: Path) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & _FOR_OTHERS and not mode & stat.S_ISVTX:  # A sticky folder is everyone's, like /tmp.
        path.chmod(mode & ~_FOR_OTHERS)


def create_private(path: Path) -> Path:
    """One that exists is not opened, since closing it would drop SQLite's locks on it."""
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    return path


def read_key(folder: Path) -> str:
    """Empty if there is none."""
    try:
        return (folder / KEY).read_text("utf-8-sig", "replace").strip()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot read {folder / KEY} ({error.strerror}).") from None


def write_key(folder: Path, key: str) -> None:
    with draft_in(folder) as draft:
        draft.write_text(key)
        put_in_place(draft, folder / KEY)


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """An empty file that only its owner can read. It is deleted unless it has been moved."""
    with tempfile.TemporaryDirectory(prefix=".murlan-draft-", dir=folder) as scratch:
        yield create_private(Path(scratch) / "draft")


def put_in_place(draft: Path, path: Path) -> None:
    """Even after a power cut, `path` is all of the draft or what it was before."""
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
