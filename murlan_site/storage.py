"""Static files with hashed names and compressed copies, collected only when they have changed."""

import hashlib
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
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
_COMMENT_LINE: Final = re.compile(r"^ *(//.*|/\*\*.*\*/)\n", re.MULTILINE)
_MODULE_IMPORT: Final = re.compile(r'^import (?:(\{[^}]*\}) from )?"(.+)";', re.MULTILINE)
_EXPORT: Final = re.compile(r"^export ((?:const|class|(?:async )?function) ([\w$]+))", re.MULTILINE)

_Sources = dict[str, tuple[Storage, str]]


class StaticStorage(CompressedManifestStaticFilesStorage):  # type: ignore[misc]
    # Our ES modules import one another by name, so their imports need the hashes too. Django's
    # own switch for this also rewrites other packages' scripts, and fails on htmx's.
    patterns = (
        *CompressedManifestStaticFilesStorage.patterns,
        ("js/*.js", ((r'(?P<matched>"(?P<url>\.\.?/[\w/-]+\.js)")', '"%(url)s"'),)),
    )

    def post_process(self, paths: _Sources, dry_run: bool = False, **options: Any) -> Iterator[Any]:
        """Join our files and drop their comments: a request costs as much as a small file."""
        ours = [] if dry_run else [name for name in paths if name.startswith(("css/", "js/"))]
        whole = {name: _joined(name, paths) for name in ours}
        for name, text in whole.items():
            self.delete(name)
            self.save(name, ContentFile(text.encode()))
        rewritten: _Sources = {name: (self, name) for name in whole}
        yield from super().post_process(paths | rewritten, dry_run, **options)

    def compress_files(self, paths: Iterable[str]) -> Any:
        """Admin's files, which few people load, would take longer than all the others together."""
        return super().compress_files(path for path in paths if not path.startswith("admin/"))


def _joined(name: str, paths: _Sources) -> str:
    def read(relative: str) -> str:
        storage, path = paths[posixpath.normpath(posixpath.join(name, "..", relative))]
        with storage.open(path) as source:
            text: str = source.read().decode()
        return (_COMMENT if name.endswith(".css") else _COMMENT_LINE).sub("", text)

    def sheet(match: re.Match[str]) -> str:
        # Addresses are not adjusted, so a sheet with a url() must lie beside its importer.
        return _joined(posixpath.join(posixpath.dirname(name), match[1]), paths)

    if name.endswith("/index.js"):
        return _with_siblings(read)
    text = read(posixpath.basename(name))
    return _IMPORT.sub(sheet, text) if name.endswith(".css") else text


def _with_siblings(read: Callable[[str], str]) -> str:
    """A folder's index.js and the modules beside it, each in a scope of its own, run in order.

    They may export only constants, classes and functions, and import them only by those names.
    """
    variables: dict[str, str] = {}
    parts = []

    def include(address: str) -> str:
        if address not in variables:
            variable = variables[address] = f"module{len(variables)}"
            if address.startswith("./"):
                body = _MODULE_IMPORT.sub(imported, read(address))
                exports = ", ".join(name for _, name in _EXPORT.findall(body))
                body = _EXPORT.sub(r"\1", body)
                parts.append(f"const {variable} = (() => {{{body}return {{ {exports} }};\n}})();")
            else:
                parts.append(f'import * as {variable} from "{address}";')
        return variables[address]

    def imported(match: re.Match[str]) -> str:
        variable = include(match[2])
        return f"const {match[1]} = {variable};" if match[1] else ""

    include("./index.js")
    return "\n".join(parts)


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
