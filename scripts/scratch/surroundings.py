"""All else that a site collects beside its games, in step with their number, and all over."""

import random
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import Any, Final

from django.contrib.sessions.models import Session
from django.db import connection, transaction
from django.db.models import Model

from accounts.models import Follow, Player, Sanction, SanctionKind
from games.clubs import notebook
from games.clubs.models import CLUB, Club, Member, Role
from games.daily import days
from games.daily import models as daily
from games.moderation.models import Act, Appeal, AuditEntry, Complaint
from games.play.copying import store_record
from games.play.models import Ending, Game, Hand, Move, Occupant, Seat
from games.play.policies import PRIVATE
from games.ratings.models import Pairing, Rivalry
from games.reviews.models import Judgement, Review
from games.rooms.models import ChatMessage, Event, Happening, Room, RoomGame, SpentOffer, Visit
from games.rules import STANDARD
from games.rules.ruleset import RULES_VERSION
from games.tournaments import models as tournaments
from scripts.scratch.crowd import REGULARS
from scripts.scratch.pool import play_pool

_GROUP: Final = 8
"""The people in a club or a tournament."""
_RULES: Final = asdict(STANDARD)


@transaction.atomic
def surround(seed: int, now: datetime) -> None:
    """For a database that `fill` has filled from the same seed."""
    rng = random.Random(seed)
    games, players = list(Game.objects.order_by("pk")), list(Player.objects.order_by("pk"))
    _logs(len(games), players[0], seed, now)
    _rooms(games)
    _people(len(games) // 10, players, now, rng)
    _daily(len(games) // 10, players, now, rng)
    _clubs(max(len(games) // 500, 1), players, now, rng)
    _tournaments(games[::100], players, rng)
    _moderation(games[::100], players, rng)
    _reviews(games[::100], now)


def _store(rows: Sequence[Model]) -> None:
    if rows:
        type(rows[0])._default_manager.bulk_create(rows, batch_size=2000)


def _logs(games: int, regular: Player, seed: int, now: datetime) -> None:
    """For one regular's games alone, since all would be tens of millions of moves."""
    for played in play_pool(games, seed):
        source = store_record(played.record, now, won=True)
        alike = Game.objects.filter(
            seats__player=regular,
            settlement__scores=list(played.state.scores),
            rules__teams=played.state.rules.teams,
            seq=0,
        )
        for game_id in list(alike.values_list("pk", flat=True)):
            for model in (Hand, Move):
                _copy_rows(model, source.pk, game_id)
        alike.update(seq=source.seq, has_proof=False)
        source.delete()


def _copy_rows(model: type[Model], source: int, target: int) -> None:
    table = model._meta.db_table
    columns = ", ".join(f'"{f.column}"' for f in model._meta.fields if f.name not in ("id", "game"))
    copies = f"SELECT %s, {columns} FROM {table} WHERE game_id = %s"  # noqa: S608
    with connection.cursor() as cursor:
        cursor.execute(f"INSERT INTO {table} (game_id, {columns}) {copies}", [target, source])


def _closed_room(code: str, kind: str, at: datetime, **more: Any) -> Room:
    """A code with a 0 in it is none that the site would draw."""
    closed = {"active_at": at, "closed_at": at, "closed_for": Ending.IDLE}
    return Room(code=code, kind=kind, rules=_RULES, **closed, **more)


def _rooms(games: list[Game]) -> None:
    first = dict(Seat.objects.exclude(player=None).order_by("-pk").values_list("game", "player"))
    rooms = [
        _closed_room(f"0{g.pk:05X}", g.kind, g.started_at, game=g, host_id=first[g.pk])
        for g in games
    ]
    _store(rooms)
    said = {"phrase": "", "text": "Simulated"}
    _store([ChatMessage(room=r, player_id=r.host_id, sent_at=r.active_at, **said) for r in rooms])
    _store([Event(room=r, kind=Happening.LEFT, player_id=r.host_id, at=r.active_at) for r in rooms])
    _store([SpentOffer(commitment=f"{room.pk:064x}") for room in rooms])
    private = [(room, game) for room, game in zip(rooms, games, strict=True) if game.policy.friends]
    _store([RoomGame(room=room, game=game) for room, game in private])
    _store([Visit(room=room, player_id=first[game.pk], after=0) for room, game in private])


def _people(guests: int, players: list[Player], now: datetime, rng: random.Random) -> None:
    _store([Player(name=f"Guest {number}") for number in range(guests)])
    expiry = now + timedelta(days=30)
    _store([Session(session_key=f"{n:032}", expire_date=expiry) for n in range(guests)])
    follows = ((one, other) for one in players for other in rng.sample(players, 5))
    _store([Follow(follower=one, followed=other) for one, other in follows if one != other])
    faced = Pairing.objects.filter(games_against__gt=0)
    rivals = faced.values_list("player", "other", "games_against")
    _store([Rivalry(player_id=a, other_id=b, teams=True, games=n) for a, b, n in rivals])


def _group(number: int, players: list[Player], rng: random.Random) -> list[Player]:
    """The first regular leads one in twenty, as they sit in one game in twenty."""
    others = rng.sample(players[REGULARS:], _GROUP)
    return others if number % 20 else [players[0], *others[1:]]


def _daily(results: int, players: list[Player], now: datetime, rng: random.Random) -> None:
    """Over the year up to the day before yesterday."""
    dates = [days.day_at(now) - timedelta(days=ago) for ago in range(2, 367)]
    _store([daily.Day(date=date, served=True) for date in dates])
    drawn = ((rng.choice(dates), _group(number, players, rng)[0]) for number in range(results))
    played = [*dict.fromkeys(drawn), *((date, None) for date in dates)]
    games = [
        Game(
            kind=daily.DAILY.kind,
            rules=asdict(daily.RULES),
            rules_version=RULES_VERSION,
            ending=Ending.WON,
            **dict.fromkeys(("started_at", "ended_at", "reveal_at"), days.end_of(date)),
        )
        for date, _ in played
    ]
    _store(games)
    seats, attempts = [], []
    for game, (date, player) in zip(games, played, strict=True):
        places = [rng.randrange(4) for _ in range(3)]
        score = daily.points_for(places) if player else None
        own = {"game": game, "player": player}
        seats.append(Seat(number=daily.SEAT, occupant=Occupant.REGISTERED, **own))
        attempts.append(
            daily.Attempt(day_id=date, counted=bool(player), places=places, score=score, **own)
        )
    _store(seats)
    _store(attempts)


def _clubs(count: int, players: list[Player], now: datetime, rng: random.Random) -> None:
    """The first is the first regular's, and its notebook holds all their private games."""
    rooms = [_closed_room(f"1{number:05X}", CLUB.kind, now) for number in range(count)]
    _store(rooms)
    clubs = [Club(name=f"Simulated {room.code}", room=room) for room in rooms]
    _store(clubs)
    groups = [players[:_GROUP], *(_group(1, players, rng) for _ in clubs[1:])]
    _store(
        [
            Member(club=club, player=player, role=Role.MEMBER if place else Role.OWNER)
            for club, group in zip(clubs, groups, strict=True)
            for place, player in enumerate(group)
        ]
    )
    for game in Game.objects.filter(kind=PRIVATE.kind, seats__player=players[0]).order_by("pk"):
        notebook.enter(clubs[0], game)
        RoomGame.objects.filter(game=game).update(room=clubs[0].room)


def _tournaments(games: list[Game], players: list[Player], rng: random.Random) -> None:
    """Of one round each."""
    for number, game in enumerate(games):
        at, group = game.started_at, _group(number, players, rng)
        held = tournaments.Tournament.objects.create(
            code=f"{number:08}",
            name=f"Simulated {number}",
            organiser=group[0],
            switches=_RULES,
            round_count=1,
            ending=tournaments.Close.PLAYED,
            **dict.fromkeys(("created_at", "active_at", "ended_at"), at),
        )
        only = held.rounds.create(number=1, drawn_at=at, starts_at=at, ended_at=at, scored=True)
        tables = [only.tables.create(number=n, seats=4, finished_at=at) for n in (1, 2)]
        entries = [tournaments.Entry(tournament=held, place=n + 1) for n in range(_GROUP)]
        _store(entries)
        pairs = list(zip(group, entries, strict=True))
        _store([tournaments.Entrant(tournament=held, player=p, entry=e) for p, e in pairs])
        _store(
            [
                tournaments.Seating(
                    round=only, table=tables[n // 4], entry=entry, side=n % 4, tenths=10
                )
                for n, entry in enumerate(entries)
            ]
        )


def _moderation(games: list[Game], players: list[Player], rng: random.Random) -> None:
    """Each report led to a warning, whose appeal was refused."""
    for game in games:
        at, (reporter, player) = game.started_at, rng.sample(players[REGULARS:], 2)
        times = dict.fromkeys(("created_at", "told_at"), at)
        player.reports.create(
            reporter=reporter,
            complaint=Complaint.SPAM,
            game=game,
            closed_at=at,
            upheld=True,
            **times,
        )
        given = Sanction.objects.create(
            player=player, kind=SanctionKind.WARNING, reason="Simulated", given_at=at, seen_at=at
        )
        Appeal.objects.create(
            sanction=given, text="Simulated", decided_at=at, granted=False, **times
        )
        about = {"at": at, "player_id": player.pk, "sanction_id": given.pk, "reason": "Simulated"}
        _store([AuditEntry(act=act, **about) for act in (Act.WARNING, Act.APPEAL, Act.REFUSE)])


def _reviews(games: list[Game], now: datetime) -> None:
    reviews = [Review(game=game, asked_at=now, decisions=20, finished_at=now) for game in games]
    _store(reviews)
    sound = {"hand": 1, "seat": 0, "expected": 0, "loss": 0, "error": 0, "mistake": False}
    _store([Judgement(review=one, move=move, **sound) for one in reviews for move in range(20)])
