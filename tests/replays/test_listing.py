import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.play import policies
from games.play.models import Ending
from games.play.saving import end_game
from games.ratings.settling import settle
from games.replays import listing
from games.rooms.models import Room
from tests.play.games import NOW
from tests.replays.logs import played, store
from tests.rooms.rooms import playing_room

pytestmark = pytest.mark.django_db


def ended(kind=policies.QUICK.kind):
    game = store(played(1, target=3), kind)
    settle(game)
    return f"/games/{game.public_id}/"


def table(kind=policies.QUICK.kind):
    code, _ = playing_room(2)
    room = Room.objects.get(code=code)
    room.kind = room.game.kind = kind
    room.save()
    room.game.save()
    return room


def links(client):
    return re.findall(r'<a class="panel" href="([^"]*)"', client.get("/games/").text)


def test_only_quick_play_is_listed_live_tables_first_and_then_the_newest(client):
    older, newer, live = ended(), ended(), table()
    for kind in ("private", "practice", "trial", "imported"):
        ended(kind)
        table(kind)
    assert links(client) == [live.get_absolute_url(), newer, older]


def test_a_table_whose_game_has_ended_is_no_longer_offered_to_watch(client):
    room = table()
    end_game(room.game_id, Ending.IDLE, NOW)
    assert room.get_absolute_url() not in links(client)


@pytest.mark.parametrize("limit", ["MOST_LISTED", "MOST_SEARCHED"])
def test_the_list_has_an_end(client, monkeypatch, limit):
    monkeypatch.setattr(listing, limit, 2)
    games = [ended() for _ in range(3)]
    assert links(client) == [games[2], games[1]]


def scans_in(sql):
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL enable_seqscan = off")  # It prefers one for a few rows.
        plan = cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}").fetchall()
    return [step for *_, step in plan if step.startswith("SCAN") or "Seq Scan" in step]


def test_the_page_takes_four_queries_and_none_scans_a_table(client):
    for _ in range(3):
        ended()
        table()
    with CaptureQueriesContext(connection) as queries:
        assert len(links(client)) == 6
    statements = [query["sql"] for query in queries]
    assert len(statements) == 4
    for sql in statements:
        assert not scans_in(sql), sql
