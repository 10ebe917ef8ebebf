"""The thread on which sockets and the clock use the database.

Channels' own wrapper reconnects for every call, which costs a third of a move.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Final, ParamSpec, TypeVar

from django.db import Error, connection

_P = ParamSpec("_P")
_T = TypeVar("_T")
_thread: Final = ThreadPoolExecutor(max_workers=1, thread_name_prefix="moves")


async def in_database(work: Callable[_P, _T], *args: _P.args, **kwargs: _P.kwargs) -> _T:
    def run() -> _T:
        try:
            return work(*args, **kwargs)
        except Error:
            connection.close()  # The next call starts on a new connection.
            raise

    return await asyncio.get_running_loop().run_in_executor(_thread, run)
