"""Tournaments in a few words, on a clock that the test moves."""

from contextlib import contextmanager
from dataclasses import replace

import pytest
from django.utils import timezone

from games.play.pacing import paced
from games.play.snapshots import load_game
from games.rooms import api as rooms
from games.rooms.models import Room
from games.rules import STANDARD
from games.tournaments import api, rounds
from games.tournaments.models import Entrant, Table
from games.tournaments.standings import Field
from games.tournaments.tables import RESULT_SECONDS
from tests.play.games import person, play_until
from tests.profiles.pages import words


class Event:
    """Its people are guests. In pairs, the first two are partners, and so on."""

    def __init__(self, people=4, *, rounds=2, hands=1, pairs=False, organiser=None, **plan):
        self.now, self.organiser = timezone.now(), organiser or person("Organiser")
        rules = replace(STANDARD, teams=pairs, hands=hands)
        plan = api.Plan(rules=rules, round_count=rounds, **{"name": "Kafe Flora"} | plan)
        self.row = api.create(self.organiser, plan, self.now)
        self.pk, self.code, self.path = self.row.pk, self.row.code, self.row.get_absolute_url()
        self.people = []
        if isinstance(people, int):
            people = [person(f"Guest {n + 1}") for n in range(people)]
        for who in people:
            self.enter(who, partner=self.people[-1] if pairs and len(self.people) % 2 else None)

    @property
    def stored(self):
        self.row.refresh_from_db()
        return self.row

    @property
    def as_organiser(self):
        return self.pk, self.organiser.pk

    def entrant(self, player):
        return Entrant.objects.get(tournament=self.pk, player=player)

    def enter(self, player, partner=None):
        api.enter(self.pk, player, self.now, self.entrant(partner).entry.token if partner else "")
        self.people.append(player)
        return player

    def tick(self, now=None):
        """Do all that is due."""
        self.now = now or self.now
        while rounds.advance(self.now):
            pass
        assert not rounds._failed_at
        return self

    def start(self):
        api.start(*self.as_organiser, self.row.rounds.count() + 1, self.now)
        return self.tick()

    def tables(self, number=None):
        """Of that round, or else of the latest."""
        round_ = self.row.rounds.get(number=number) if number else self.row.last_round()
        return list(Table.objects.filter(round=round_).select_related("room__game"))

    def room_of(self, player):
        return Room.objects.get(pk__in=api.open_rooms(self.row), seats__player=player)

    def play(self, room, reached=lambda game: game.ending):
        """Its present game. A deal that is due comes first."""
        rooms.start_if_due(room.code, self.now)
        room.refresh_from_db()
        game = play_until(load_game(room.game), reached)
        self.now = max(self.now, game.turn_began_at)
        return game

    def play_table(self, table):
        while table.finished_at is None:
            self.play(table.room)
            self.now += paced(RESULT_SECONDS)
            self._tick_within_round()
            table.refresh_from_db()

    def _tick_within_round(self):
        """Without pacing a break takes no time, so this stops where a round has ended."""
        running = self.row.rounds.filter(ended_at=None)
        while running.exists() and (step := next(rounds._steps(self.now), None)):
            assert rounds.chores.attempt(*step)

    def play_round(self):
        """To its scoring, with the next one due and not yet drawn."""
        for table in self.tables():
            self.play_table(table)
        return self

    def play_all(self):
        while not self.stored.ended_at:
            (self.tick() if self.stored.due_at else self.start()).play_round()
        return self

    def standings(self):
        return Field(self.stored).standings()

    def line(self, player):
        entry_id = self.entrant(player).entry_id
        return next(one for one in self.standings() if one.entry_id == entry_id)


def said(response):
    return words(response.text)


@contextmanager
def refused(refusal):
    with pytest.raises(api.TournamentError) as raised:
        yield
    assert raised.value.refusal is refusal
