"""Carries news between servers, through Redis. It is all a hint: the database has the truth."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Final

from channels_redis.pubsub import RedisPubSubChannelLayer
from redis import ConnectionPool

from games.live.cluster.outages import NAME, note_trouble
from games.live.tasks import spawn

logger = logging.getLogger(__name__)

EVERYONE: Final = "everyone"
PING_SECONDS: Final = 0.5
SILENCE_SECONDS: Final = 3
_MOST_WAITING: Final = 10_000
_ECHO: Final = f"server.{NAME}"

News = list[Any]


class Relay:
    """One subscription for each room with a socket here, and one for news of people."""

    def __init__(self) -> None:
        self.is_up = False
        self._groups = {EVERYONE, _ECHO}
        self._outbox: asyncio.Queue[tuple[str, News | None]] | None = None
        """A group, and news for it; without news, its subscription is to be put right."""
        self._heard_at = 0.0

    def start(self, url: str, hear: Callable[[News], Awaitable[None]]) -> None:
        spawn(self._relay_for_ever(url, hear))

    def follow(self, group: str) -> None:
        self._groups.add(group)
        self.tell(group, None)

    def unfollow(self, group: str) -> None:
        self._groups.discard(group)
        self.tell(group, None)

    def tell(self, group: str, news: News | None) -> None:
        if self._outbox is not None and (news is None or self._outbox.qsize() < _MOST_WAITING):
            self._outbox.put_nowait((group, news))

    async def _relay_for_ever(self, url: str, hear: Callable[[News], Awaitable[None]]) -> None:
        # Redis shares channels between its numbered databases, which may be other sites'.
        prefix = f"murlan{ConnectionPool.from_url(url).connection_kwargs.get('db', 0)}"
        warned = False
        while True:
            # A new layer each time, since an old one may have lost subscriptions without a word.
            layer = RedisPubSubChannelLayer(hosts=[{"address": url}], prefix=prefix)
            try:
                await self._relay(layer, hear)
            except* Exception as failure:  # noqa: BLE001
                if self.is_up or not warned:
                    logger.warning("Redis is away: %s", failure.exceptions[0])
                    note_trouble()
                    warned = True
            finally:
                self.is_up, self._outbox = False, None
                with suppress(Exception):
                    await asyncio.wait_for(layer.flush(), PING_SECONDS)
            await asyncio.sleep(PING_SECONDS)

    async def _relay(self, layer: Any, hear: Callable[[News], Awaitable[None]]) -> None:
        channel = await asyncio.wait_for(layer.new_channel(), SILENCE_SECONDS)
        self._outbox, self._heard_at = asyncio.Queue(), time.monotonic()
        for group in self._groups:
            self.tell(group, None)
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._send(layer, channel, self._outbox))
            tasks.create_task(self._receive(layer, channel, hear))
            while time.monotonic() - self._heard_at < SILENCE_SECONDS:
                self.tell(_ECHO, [])
                await asyncio.sleep(PING_SECONDS)
            raise TimeoutError("no answer")

    async def _send(
        self, layer: Any, channel: str, outbox: asyncio.Queue[tuple[str, News | None]]
    ) -> None:
        while True:
            group, news = await outbox.get()
            if news is not None:
                await layer.group_send(group, {"from": NAME, "news": news})
            elif group in self._groups:
                await layer.group_add(group, channel)
            else:
                await layer.group_discard(group, channel)

    async def _receive(
        self, layer: Any, channel: str, hear: Callable[[News], Awaitable[None]]
    ) -> None:
        while True:
            message = await layer.receive(channel)
            self.is_up, self._heard_at = True, time.monotonic()
            if message["from"] != NAME:
                await hear(message["news"])


relay: Final = Relay()
