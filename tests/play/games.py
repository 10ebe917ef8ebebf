"""Stored games in a few words."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from django.db import connection

from accounts.models import Player
from games.bots.greedy import greedy_move
from games.play import log, policies
from games.play.deadlines import serve_deadline
from games.play.lifecycle import start_game
from games.play.models import Game, Mover
from games.play.moves import record_move
from games.play.saving import end_game
from games.play.snapshots import load_game
from games.rules import STANDARD, replay
from tests.caching import cached_between_moves
from tests.rules.strategies import PLAYERS

NOW = datetime(2026, 3, 1, 20, tzinfo=UTC)


def later(**time):
    return NOW + timedelta(**time)


def person(name="Ana"):
    return Player.objects.create(name=name)


def new_game(people=4, clock=15, **switches):
    """People in the first seats, bots in the rest."""
    rules = replace(STANDARD, **switches)
    people = min(people, rules.seats)
    occupants = [*map(person, PLAYERS[:people]), *["medium"] * (rules.seats - people)]
    return start_game(policies.PRIVATE, rules, occupants, clock, NOW)


def row(game):
    return Game.objects.get(pk=game.id)


def stored(game):
    return load_game(row(game))


def replayed(game):
    """The position that the stored log gives, whatever is cached."""
    outcome = replay(log.read_log(row(game), log.seats_of(row(game))))
    assert outcome.fault is None
    return outcome.game


def own_move(game):
    return greedy_move(game.state.view(game.state.turn))


def step(game):
    """A person moves at once; anything else happens at its deadline."""
    if not game.waits_for_person:
        return serve_deadline(game.id, game.deadline)
    outcome = record_move(
        game.id, game.seq, own_move(game), by=Mover.PLAYER, now=game.turn_began_at
    )
    assert outcome.made
    return outcome.game


@cached_between_moves()
def play_until(game, reached=lambda game: game.ending):
    while not reached(game):
        game = step(game)
    return game


def hand_is_over(game):
    return game.state.turn is None


def turn_of(seat):
    return lambda game: game.state.turn == seat


def together(*calls):
    """Run the calls at one instant, each on its own thread and connection.

    Returns what each returned or raised.
    """
    start = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            start.wait(20)
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        runs = [threads.submit(run, call) for call in calls]
    return [done.exception() or done.result() for done in runs]


def closed(game, ending, now=NOW):
    end_game(game.id, ending, now)
    return stored(game)
