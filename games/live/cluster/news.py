"""Brings a committed change to the sockets that it concerns, on this server and the others."""

import hashlib

from django.conf import settings

from games.live.cluster.relay import EVERYONE, News, relay
from games.live.hub import hub
from games.live.pages import pages
from games.live.tasks import spawn
from games.play.snapshots import GameSnapshot
from games.play.steps import Step, step_to, take_step
from games.table.broadcast import Announcement


def session_digest(session_key: str) -> str:
    """Names a session in Redis, where its key has no business."""
    return hashlib.sha256(session_key.encode()).hexdigest()[:24]


async def publish_game(code: str, game: GameSnapshot) -> None:
    if settings.REDIS_URL:
        step = step_to(game)
        relay.tell(code, ["step", code, *step] if step else ["room", code])
    await hub.show_game(code, game)
    if game.ending:
        spawn(hub.reload(code))  # The new ratings are read with the room.


def publish(announcement: Announcement) -> None:
    topic, key, spoken = announcement
    relay.tell(key if topic == "room" else EVERYONE, [topic, key])
    if not (spoken and hub.show_message(key, spoken)):
        _act_on(topic, key)


async def hear(news: News) -> None:
    """From another server."""
    topic, key, *step = news
    if topic == "step":
        feed = hub.feeds().get(key)
        if game := feed and feed.room.game and take_step(feed.room.game, Step(*step)):
            await hub.show_game(key, game)
            return
    _act_on(topic, key)


def _act_on(topic: str, key: str) -> None:
    if topic == "player":
        spawn(hub.reload_viewer(int(key)))
        pages.redraw([int(key)])
    elif topic == "session":
        spawn(hub.end_session(key))
        spawn(pages.end_session(key))
    else:
        spawn(hub.reload(key))
