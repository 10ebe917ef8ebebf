"""The cache of several servers: Redis, and each one's own memory while Redis is away.

Limits are spent on the thread that commits moves, so only the first call of an outage may wait.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, Final

from django.core.cache.backends.base import DEFAULT_TIMEOUT, BaseCache
from django.core.cache.backends.locmem import LocMemCache
from django.core.cache.backends.redis import RedisCache
from redis import RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

logger = logging.getLogger(__name__)

PATIENCE_SECONDS: Final = 0.25
PROBE_SECONDS: Final = 0.5
_OPTIONS: Final = {
    "socket_timeout": PATIENCE_SECONDS,
    "socket_connect_timeout": PATIENCE_SECONDS,
    "retry": Retry(NoBackoff(), 0),
}
_INCREASE: Final = (
    "if redis.call('EXISTS', KEYS[1]) == 1 then return redis.call('INCRBY', KEYS[1], ARGV[1]) end"
)


class _Redis(RedisCache):
    _cache: Any

    def __init__(self, url: str, prefix: str) -> None:
        super().__init__([url], {"KEY_PREFIX": prefix, "OPTIONS": _OPTIONS})
        self.is_away = False
        self._probing = threading.Lock()

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> int:
        # Django's takes two steps. A count that expired between them would come back for ever.
        client = self._cache.get_client(write=True)
        count = client.eval(_INCREASE, 1, self.make_and_validate_key(key, version), delta)
        if count is None:
            raise ValueError(f"Key {key!r} not found.")
        return int(count)

    def give_up(self, error: Exception) -> None:
        if self._probing.acquire(blocking=False):
            self.is_away = True
            logger.warning("Limits are counted by this server alone until Redis is back: %s", error)
            threading.Thread(target=self._probe, name="redis-probe", daemon=True).start()

    def _probe(self) -> None:
        while self.is_away:
            time.sleep(PROBE_SECONDS)
            with suppress(RedisError, OSError):
                self.set("probe", 1, 1)  # One that is full or read-only would answer a ping.
                self.is_away = False
        self._probing.release()


# Django makes a cache object for each request, and each would open a connection of its own.
_redis_at: Final = cache(_Redis)


class SharedCache(BaseCache):
    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self._redis = _redis_at(url, self.key_prefix)
        self._memory = LocMemCache(url, params)

    def _either(self, call: Callable[[BaseCache], Any]) -> Any:
        if not self._redis.is_away:
            try:
                return call(self._redis)
            except (RedisError, OSError) as error:
                self._redis.give_up(error)
        return call(self._memory)

    def get(self, key: Any, default: Any = None, version: int | None = None) -> Any:
        return self._either(lambda store: store.get(key, default, version))

    def add(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> Any:
        return self._either(lambda store: store.add(key, value, timeout, version))

    def set(
        self, key: Any, value: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None
    ) -> None:
        self._either(lambda store: store.set(key, value, timeout, version))

    def incr(self, key: Any, delta: int = 1, version: int | None = None) -> Any:
        return self._either(lambda store: store.incr(key, delta, version))

    def touch(self, key: Any, timeout: Any = DEFAULT_TIMEOUT, version: int | None = None) -> Any:
        return self._either(lambda store: store.touch(key, timeout, version))

    def delete(self, key: Any, version: int | None = None) -> Any:
        return self._either(lambda store: store.delete(key, version))

    def clear(self) -> None:
        self._either(lambda store: store.clear())
