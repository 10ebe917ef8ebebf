"""Counted games without logs, and what the pages say about them."""

import re
from dataclasses import asdict
from html import unescape

from asgiref.sync import async_to_sync
from django.test import Client

from accounts.models import User
from accounts.players import player_of
from games.play.models import Game, Seat
from games.ratings.models import Result, Settlement
from games.ratings.reading import Reading
from games.ratings.totals import add_game
from games.rules import Rules
from tests.play.games import NOW


def member(name):
    return player_of(User.objects.create_user(name))


def browser_of(player):
    client = Client()
    if player and player.user:
        client.force_login(player.user)
    elif player:
        session = client.session
        session["guest"] = player.pk
        session.save()
    return client


@async_to_sync
async def body_of(response):
    """Of a download, which is streamed."""
    return b"".join([piece async for piece in response.streaming_content])


def ended(*people, kind="quick", teams=True, winner=0, level=(), seats=4, length=0, **result):
    """People in the first seats, bots in the rest; returns the replay's id.

    The seats in `level` score as much as the winner.
    """
    rules = Rules(teams=teams and seats == 4, seats=seats, hands=length)
    game = Game.objects.create(
        kind=kind, rules=asdict(rules), rules_version=1, ended_at=NOW, ending="won"
    )
    Seat.objects.bulk_create(
        Seat(game=game, number=n, player=people[n], occupant="registered")
        if n < len(people)
        else Seat(game=game, number=n, name=f"Bot {n}", occupant="bot", bot_level="medium")
        for n in range(rules.seats)
    )
    best = {winner, *level}
    winners = sorted(seat for side in rules.sides if best.intersection(side) for seat in side)
    scores = [21 if seat in best else 5 + seat for seat in range(rules.seats)]
    outcome = Reading([], rules, scores, winners, frozenset(), ()).outcome
    settlement = Settlement.objects.create(game=game, scores=scores, winners=winners)
    shared = {"settlement": settlement, "ended_at": NOW, "kind": kind, "teams": rules.teams}
    shared |= result
    add_game(
        Result.objects.bulk_create(
            Result(player=player, seat=n, seats=rules.seats, outcome=outcome(n), **shared)
            for n, player in enumerate(people)
        )
    )
    return game.public_id


def html_of(path, viewer=None, **query):
    response = browser_of(viewer).get(path, query or None)
    assert response.status_code == 200
    return response.text


def replays(html):
    return re.findall(r'href="/games/(\w+)/"', html)


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())
