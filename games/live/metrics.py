"""What this process counts for Prometheus. No label ever names a person or a room."""

from typing import Final

from prometheus_client import Counter, Gauge, Histogram

MOVE_SECONDS: Final = Histogram(
    "murlan_move_seconds",
    "From a person's move arriving to its being committed and sent to this process's sockets",
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
SEARCHES: Final = Counter("murlan_searches", "Work offered to the bots' pool", ["outcome"])
DROPPED: Final = Counter("murlan_sockets_dropped", "Sockets that broke a limit", ["reason"])
TURNED_AWAY: Final = Counter("murlan_waiting_pages", "Newcomers who were asked to wait")
SOCKETS: Final = Gauge("murlan_sockets", "Open sockets of rooms")
PAGES: Final = Gauge("murlan_pages", "Open sockets of pages other than rooms")
ROOMS: Final = Gauge("murlan_rooms", "Rooms with an open socket")
BACKLOG: Final = Gauge("murlan_database_backlog", "Jobs that wait for the database thread")
CLOCK_UP: Final = Gauge("murlan_clock_up", "1 while the clock loop runs and reaches the database")
REDIS_UP: Final = Gauge("murlan_redis_up", "1 while Redis answers")
