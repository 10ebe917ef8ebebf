"""The site's settings with a scratch data folder, no pauses and static files uncollected."""

import atexit
import os
import shutil
import tempfile

os.environ["MURLAN_DATA_DIR"] = tempfile.mkdtemp(prefix="murlan-tests-")
atexit.register(shutil.rmtree, os.environ["MURLAN_DATA_DIR"], ignore_errors=True)
os.environ["MURLAN_PACE"] = "0"
# Tests empty whatever they are given, so they must never be given a developer's own.
for name in ("DATABASE_URL", "REDIS_URL", "MURLAN_SECRET_KEY", "MURLAN_ENV_FILE"):
    os.environ.pop(name, None)
# Playwright keeps an event loop running in the thread that the tests query from.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from murlan_site import stores  # noqa: E402
from murlan_site.settings import *  # noqa: E402, F403
from murlan_site.settings import DATA_DIR, DATABASES, STORAGES  # noqa: E402

if os.environ.get("TEST_ENGINE") == "postgresql":
    # tests/engines.py starts the server, and fills in where it listens.
    DATABASES["default"] = stores.postgresql(f"postgres://murlan@/murlan?host={DATA_DIR}")
    # A test is one long transaction, which must not be taken for a frozen server's.
    DATABASES["default"]["OPTIONS"]["options"] = "-c idle_in_transaction_session_timeout=0"
    # Each thread of a race holds a connection before any starts.
    DATABASES["default"]["OPTIONS"]["pool"]["max_size"] = 16
else:
    # A file, because threads that race for a seat or a move each need their own connection.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    # It need not outlast a power cut, so no commit waits for the disk.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
STORAGES["staticfiles"] = {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# The deals of an offer follow from the key, so seeding them takes a fixed one.
SECRET_KEY = "the same on every run, and only ever used by the tests"
