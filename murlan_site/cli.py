"""The `murlan` command, which is also manage.py."""

import atexit
import gc
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from murlan_site import environment
from murlan_site.catalogues import compile_stale


def main() -> None:
    # Loading Django makes little garbage, and looking for it takes a sixth of a start.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "murlan_site.settings")
    if sys.argv[1:2] == ["runserver"]:
        os.environ.setdefault("MURLAN_DEBUG", "1")
    # A wheel comes compiled, and may be installed where nothing can be written.
    if not environment.INSTALLED:
        compile_stale()
    try:
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        # Settings that do not load are the host's to mend; a later failure is a bug to trace.
        if settings.configured:
            raise
        sys.exit(str(error))
