"""Updates the catalogues from the sources, and says what is left to translate."""

import argparse
import os
import sys
from pathlib import Path

import django
from babel.messages import Catalog
from babel.messages.pofile import PoFileError
from django.conf import settings

from scripts.catalogues import extraction
from scripts.catalogues.proofreading import find_faults


def find_all_faults(root: Path, wanted: Catalog, *, update: bool) -> list[str]:
    return [
        f"{language}: {fault}"
        for language, _name in settings.LANGUAGES
        if language != settings.LANGUAGE_CODE
        for fault in _review(root, language, wanted, update=update)
    ]


def _review(root: Path, language: str, wanted: Catalog, *, update: bool) -> list[str]:
    path = extraction.catalogue_path(root, language)
    try:
        if update:
            extraction.update_catalogue(path, language, wanted)
        return list(find_faults(extraction.read_catalogue(path), language, wanted))
    except (OSError, PoFileError) as error:
        return [f"unreadable: {error}"]


def main(root: Path, arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="scripts/translations", description=__doc__)
    parser.add_argument("--check", action="store_true", help="change no file")
    check = parser.parse_args(arguments).check
    wanted = extraction.find_messages(root)
    if faults := find_all_faults(root, wanted, update=not check):
        print("\n".join(faults))
        first = "Run scripts/translations, then mend" if check else "Mend"
        sys.exit(f"{first} these in murlan_site/locale/*/LC_MESSAGES/django.po.")
    print(f"All {len(wanted)} strings are translated.")


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "murlan_site.settings")
    django.setup()
    main(Path.cwd(), sys.argv[1:])
