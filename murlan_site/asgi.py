"""The ASGI application: pages, sockets and the clock."""

import os
import sys
from typing import Any, cast

import django
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.management import CommandError

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "murlan_site.settings")
django.setup(set_prefix=False)

# These import models, so they must follow Django's set-up.
from twisted.internet import reactor  # noqa: E402

from games.lessons.views import shelf as lessons  # noqa: E402
from games.live import running  # noqa: E402
from games.live.sockets.consumer import socket_routes  # noqa: E402
from games.live.sockets.site import site_route  # noqa: E402
from games.reviews import puzzles, runner  # noqa: E402
from murlan_site.gate import Gate, Pages  # noqa: E402
from murlan_site.management.base import open_site  # noqa: E402
from murlan_site.proxies import behind_proxies  # noqa: E402

try:
    open_site()
except CommandError as refusal:
    sys.exit(str(refusal))

application = behind_proxies(
    ProtocolTypeRouter(
        {
            "http": Gate(Pages()),
            "websocket": URLRouter(
                [site_route, lessons.route, puzzles.shelf.route, *socket_routes]
            ),
        }
    ),
    settings.MURLAN_PUBLIC,
)

# Daphne has no ASGI lifespan, and tables must go on after a restart before anyone connects.
cast("Any", reactor).callLater(0, running.start)
cast("Any", reactor).callLater(0, runner.start)
