"""Collects the static files, but only when they changed: compressing them takes seconds."""

import hashlib
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command

from murlan_site.data_folder import STATIC_STAMP


def collect_if_changed() -> None:
    root = Path(settings.STATIC_ROOT)
    # Inside the folder, so that deleting the folder deletes the stamp.
    stamp = root / STATIC_STAMP
    fingerprint = _fingerprint()
    if stamp.exists() and stamp.read_text() == fingerprint:
        return
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    call_command("collectstatic", interactive=False, clear=True, verbosity=0)
    stamp.write_text(fingerprint)


def _fingerprint() -> str:
    files = sorted(
        (name, hashlib.sha256(Path(storage.path(name)).read_bytes()).hexdigest())
        for finder in get_finders()
        for name, storage in finder.list([])
    )
    return hashlib.sha256(repr((settings.STORAGES, files)).encode()).hexdigest()
