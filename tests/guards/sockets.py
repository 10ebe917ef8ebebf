"""Sending every action and question as everyone, each at a moment when it makes sense.

The consumer runs in this process and on the test's connection, so that each can be undone.
"""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta
from unittest import mock

from channels.routing import URLRouter
from channels.testing import WebsocketCommunicator
from django.core.cache import cache
from django.db import connections, transaction
from django.db.models import F
from django.utils import timezone

from accounts.handles import handle_of
from accounts.models import Player
from games.live import database
from games.live.clock import clock
from games.live.sockets.consumer import socket_routes
from games.play.attendance import set_attendance
from games.play.models import Attendance, Game, Seat
from games.rooms import api
from games.rooms.models import Room, RoomSeat
from games.rooms.snapshots import load_room
from games.rules import DealProof, Phase
from tests.guards.who_may import ROLES
from tests.guards.world import begin, contents, person, typed, undone
from tests.play.games import hand_is_over, own_move
from tests.ratings.tables import play

PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Exchange:
    action: str
    role: str
    html: str
    refused: bool
    changed: bool


def walk(world):
    with _shared_connection(), undone():
        return [
            _try(world, role, action, fields, prepare)
            for sent, prepare in _moments(world)
            for action, fields in sent.items()
            for role in ROLES
        ]


def _moments(world):
    """Takes the table through a game. Yields messages, and what makes it the sender's turn."""
    secret = Room.objects.get(code=world.table).secret
    waiting = {
        "start": {},
        "set": {"setting": "target", "value": 7},
        "open": {"value": True},
        "add-bot": {"seat": 3},
        "remove": {"player": handle_of(world.banned.player.pk)},
        "welcome": {"player": handle_of(world.outsider.player.pk), "value": True},
        "sit": {"seat": 3},
        "place": {"player": handle_of(world.guest.player.pk), "seat": 3},
        "lot": {},
        "seed": {"commitment": DealProof(secret=secret).commitment, "seed": "5" * 32},
        "avoid": {"player": handle_of(world.culprit.player.pk), "distance": "mute"},
        "acknowledge": {"sanction": world.ban.pk},
    }
    yield waiting, None
    bot = RoomSeat.objects.create(
        room=Room.objects.get(code=world.table), number=3, bot_level="easy", seen_at=timezone.now()
    )
    yield {"remove-bot": {"seat": 3}}, None
    bot.delete()
    with undone():
        for name in ("Ilir", "Mira", "Teuta"):
            api.join(world.table, Player.objects.create(name=name), timezone.now())
        yield {"split": {}}, None
        api.split(world.table, world.player.player.pk, timezone.now())
        yield {"unite": {"table": Room.objects.latest("pk").code}}, None

    Room.objects.filter(code=world.table).update(rules={"target": 4})
    game = begin(world)
    yield {"play": _move(game)}, _put_on_turn
    game = play(world.table, lambda game: game.seq == 1)
    in_hand = {
        "pass": {"seq": game.seq},
        "hint": {},
        "select": {"cards": ["3S"]},
        "say": {"text": typed("chat")},
        "return": {},
        "pause": {"value": True},
        "relax": {},
        **{f"{verb}-{what}": {} for verb in ("show", "hide") for what in ("plays", "people")},
    }
    yield in_hand, _put_on_turn
    yield {"sit-out": {}}, _make_latecomer
    yield {"stand-in": {"seq": game.seq}}, _keep_waiting
    yield {"next-hand": {"seq": play(world.table, hand_is_over).seq}}, _leave_alone
    game = play(world.table, lambda game: game.state.phase is Phase.EXCHANGE)
    yield {"give": _move(game)}, _put_on_turn
    play(world.table)
    yield {"rematch": {}, "reopen": {}}, None


def _move(game):
    return {"seq": game.seq, "cards": [card.code for card in own_move(game).cards]}


def _keep_waiting(game, seat):
    """Another person has had the move for an hour, with no clock."""
    _put_on_turn(game, 0 if seat else 1)
    long_ago = timezone.now() - timedelta(hours=1)
    Game.objects.filter(pk=game.id).update(turn_seconds=None, turn_began_at=long_ago)


def _put_on_turn(game, seat):
    seats = list(Seat.objects.filter(game=game.id, number__in=(seat, game.state.turn)))
    Seat.objects.filter(pk__in=[one.pk for one in seats]).delete()
    seats[0].number, seats[-1].number = seats[-1].number, seats[0].number
    Seat.objects.bulk_create(seats)
    Game.objects.filter(pk=game.id).update(revision=F("revision") + 1)


def _make_latecomer(game, seat):
    joined = {"joined_at": timezone.now(), "after_seq": game.seq}
    Seat.objects.filter(game=game.id, number=seat).update(**joined)
    Game.objects.filter(pk=game.id).update(revision=F("revision") + 1)


def _leave_alone(game, seat):
    for number, other in enumerate(game.seats):
        if other.player_id and number != seat:
            set_attendance(game.id, other.player_id, Attendance.AWAY, timezone.now())


def _try(world, role, action, fields, prepare):
    sender = person(world, role)
    cache.clear()
    with undone():
        if prepare and sender.player:
            game = load_room(world.table).game
            if (seat := game.seat_of(sender.player.pk)) is not None:
                prepare(game, seat)
        # Playwright may be keeping an event loop of its own on this thread.
        with ThreadPoolExecutor(1) as thread:
            talk = _talk(world.table, sender.client.cookies, {"action": action, **fields})
            return Exchange(action, role, *thread.submit(asyncio.run, talk).result())


async def _talk(code, cookies, message):
    cookie = "; ".join(f"{name}={morsel.value}" for name, morsel in cookies.items())
    headers = {"host": "localhost", "origin": "http://localhost", "cookie": cookie}
    socket = WebsocketCommunicator(
        URLRouter(socket_routes),
        f"/ws/r/{code}/",
        [(name.encode(), value.encode()) for name, value in headers.items()],
    )
    opened, _ = await socket.connect(PATIENCE_SECONDS)
    assert opened
    greeting = await _drain(socket)
    before = await database.in_database(contents)
    await socket.send_json_to(message)
    answer = await _drain(socket)
    changed = await database.in_database(contents) != before
    await socket.disconnect(timeout=PATIENCE_SECONDS)
    reasons = set(re.findall(r'data-reason="(\w+)"', answer))
    assert "server" not in reasons, message
    return (
        greeting + answer,
        bool(reasons - {"malformed", "bot_would_pass", "nothing_beats"}),
        changed,
    )


async def _drain(socket):
    """Messages are handled in order, so the refusal of a nonsense follows all else."""
    await socket.send_json_to({"action": "nonsense"})
    html = ""
    while 'data-reason="malformed"' not in html:
        html += await socket.receive_from(PATIENCE_SECONDS)
    return html


@contextmanager
def _shared_connection():
    """In place of the database thread's own. No clock runs, so only a message changes rows."""
    own = connections["default"]
    thread = ThreadPoolExecutor(1, initializer=connections.__setitem__, initargs=("default", own))

    def submit(work, game_id, **_):
        job = transaction.atomic(work) if game_id else work
        return asyncio.get_running_loop().run_in_executor(thread, job)

    own.inc_thread_sharing()
    try:
        with (
            thread,
            mock.patch.object(database, "_submit", submit),
            mock.patch.object(clock, "expect"),
        ):
            yield
    finally:
        own.dec_thread_sharing()
