"""Daphne's reloading development server, made to work on a fresh data folder."""

import os
from typing import Any

from daphne.management.commands.runserver import Command as DaphneCommand
from django.utils.autoreload import DJANGO_AUTORELOAD_ENV

from murlan_site.management.address import Address
from murlan_site.management.base import open_site
from murlan_site.management.server import SiteServer


class Command(DaphneCommand):  # type: ignore[misc]  # Daphne has no type information.
    server_cls = SiteServer

    def run(self, **options: Any) -> None:
        address = Address.parse(self.addr, self.port)
        address.check_free()
        address.allow_hosts()
        # The reloader only watches; the process that it starts is the server.
        if not options["use_reloader"] or os.environ.get(DJANGO_AUTORELOAD_ENV) == "true":
            open_site()
        super().run(**options)
