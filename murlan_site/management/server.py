"""Daphne, set up for long games on phones."""

import asyncio
from typing import Any

from daphne.server import Server
from django.conf import settings
from twisted.internet.defer import Deferred
from twisted.python.failure import Failure

from murlan_site.management import pauses
from murlan_site.management.protocols import BoundedFactory, BoundedSocket

PING_INTERVAL_SECONDS = 5
PING_TIMEOUT_SECONDS = 10
SHUTDOWN_SECONDS = 5
# Daphne's way to say "never". It would close with code 1000, after which htmx does not reconnect.
NO_TIMEOUT = -1


class SiteServer(Server):  # type: ignore[misc]  # Daphne has no type information.
    listen_failure: BaseException | None = None

    def __init__(self, **options: Any) -> None:
        limit = settings.DAPHNE_WEBSOCKET_MAX_MESSAGE_SIZE
        options.setdefault("websocket_max_message_size", limit)
        options.setdefault("websocket_max_frame_size", limit)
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
        super().listen_success(port)

    def timeout_checker(self) -> None:
        self._chores = asyncio.gather(
            pauses.collect_garbage(), pauses.check_timeouts(self.connections)
        )

    def listen_error(self, failure: Failure) -> None:
        self.listen_failure = getattr(failure.value, "socketError", failure.value)
        super().listen_error(failure)

    def kill_all_applications(self) -> Deferred[None]:
        # Daphne's own gives up at the first idle connection and knows nothing of the clock. A
        # thread left waiting on the stopped loop would then keep the process alive for ever.
        return Deferred.fromFuture(asyncio.ensure_future(_cancel_other_tasks()))


async def _cancel_other_tasks() -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + SHUTDOWN_SECONDS
    # Requests keep arriving meanwhile, hence the loop.
    while (tasks := asyncio.all_tasks() - {asyncio.current_task()}) and loop.time() < deadline:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=deadline - loop.time())
