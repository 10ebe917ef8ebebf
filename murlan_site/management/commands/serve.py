"""`murlan serve`: the whole site from one command."""

from typing import Any

from daphne.endpoints import build_endpoint_description_strings
from django.conf import settings
from django.core.management import BaseCommand, CommandError, CommandParser
from django.utils.module_loading import import_string

from murlan_site import claims
from murlan_site.management.address import Address
from murlan_site.management.base import failing_as, open_site
from murlan_site.management.server import SiteServer
from murlan_site.storage import collect_if_changed


class Command(BaseCommand):
    help = "Prepare the database and the static files, then serve the site."
    # The checks run after the port has been tried, so that a busy port is reported at once.
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="address to listen on; 0.0.0.0 lets the network in (default: %(default)s)",
        )
        parser.add_argument("--port", default="8000", help="(default: %(default)s)")

    def handle(self, *args: Any, host: str, port: str, **options: Any) -> None:
        address = Address.parse(host, str(port))
        address.check_free()
        address.allow_hosts()
        try:
            self.prepare()
            self.serve(address)
        except KeyboardInterrupt:
            raise CommandError("Stopped before the site was up.", returncode=130) from None

    def prepare(self) -> None:
        self.check()
        open_site()
        with failing_as(f"Cannot write {settings.STATIC_ROOT}"), claims.turn_to_prepare():
            collect_if_changed()

    def serve(self, address: Address) -> None:
        server = SiteServer(
            # Imported only now: WhiteNoise lists the collected files once, as it loads.
            application=import_string(settings.ASGI_APPLICATION),
            endpoints=build_endpoint_description_strings(str(address.ip), address.port),
            ready_callable=lambda: self.announce(address),
        )
        server.run()
        # Something can take the port between the first check and now.
        if isinstance(server.listen_failure, OSError):
            raise address.refusal(server.listen_failure)
        if server.listen_failure:
            raise server.listen_failure

    def announce(self, address: Address) -> None:
        self.stdout.write(f"Murlan is running at {address.on_this_computer().url}")
        if settings.MURLAN_PUBLIC_URL:
            self.stdout.write(f"Players open {settings.MURLAN_PUBLIC_URL}/")
        elif address.ip.is_unspecified and (network := address.on_the_network()):
            self.stdout.write(f"Phones on the same network open {network.url}")
        self.stdout.write("Press Ctrl-C to stop.")
        self.stdout.flush()
