"""Stopping in good order. No game depends on it: a move is committed before anyone sees it."""

import asyncio
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, Final

from daphne.ws_protocol import WebSocketProtocol
from django.db import Error
from django.utils import timezone

from games.live.database import in_database
from murlan_site.owner import journal

PAGES_SECONDS: Final = 3
TASKS_SECONDS: Final = 5
JOURNAL_SECONDS: Final = 1
SERVICE_RESTART: Final = 1012
_LAST_WRITES_SECONDS: Final = 0.05


async def shut_down(ports: Iterable[Any], connections: Mapping[Any, Any]) -> None:
    for port in ports:
        port.stopListening()
    pages = [
        details["application_instance"]
        for protocol, details in connections.items()
        if "application_instance" in details and not isinstance(protocol, WebSocketProtocol)
    ]
    if pages:
        await asyncio.wait(pages, timeout=PAGES_SECONDS)
    # Before the sockets close, or their players would be taken for people who have left.
    await _cancel_other_tasks()
    for protocol in list(connections):
        if isinstance(protocol, WebSocketProtocol) and protocol.state == protocol.STATE_OPEN:
            protocol.sendCloseFrame(SERVICE_RESTART)
    await asyncio.sleep(_LAST_WRITES_SECONDS)
    await _cancel_other_tasks()
    with suppress(Error, TimeoutError):
        await asyncio.wait_for(in_database(journal.save, timezone.now()), JOURNAL_SECONDS)


async def _cancel_other_tasks() -> None:
    loop = asyncio.get_running_loop()
    deadline = loop.time() + TASKS_SECONDS
    # Requests keep arriving on open connections, hence the loop.
    while (tasks := asyncio.all_tasks() - {asyncio.current_task()}) and loop.time() < deadline:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=deadline - loop.time())
