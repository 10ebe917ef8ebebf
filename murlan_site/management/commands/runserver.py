"""Daphne's reloading development server, made to work on a fresh data folder."""

import os
from typing import Any

from daphne.management.commands.runserver import Command as DaphneCommand
from django.core.management import call_command
from django.db import connections
from django.utils.autoreload import DJANGO_AUTORELOAD_ENV

from murlan_site import claims
from murlan_site.management.address import Address
from murlan_site.management.server import SiteServer


class Command(DaphneCommand):  # type: ignore[misc]  # Daphne has no type information.
    server_cls = SiteServer

    def run(self, **options: Any) -> None:
        address = Address.parse(self.addr, self.port)
        address.check_free()
        address.allow_hosts()
        # The reloader only watches; the process that it starts is the server.
        if not options["use_reloader"] or os.environ.get(DJANGO_AUTORELOAD_ENV) == "true":
            claims.claim_for_serving()
        super().run(**options)

    def check_migrations(self) -> None:
        """Apply the migrations that Django would only warn about."""
        with claims.turn_to_prepare():
            call_command("migrate", interactive=False, verbosity=0)
        connections.close_all()
