"""Daphne's reloading development server, made to work on a fresh data folder."""

from typing import Any

from daphne.management.commands.runserver import Command as DaphneCommand
from django.core.management import call_command

from murlan_site.management.address import Address
from murlan_site.management.server import SiteServer


class Command(DaphneCommand):  # type: ignore[misc]  # Daphne has no type information.
    server_cls = SiteServer

    def run(self, **options: Any) -> None:
        address = Address.parse(self.addr, self.port)
        address.check_free()
        address.allow_hosts()
        super().run(**options)

    def check_migrations(self) -> None:
        """Apply the migrations that Django would only warn about."""
        call_command("migrate", interactive=False, verbosity=0)
