"""The site's settings with a scratch data folder, no pauses and static files uncollected."""

import atexit
import os
import shutil
import tempfile

os.environ["MURLAN_DATA_DIR"] = tempfile.mkdtemp(prefix="murlan-tests-")
atexit.register(shutil.rmtree, os.environ["MURLAN_DATA_DIR"], ignore_errors=True)
os.environ["MURLAN_PACE"] = "0"
# Playwright keeps an event loop running in the thread that the tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from murlan_site.settings import *  # noqa: E402, F403
from murlan_site.settings import DATA_DIR, DATABASES, STORAGES  # noqa: E402

# A file, because threads that race for a seat or a move each need their own connection.
DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
