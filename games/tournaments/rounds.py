"""The chore that runs tournaments: it draws a round, sees to its tables, scores it, and goes on.

Each step is one transaction under the seating lock, and is judged again from the rows. So any
server may take the next, and one that is killed in a step has done none of it.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from itertools import islice
from typing import Final

from django.db import transaction
from django.db.models import F, Q, Value
from django.db.models.functions import Least

from accounts.standing import banned
from games.clubs.models import memberships
from games.play import chores
from games.play.models import Ending, Game, new_secret
from games.play.pacing import paced
from games.rooms import api as rooms
from games.tournaments import pairing, scoring, tables
from games.tournaments.models import (
    FEWEST_PEOPLE,
    TIME_A_HAND,
    Close,
    Entrant,
    Entry,
    Round,
    Seating,
    Table,
    Tournament,
)
from games.tournaments.standings import Field

BREAK_SECONDS: Final = 30
LONGEST_ROUND: Final = timedelta(hours=3)
"""The most time that a round can have left."""
STEPS_AT_ONCE: Final = 4
SEATED_AT_ONCE: Final = 56
TIME_TO_SEAT: Final = timedelta(seconds=0.1)
"""Each further person: about twice what docs/performance.md measures."""
LATE: Final = timedelta(seconds=10)
"""A start that is served this late shows that the site was away, and so are people's pages."""
RETRY: Final = timedelta(minutes=1)

_failed_at: Final[dict[str, datetime]] = {}


@contextmanager
def editing(tournament_id: int, now: datetime) -> Iterator[Tournament]:
    """Save it as its next revision."""
    with transaction.atomic():
        rooms.hold()
        tournament = Tournament.objects.get(pk=tournament_id)
        yield tournament
        tournament.revision, tournament.active_at = tournament.revision + 1, now
        tournament.save()


@chores.in_steps(seconds=0.5)
def advance(now: datetime) -> bool:
    for name in [name for name, at in _failed_at.items() if abs(now - at) >= RETRY]:
        del _failed_at[name]
    due = (step for step in _steps(now) if step[0] not in _failed_at)
    steps = list(islice(due, STEPS_AT_ONCE))
    for name, step in steps:
        if not chores.attempt(name, step):
            _failed_at[name] = now
    return bool(steps)


def _steps(now: datetime) -> Iterator[tuple[str, Callable[[], None]]]:
    """What is due, as far as can be told without the lock."""
    unfinished = Round.objects.filter(ended_at=None)
    active = Q(due_at__lte=now) | Q(pk__in=unfinished.values("tournament"))
    for tournament in Tournament.objects.filter(active).order_by("due_at"):
        running, name = unfinished.filter(tournament=tournament).first(), f"tournament {tournament}"
        if running is None:
            if _is_time(tournament, now):
                yield f"Drawing a round of {name}", partial(_draw, tournament.pk, now)
            continue
        running.tournament = tournament
        left = running.tables.filter(finished_at=None)
        # While a round opens, its first steps are found without reading every room and game.
        unopened = list(left.filter(room=None).values_list("pk", "number"))
        for key, number in unopened:
            yield f"Table {number} of {name}", partial(_see_to, key, now)
        busy = list(left.exclude(room=None).select_related("room__game"))
        if not (unopened or busy):
            yield f"Scoring a round of {name}", partial(_end_round, running, now)
        for table in busy:
            if _is_time(tournament, now) or tables.is_due(table, now):
                yield f"Table {table.number} of {name}", partial(_see_to, table.pk, now)


def _is_time(tournament: Tournament, now: datetime) -> bool:
    if tournament.due_at is None:
        return False
    return tournament.ended_at is not None or tournament.due_at <= now


def _see_to(table_id: int, now: datetime) -> None:
    rooms.hold()
    unfinished = Table.objects.filter(pk=table_id, finished_at=None)
    if table := unfinished.select_related("round__tournament", "room__game").first():
        tournament = table.round.tournament
        if _is_time(tournament, now):
            moderated = tournament.ending == Close.MODERATED
            tables.finish(table, Ending.MODERATED if moderated else Ending.UNFINISHED, now)
        elif tables.is_due(table, now):
            tables.advance(table, now)


def has_enough(tournament: Tournament, field: Field, *, begun: bool) -> bool:
    """Once it has begun, any two entries play on."""
    return len(field.ready()) >= (2 if begun else FEWEST_PEOPLE // tournament.entry_size)


def _draw(tournament_id: int, now: datetime) -> None:
    with editing(tournament_id, now) as tournament:
        last, due_at = tournament.last_round(), tournament.due_at
        if due_at is None or due_at > now or tournament.ended_at or (last and not last.ended_at):
            return
        if now - due_at > LATE:
            tournament.due_at = after_a_break(now)
            return
        field = eligible(tournament, now)
        if has_enough(tournament, field, begun=last is not None):
            _seat(tournament, field, last.number + 1 if last else 1, now)
        elif last:
            end(tournament, Close.EMPTIED, now)
        else:
            # Without a time that is still to come, the entry that makes it enough sets one.
            planned = tournament.starts_at
            tournament.due_at = planned if planned and planned > now else None


def after_a_break(now: datetime) -> datetime:
    return now + paced(BREAK_SECONDS)


def time_to_gather(field: Field) -> timedelta:
    """Between a draw and the start. A crowd's pages take a while to serve, and no clock runs."""
    people = len(field.ready()) * field.entry_size
    return max(0, people - SEATED_AT_ONCE) * TIME_TO_SEAT


def eligible(tournament: Tournament, now: datetime) -> Field:
    """Once those are taken out who are banned, or no longer in its club."""
    barred = Q(banned(now))
    if tournament.club_id:
        barred |= ~Q(player__in=memberships().filter(club=tournament.club_id).values("player"))
    for entrant in tournament.people().filter(barred):
        take_out(entrant, now)
    return Field(tournament)


def take_out(entrant: Entrant, now: datetime) -> None:
    """They are not seated again. Their points stay, and without a round they leave no trace."""
    entry = entrant.entry
    if entry and not entry.seatings.exists():
        entrant.entry = None
    entrant.left_at = entrant.left_at or now
    entrant.save()
    if entry and not entry.entrants.exists():
        entry.delete()


def _seat(tournament: Tournament, field: Field, number: int, now: datetime) -> None:
    rules, points = tournament.rules, {one.entry_id: one.total.tenths for one in field.standings()}
    competitors = [
        pairing.Competitor(key, points[key], field.met(key), field.bot_tables(key))
        for key in field.ready()
    ]
    chance = random.SystemRandom()
    drawn = pairing.draw(competitors, chance, pairs=rules.teams, full=tournament.duplicate)
    secrets = [new_secret() for _ in range(rules.hands if tournament.duplicate else 0)]
    starts_at = now + time_to_gather(field)
    round_ = tournament.rounds.create(
        number=number, secrets=secrets, drawn_at=now, starts_at=starts_at
    )
    made = Table.objects.bulk_create(
        Table(round=round_, number=n, seats=one.seats) for n, one in enumerate(drawn, 1)
    )
    Seating.objects.bulk_create(
        Seating(round=round_, table=table, entry_id=key, side=side)
        for table, one in zip(made, drawn, strict=True)
        for side, key in enumerate(one.keys)
    )
    tournament.due_at = starts_at + TIME_A_HAND * rules.hands


def _end_round(round_: Round, now: datetime) -> None:
    with editing(round_.tournament_id, now) as tournament:
        counts = tournament.ended_at is None
        if not tournament.rounds.filter(pk=round_.pk, ended_at=None).update(
            ended_at=now, scored=counts
        ):
            return
        Game.objects.filter(
            pk__in=round_.tables.values("games__game"), reveal_at__isnull=False
        ).update(reveal_at=None)
        tournament.due_at = None
        if not counts:
            return
        _score(round_)
        if round_.number == tournament.round_count:
            end(tournament, Close.PLAYED, now)
        elif not tournament.paused:
            tournament.due_at = after_a_break(now)


def scores_of(round_: Round, played: list[Table]) -> dict[int, list[scoring.Score]]:
    """Of all its tables, by their ids and then by side."""
    results = [(tables.rules_of(table).sides, tables.hands_of(table)) for table in played]
    scores = scoring.score_round(results, is_duplicate=bool(round_.secrets))
    return {table.pk: some for table, some in zip(played, scores, strict=True)}


def _score(round_: Round) -> None:
    scores, seatings = scores_of(round_, list(round_.tables.all())), list(round_.seatings.all())
    for seating in seatings:
        by_hand, seating.firsts, seating.missed = scores[seating.table_id][seating.side]
        seating.tenths = sum(by_hand)
    Seating.objects.bulk_update(seatings, ["tenths", "firsts", "missed"], batch_size=100)


def end(tournament: Tournament, why: Close, now: datetime) -> None:
    """In one that is being edited. A running round does not count, and the chore clears it."""
    running = tournament.rounds.filter(ended_at=None).exists()
    tournament.ended_at, tournament.ending, tournament.paused = now, why, False
    tournament.due_at = now if running else None
    if why is not Close.MODERATED:
        for one in Field(tournament).standings():
            if one.is_on_podium:
                Entry.objects.filter(pk=one.entry_id).update(place=one.place)


def excuse(gap: timedelta, now: datetime) -> None:
    """The site was away for so long, which is not taken from any round's time."""
    running = Round.objects.filter(ended_at=None).values("tournament")
    timed = Tournament.objects.filter(due_at__isnull=False, ended_at=None)
    timed.filter(pk__in=running).update(
        due_at=Least(F("due_at") + Value(gap), Value(now + LONGEST_ROUND)),
        revision=F("revision") + 1,
    )
    # After the clock was set back, a break would last until it had caught up.
    resting = timed.filter(rounds__isnull=False, due_at__gt=after_a_break(now))
    resting.exclude(pk__in=running).update(due_at=after_a_break(now), revision=F("revision") + 1)
