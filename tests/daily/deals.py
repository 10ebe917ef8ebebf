"""Daily games in a few words, and results without a game's log."""

import re
import time
from contextlib import contextmanager
from dataclasses import asdict
from datetime import UTC, date, datetime, timedelta
from unittest import mock

from django.utils import timezone

from games.bots.greedy import greedy_move
from games.daily import attempts, days
from games.daily.models import DAILY, RULES, Attempt, Day
from games.play import chores
from games.play.deadlines import serve_deadline
from games.play.models import Game, Mover, Seat
from games.play.moves import record_move
from games.play.snapshots import load_game
from tests.caching import cached_between_moves

DAY = date(2026, 6, 10)
NOON = datetime(2026, 6, 10, 10, tzinfo=UTC)
MIDNIGHT = datetime(2026, 6, 10, 22, tzinfo=UTC)
SECRET = "5" * 64


@contextmanager
def at(moment):
    with mock.patch.object(timezone, "now", return_value=moment):
        yield


def timid_move(view):
    return view.timeout_move()


def begin(player, day=None):
    """With the same cards on every run."""
    now = timezone.now()
    day = day or days.day_at(now)
    Day.objects.get_or_create({"secret": SECRET, "served": day == days.day_at(now)}, date=day)
    return attempts.begin(player, day, now)


@cached_between_moves()
def play(attempt, choose=greedy_move, until=lambda game: False, *, noted=True):
    """All of it happens at the present moment."""
    game, now = load_game(Game.objects.get(pk=attempt.game_id)), timezone.now()
    while not (game.ending or until(game)):
        if game.waits_for_person:
            move = choose(game.state.view(game.state.turn))
            game = record_move(game.id, game.seq, move, by=Mover.PLAYER, now=now).game
        else:
            game = serve_deadline(game.id, max(now, game.deadline))
    if noted:
        chores.run_due(now)
    return Attempt.objects.get(pk=attempt.pk)


def finish(player, choose=greedy_move, day=None):
    return play(begin(player, day), choose)


def moves_of(attempt):
    return list(attempt.game.moves.values_list("seat", "action", "cards"))


def scored(player, points, day=DAY):
    """Without a player it is the bot's own result."""
    deal, _ = Day.objects.get_or_create({"secret": SECRET, "served": True}, date=day)
    if player and not deal.attempts.filter(player=None).exists():
        scored(None, 5, day)
    game = Game.objects.create(
        kind=DAILY.kind,
        rules=asdict(RULES),
        rules_version=1,
        secret=deal.secret,
        started_at=timezone.now(),
        ended_at=timezone.now(),
        ending="won",
        reveal_at=days.end_of(day),
    )
    Seat.objects.create(game=game, number=0, player=player, occupant="guest")
    places = [3 - min(3, max(0, points - 3 * hand)) for hand in range(3)]
    score = points if player else None
    return deal.attempts.create(
        player=player, game=game, counted=bool(player), places=places, score=score
    )


def section(html, name):
    found = re.search(rf'<section id="{name}".*?</section>', html, re.DOTALL)
    return found[0] if found else ""


def figure(html, name):
    found = re.search(rf'data-{name}="(\d+)"', html)
    return found and int(found[1])


def wait_out_midnight():
    """For a test on the real clock, which the change of day would upset."""
    left = days.end_of(days.day_at(now := timezone.now())) - now
    if left < timedelta(minutes=2):
        time.sleep(left.total_seconds())
