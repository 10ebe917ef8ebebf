"""No page, log-in or download reads more as games pile up. scripts/bench-pages times the same."""

import re

import pytest
from django.db import connection
from django.utils import timezone

from scripts.scratch import crowd, pool
from scripts.scratch.filling import fill
from scripts.scratch.surroundings import surround
from tests.guards import visits
from tests.guards.world import undone

pytestmark = pytest.mark.slow

FEW, MANY = 350, 950
OTHER_ADMIN = re.compile(r"/admin/(?!(play/(game|move)|rooms/chatmessage|reviews/judgement/.+)/,)")
"""They share their code with these, and show more rows at the larger size."""
LINEAR = {"Moderation, search for a name", "Admin, a player's results"}
"""No index finds a part of a name, or has one player's rows in the order of admin's lists."""
STEPS_A_ROW = 3
"""The least that SQLite's machine takes to pass one by."""


def steps_of_each(games):
    steps = 0

    def step():
        nonlocal steps
        steps += 100

    with undone():
        fill(games, 1, timezone.now(), lambda done: None)
        surround(1, timezone.now())
        cases = {name: case for name, case in visits.cases().items() if not OTHER_ADMIN.match(name)}
        connection.connection.set_progress_handler(step, 100)
        try:
            return {name: visits.cost_of(case, lambda: steps) for name, case in cases.items()}
        finally:
            connection.connection.set_progress_handler(None, 0)


def test_nothing_walks_the_sites_games_or_a_members(db, settings, monkeypatch):
    settings.MURLAN_METRICS_TOKEN = visits.METRICS_TOKEN
    monkeypatch.setattr(pool, "POOL", 2)
    monkeypatch.setattr(crowd, "_REGULARS_SHARE", 0.9)
    monkeypatch.setattr("games.play.streaming.BATCH", 20)  # So that both sizes fill them.
    monkeypatch.setattr("games.profiles.boards.TOP", 5)
    monkeypatch.setattr("games.profiles.charts.CHARTED_GAMES", 20)
    monkeypatch.setattr("games.invitations.acquaintances.MOST_GAMES", 5)
    few, many = steps_of_each(FEW), steps_of_each(MANY)
    walk = STEPS_A_ROW * 0.9 * (MANY - FEW)
    grown = {name: (few[name], many[name]) for name in few if many[name] - few[name] > walk}
    assert grown.keys() <= LINEAR, grown


# Only SQLite counts its steps, and CI allows no skip.
test_nothing_walks_the_sites_games_or_a_members.__test__ = connection.vendor == "sqlite"
