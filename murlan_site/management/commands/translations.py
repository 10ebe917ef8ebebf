"""Updates the catalogues from the sources, and says what is left to translate."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from babel.messages import Catalog
from babel.messages.pofile import PoFileError
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError

from murlan_site import environment
from murlan_site.languages import extraction
from murlan_site.languages.proofreading import find_faults


class Command(BaseCommand):
    help = "Update the translation catalogues of a checkout, and list their faults."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="change no file")
        parser.add_argument(
            "--root", type=Path, default=environment.PACKAGE_DIR.parent, help="the checkout"
        )

    def handle(self, *args: Any, root: Path, check: bool, **options: Any) -> None:
        if not (root / "templates").is_dir():
            raise CommandError(f"{root} is not a checkout of Murlan.")
        wanted = extraction.find_messages(root)
        faults = [
            f"{language}: {fault}"
            for language, _name in settings.LANGUAGES
            if language != settings.LANGUAGE_CODE
            for fault in _review(root, language, wanted, update=not check)
        ]
        if faults:
            self.stdout.write("\n".join(faults))
            first = "Run scripts/translations, then mend" if check else "Mend"
            raise CommandError(f"{first} these in murlan_site/locale/*/LC_MESSAGES/django.po.")
        self.stdout.write(f"All {len(wanted)} strings are translated.")


def _review(root: Path, language: str, wanted: Catalog, *, update: bool) -> list[str]:
    path = extraction.catalogue_path(root, language)
    try:
        if update:
            extraction.update_catalogue(path, language, wanted)
        return list(find_faults(extraction.read_catalogue(path), language, wanted))
    except (OSError, PoFileError) as error:
        return [f"unreadable: {error}"]
