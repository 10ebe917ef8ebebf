"""Daphne, set up for long games on phones."""

import asyncio
from contextlib import suppress
from typing import Any, cast

from daphne.server import Server
from django.conf import settings
from twisted.internet.defer import Deferred
from twisted.logger import globalLogPublisher
from twisted.python.failure import Failure

from games.live.sockets.line import SEND_TEXT
from games.live.tasks import spawn
from games.play.streaming import DRAINED
from murlan_site.logs import log_twisted_error
from murlan_site.management import pauses
from murlan_site.management.protocols import BoundedFactory, BoundedSocket
from murlan_site.management.stopping import shut_down

PING_INTERVAL_SECONDS = 5
PING_TIMEOUT_SECONDS = 10
# Daphne's way to say "never". It would close with code 1000, after which htmx does not reconnect.
NO_TIMEOUT = -1
BACKLOG = 1024
"""After a restart everyone comes at once, and Twisted would let 50 wait."""
OPEN_FILES = 65_536


class SiteServer(Server):  # type: ignore[misc]  # Daphne has no type information.
    listen_failure: BaseException | None = None

    def __init__(self, **options: Any) -> None:
        limit = settings.DAPHNE_WEBSOCKET_MAX_MESSAGE_SIZE
        options.setdefault("websocket_max_message_size", limit)
        options.setdefault("websocket_max_frame_size", limit)
        self._ports: list[Any] = []
        globalLogPublisher.addObserver(cast("Any", log_twisted_error))
        _allow_many_sockets()
        pauses.share_the_interpreter()
        super().__init__(
            ping_interval=PING_INTERVAL_SECONDS,
            ping_timeout=PING_TIMEOUT_SECONDS,
            websocket_timeout=NO_TIMEOUT,
            **options,
        )

    def listen_success(self, port: Any) -> None:
        # Daphne makes its factories as it starts to run, and takes no others.
        port.factory = BoundedFactory(self)
        self.ws_factory.protocol = BoundedSocket
        port.socket.listen(BACKLOG)
        self._ports.append(port)
        super().listen_success(port)

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, BoundedSocket):
            scope["extensions"] = {SEND_TEXT: protocol.send_text}
        else:
            scope["extensions"] = {DRAINED: protocol.drained}
        return super().create_application(protocol, scope)

    def timeout_checker(self) -> None:
        spawn(pauses.collect_garbage())
        spawn(pauses.check_timeouts(self.connections))

    def listen_error(self, failure: Failure) -> None:
        self.listen_failure = getattr(failure.value, "socketError", failure.value)
        super().listen_error(failure)

    def kill_all_applications(self) -> Deferred[None]:
        # Daphne's own gives up at the first idle connection and knows nothing of the clock. A
        # thread left waiting on the stopped loop would then keep the process alive for ever.
        return Deferred.fromFuture(asyncio.ensure_future(shut_down(self._ports, self.connections)))


def _allow_many_sockets() -> None:
    """The usual soft limit of 1,024 open files is some 250 tables."""
    with suppress(ImportError, OSError, ValueError):
        import resource  # noqa: PLC0415 (Windows has none)

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
