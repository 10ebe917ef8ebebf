"""The `murlan` command, which is also manage.py."""

import os
import sys
from pathlib import Path

from django.core.management import execute_from_command_line

from murlan_site.catalogues import compile_stale

IN_CHECKOUT = (Path(__file__).resolve().parent.parent / "manage.py").exists()


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "murlan_site.settings")
    if sys.argv[1:2] == ["runserver"]:
        os.environ.setdefault("MURLAN_DEBUG", "1")
    # A wheel comes compiled, and may be installed where nothing can be written.
    if IN_CHECKOUT:
        compile_stale()
    execute_from_command_line(sys.argv)
