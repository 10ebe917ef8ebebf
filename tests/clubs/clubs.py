"""Clubs in a few words."""

from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from games.clubs import api, notebook, standings
from games.play.models import Game, Seat
from games.ratings.models import Settlement
from games.rules import Rules
from games.rules.scoring import side_scores
from tests.play.games import NOW, person
from tests.ratings.tables import member


def club_of(*guests, owner="Ana", name="Kafja"):
    """The club, and its players with the owner first."""
    players = [member(owner), *map(person, guests)]
    club = api.found(players[0], name, "Europe/Tirane", timezone.now())
    for player in players[1:]:
        api.join(club.pk, club.token, player, timezone.now())
    return club, players


def place(club, player):
    return club.members.get(player=player)


def page(club, rest=""):
    return f"/clubs/{club.public_id}/{rest}"


def entered(club, scores, *, teams=False, at=NOW):
    """A game without a log. `scores` is pairs of a player, or None for a bot, and their points."""
    rules, points = Rules(seats=len(scores), teams=teams), tuple(one for _, one in scores)
    game = Game.objects.create(
        kind="club",
        rules=asdict(rules),
        rules_version=1,
        started_at=at,
        ended_at=at + timedelta(minutes=20),
        ending="won",
    )
    Seat.objects.bulk_create(
        Seat(game=game, number=n, player=player, occupant="guest")
        if player
        else Seat(game=game, number=n, name="Bot Llokum", occupant="bot", bot_level="medium")
        for n, (player, _) in enumerate(scores)
    )
    totals = side_scores(points, rules)
    best = [
        n
        for side, total in zip(rules.sides, totals, strict=True)
        if total == max(totals)
        for n in side
    ]
    Settlement.objects.create(game=game, scores=list(points), winners=sorted(best))
    notebook.enter(club, game)
    return game


def table_of(club, *month):
    return [(row.name, row.score, row.games, row.wins) for row in standings.standings(club, *month)]
