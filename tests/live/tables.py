"""Getting visitors to a table on the real server."""

import re


def gather(visit, count):
    """Visitors seated in one new room, its host first."""
    host = visit().post("/rooms/", mode="solo")
    return [host, *(visit().post(f"/r/{host.code}/join/") for _ in range(count - 1))]


def start(host, seats=0, **settings):
    """The host sets the room up and starts, with just `seats` if given. Returns the socket."""
    line = host.connect()
    for name, value in settings.items():
        line.send("set", setting=name, value=value)
    line.send("start", seats=seats)
    line.reach(0)
    return line


def game_id(html):
    return re.search(r'data-game="(\w+)"', html)[1]
