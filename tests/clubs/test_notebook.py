"""What the notebook adds up, and how it is read."""

import csv
import io
import random
from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from accounts.models import Player
from games.clubs import api, notebook, standings
from games.clubs.models import Entry
from games.play import chores
from games.play.models import Ending
from games.rooms import api as rooms
from games.rooms.snapshots import load_room
from games.rules import Rules
from tests.clubs.clubs import club_of, entered, page, place, table_of
from tests.clubs.records import standings_from
from tests.play.games import NOW, later
from tests.profiles.pages import browser_of, html_of, words
from tests.ratings.tables import play

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore:StreamingHttpResponse")]


def test_the_standings_are_a_plain_sum_through_any_games_strikes_and_restorings():
    club, players = club_of("Besi", "Cen", "Dua", "Eri")
    chance, games = random.Random(16), {}
    for number in range(60):
        seated = chance.sample([*players, None, None], size := chance.choice((2, 3, 4, 4)))
        teams, scores = size == 4 and chance.random() < 0.5, [chance.randrange(4) for _ in seated]
        game = entered(
            club, list(zip(seated, scores, strict=True)), teams=teams, at=later(days=number)
        )
        names = [one and one.name for one in seated]
        games[game.pk] = (names, scores, Rules(seats=size, teams=teams).sides)
    for entry in chance.choices(list(Entry.objects.all()), k=40):
        api.set_struck(place(club, players[0]), entry, NOW, struck=chance.random() < 0.6)
    counted = Entry.objects.filter(struck_at=None)
    for month, some in [((), counted), ((date(2026, 4, 1),), counted.filter(evening__month=4))]:
        expected = standings_from(games[entry.game_id] for entry in some)
        assert {name: tuple(rest) for name, *rest in table_of(club, *month)} == expected


def test_neither_playing_often_nor_one_lucky_game_gives_the_lead():
    club, (often, better, lucky, *others) = club_of("Better", "Lucky", "D", "E", "F", owner="Often")
    for player, other, wins, games in [(often, 0, 22, 40), (better, 1, 6, 8), (lucky, 2, 1, 1)]:
        for game in range(games):
            entered(club, [(player, int(game < wins)), (others[other], int(game >= wins))])
    assert [row[:2] for row in table_of(club)[:3]] == [
        ("Better", 61.1),
        ("Lucky", 54.5),
        ("Often", 54),
    ]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_taking_each_place_in_turn_scores_50_at_any_table(size):
    club, players = club_of(*"BCD"[: size - 1])
    for turn in range(size):
        entered(club, [(player, (n + turn) % size) for n, player in enumerate(players)])
    assert {row[1] for row in table_of(club)} == {50}


def test_bots_are_not_ranked_and_beating_them_earns_nothing():
    club, (ana, besi) = club_of("Besi")
    entered(club, [(ana, 9), (None, 1), (besi, 8), (None, 0)], teams=True)
    assert table_of(club) == []
    entered(club, [(ana, 3), (None, 9), (besi, 2), (None, 0)])
    assert table_of(club) == [("Ana", 54.5, 1, 0), ("Besi", 45.5, 1, 0)]
    assert "Bot" not in html_of(page(club), ana)


def test_an_evening_that_runs_past_midnight_and_a_months_end_is_one_evening():
    club, (ana, besi) = club_of("Besi")
    ten_in_tirana = datetime(2026, 1, 31, 21, tzinfo=UTC)
    for hours in (*range(10), 22):  # Until seven in the morning, and again that evening.
        entered(club, [(ana, 1), (besi, 0)], at=ten_in_tirana + timedelta(hours=hours))
    evenings = [entry.evening for entry in Entry.objects.order_by("pk")]
    assert evenings == [date(2026, 1, 31)] * 10 + [date(2026, 2, 1)]
    assert table_of(club, date(2026, 1, 1))[0][2] == 10
    last = standings.last_evening(club, ten_in_tirana + timedelta(hours=29))
    assert (last.is_tonight, last.lines[0].games) == (True, 1)
    assert not standings.last_evening(club, ten_in_tirana + timedelta(hours=40)).is_tonight


def test_past_months_have_champions_who_stay_so_after_leaving():
    club, (ana, besi) = club_of("Besi")
    for month in range(14):
        at = datetime(2024 + month // 12, month % 12 + 1, 9, tzinfo=UTC)
        entered(club, [(ana, 1), (besi, month % 3)], at=at)
    entered(club, [(ana, 1), (besi, 0)], at=timezone.now())
    api.leave(place(club, besi), NOW)
    latest = words(html_of(page(club, "notebook/"), ana))
    assert (
        "Champions February 2025 Ana , Besi 50.0 January 2025 Ana 54.5 December 2024 Besi" in latest
    )
    older = words(html_of(page(club, "notebook/"), ana, before="2024-03-01"))
    assert "Champions February 2024 Ana , Besi 50.0 January 2024 Ana 54.5 Head" in older
    assert [row[0] for row in table_of(club)] == ["Ana"]


def test_someone_who_is_out_before_a_month_ends_is_not_its_champion():
    club, (ana, cheat) = club_of("Cheat")
    entered(club, [(ana, 0), (cheat, 1)])
    api.remove(place(club, ana), place(club, cheat).pk, later(days=1), new_link=False)
    ((_, winners),), _ = standings.champions(club, date(2026, 4, 1))
    assert [row.name for row in winners] == ["Ana"]


def test_best_pairs_and_head_to_head():
    club, (ana, besi, cen, dua) = club_of("Besi", "Cen", "Dua")
    for points in (9, 9, 0):
        entered(club, [(ana, points), (besi, 1), (cen, 1), (dua, 1)], teams=True)
    entered(club, [(ana, 2), (besi, 2), (cen, 5)])
    assert standings.best_pairs(club) == [
        (("Ana", "Cen"), 3, 2, 53.8),
        (("Besi", "Dua"), 3, 1, 46.2),
    ]
    facing = words(html_of(page(club, "notebook/"), dua, of=place(club, ana).pk))
    assert "Behind Besi 2 1 1 Dua 2 0 1 Cen 0 0 1" in facing


def test_a_played_game_is_entered_once_and_a_closed_one_never():
    club, (ana, besi) = club_of("Besi")
    now = timezone.now()
    for player in (ana, besi):
        code = rooms.join(club.room.code, player, now)
    rooms.change_setting(code, ana.pk, "hands", 1, now)
    rooms.start(code, ana.pk, now, size=2)
    game = play(code)
    chores.run_due(now + timedelta(hours=1))
    notebook.follow_game(Entry.objects.get().game)
    assert load_room(code).tally[0].name == game.seats[game.state.winners[0]].name
    assert f'href="/games/{game.public_id}/"' in html_of(page(club, "games/"), besi)
    for player in (ana, besi):
        rooms.ask_rematch(code, player.pk, now)
    rooms.close(code, Ending.IDLE, now)
    chores.run_due(now + timedelta(hours=1))
    assert [row[2] for row in table_of(club)] == [1, 1]


def test_a_struck_game_counts_for_nothing_and_members_see_who_struck_it():
    club, (ana, besi) = club_of("Besi")
    game = entered(club, [(ana, 0), (besi, 1)], at=timezone.now())
    strike = page(club, f"games/{game.public_id}/strike/")
    browser_of(besi).post(strike)
    assert table_of(club)
    for _ in range(2):
        browser_of(ana).post(strike)
    assert (table_of(club), load_room(club.room.code).tally) == ([], ())
    assert "Struck by Ana" in words(html_of(page(club, "games/"), besi))
    browser_of(ana).post(strike, {"count": "1"})
    assert table_of(club)[0] == ("Besi", 54.5, 1, 1)


def test_every_game_is_on_one_page_of_the_list():
    club, (ana, besi) = club_of("Besi")
    games = [entered(club, [(ana, 1), (besi, 0)], at=later(hours=8 * n)) for n in range(45)]
    listed, before = [], ""
    for _ in range(3):
        shown = browser_of(besi).get(page(club, "games/"), {"before": before}).context
        listed, before = listed + [entry.game for entry in shown["entries"]], shown["older"]
    assert (listed, before) == (games[::-1], "")


@pytest.mark.parametrize(
    ("language", "mark", "score"), [("en", ",", "54.5"), ("sq", ";", "54,5"), ("de", ";", "54,5")]
)
def test_a_download_opens_rightly_in_the_readers_spreadsheet(language, mark, score):
    club, (ana, *others) = club_of("Çelë Mëhilli", "-2", "x")
    Player.objects.filter(name="x").update(name='=1+1;"a",b')
    entered(club, [(others[0], 3), (others[1], 2), (others[2], 1), (ana, 0)])

    def rows(name):
        answer = browser_of(ana).get(page(club, name), headers={"Accept-Language": language})
        body = b"".join(answer)
        assert body.startswith(b"\xef\xbb\xbf")
        return list(csv.reader(io.StringIO(body.decode("utf-8-sig")), delimiter=mark))

    names = ["Çelë Mëhilli", "'-2", '\'=1+1;"a",b', "Ana"]
    games, table = rows("games.csv"), rows("standings.csv")
    assert [row[2] for row in games[1:]] == [row[2] for row in table[1:5]] == names
    assert games[1][:2] + games[1][4:11] == ["2026-03-01", "2026-03-01 21:00", *"3313300"]
    assert table[5] == ["2026-03", "1", "Çelë Mëhilli", score, "1", "1"]


def test_no_page_asks_more_of_the_database_as_the_games_grow():
    club, (ana, besi) = club_of("Besi")
    browser = browser_of(ana)

    def queries():
        with CaptureQueriesContext(connection) as asked:
            for rest in ("", "notebook/", "games/", "people/"):
                assert browser.get(page(club, rest)).status_code == 200
        return len(asked)

    entered(club, [(ana, 1), (besi, 0)])
    queries()  # The first renews the session.
    few = queries()
    for day in range(30):
        entered(club, [(ana, 1), (besi, 0)], at=later(days=-9 * day))
    assert queries() == few
