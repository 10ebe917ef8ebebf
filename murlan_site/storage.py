"""Static files with hashed names and compressed copies, collected only when they have changed."""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Final

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.files.base import ContentFile
from django.core.files.storage import Storage
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage

from murlan_site.data_folder import STATIC_STAMP

_IMPORT: Final = re.compile(r'@import "([\w/.-]+)";')
_COMMENT: Final = re.compile(r"/\*.*?\*/", re.DOTALL)

_Sources = dict[str, tuple[Storage, str]]


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Our ES modules import one another by name, so their imports need the hashes too. Django's
    # own switch for this also rewrites other packages' scripts, and fails on htmx's.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", ((r'(?P<matched>"(?P<url>\.\.?/[\w/-]+\.js)")', '"%(url)s"'),)),
    )

    def post_process(self, paths: _Sources, dry_run: bool = False, **options: Any) -> Iterator[Any]:
        """Put imported style sheets in their importer: a request costs as much as a small sheet.

        Addresses in them are not adjusted, so one with a url() must lie beside its importer.
        """
        sheets = [name for name in paths if name.startswith("css/") and name.endswith(".css")]
        whole = {} if dry_run else {name: _with_imports(name, paths) for name in sheets}
        for name, text in whole.items():
            self.delete(name)
            self.save(name, ContentFile(text.encode()))
        rewritten: _Sources = {name: (self, name) for name in whole}
        yield from super().post_process(paths | rewritten, dry_run, **options)

    def compress_files(self, paths: Iterable[str]) -> Any:
        """Admin's files, which few people load, would take longer than all the others together."""
        return super().compress_files(path for path in paths if not path.startswith("admin/"))


def _with_imports(name: str, paths: _Sources) -> str:
    def imported(match: re.Match[str]) -> str:
        return _with_imports(posixpath.join(posixpath.dirname(name), match[1]), paths)

    storage, path = paths[name]
    with storage.open(path) as source:
        return _IMPORT.sub(imported, _COMMENT.sub("", source.read().decode()))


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
