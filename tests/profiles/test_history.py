import re
from html import unescape
from itertools import product

import pytest

from games.play.models import Game
from games.profiles import history
from games.ratings.models import Settlement
from tests.play.games import NOW, person
from tests.profiles.pages import browser_of, ended, html_of, member, replays, words

PAGE = "/players/Ana/"


@pytest.fixture
def ana():
    return member("Ana")


def test_a_row_shows_the_seats_the_score_and_the_rating_change(ana):
    ended(ana, member("Besa"), person("Ujku 12"), rating=1512.4, change=12.2)
    html = html_of(PAGE)
    assert "Win 2 vs 2 · to 21 · 1 Mar 2026 Rating +12 Ana Ujku 12 28 Besa Bot 3 14" in words(html)
    assert set(re.findall(r'href="/players/([^/]+)/"', html)) == {"Ana", "Besa"}
    assert "#bot" in html


def test_a_lost_free_for_all_shows_the_place(ana):
    ended(ana, teams=False, winner=1)
    assert "4th Free-for-all" in words(html_of(PAGE))


@pytest.mark.parametrize(
    ("game", "row"),
    [
        ({"seats": 3, "winner": 1}, "3rd 3 players · to 21 · 1 Mar 2026 Bot 1 21 Bot 2 7 Ana 5"),
        ({"seats": 2, "winner": 1, "length": 3}, "Loss 2 players · 3 hands · 1 Mar 2026 Bot 1 21"),
        ({"seats": 3, "level": [2], "length": 5}, "Draw 3 players · 5 hands · 1 Mar 2026 Ana 21"),
        ({"teams": False, "winner": 1, "level": [2, 3], "length": 1}, "4th Free-for-all · 1 hand"),
    ],
)
def test_a_row_shows_the_size_the_length_and_a_draw(ana, game, row):
    ended(ana, **game)
    assert row in words(html_of(PAGE))


def test_a_row_whose_rules_or_scores_are_damaged_says_what_is_still_known(ana):
    ended(ana, seats=3, winner=1)
    Game.objects.update(rules=[])
    Settlement.objects.update(scores=[1, 2, 3, 4])
    assert "Loss 3 players · 1 Mar 2026" in words(html_of(PAGE))


def test_filters_come_with_the_fourth_game(ana):
    for _ in range(4):
        assert 'class="filters"' not in html_of(PAGE)
        ended(ana)
    assert 'class="filters"' in html_of(PAGE)


def test_small_tables_are_filtered_apart_and_offered_only_to_those_who_sat_at_one(ana):
    def offered(**query):
        html = html_of(PAGE, result="won", **query)
        return words(re.search(r'<select id="mode".*?</select>', html, re.DOTALL)[0])

    four = ended(ana, teams=False)
    assert offered() == "All 2 vs 2 Free-for-all"
    assert offered(mode="2") == "All 2 vs 2 Free-for-all 2 players"
    won, drawn = ended(ana, seats=3), ended(ana, seats=3, level=[1], length=3)
    assert offered() == "All 2 vs 2 Free-for-all 3 players"
    for query, expected in {
        "mode=solo": [four],
        "mode=3": [drawn, won],
        "mode=2": [],
        "result=won": [won, four],
        "result=drawn": [drawn],
        "result=lost": [],
    }.items():
        assert replays(html_of(f"{PAGE}?{query}")) == expected, query


def test_a_deleted_mate_has_neither_name_nor_link(ana):
    besa = member("Besa")
    ended(ana, member("Dori"), besa)
    besa.user.delete()
    besa.user, besa.deleted_at = None, NOW
    besa.save()
    html = html_of(PAGE, ana)
    assert "Besa" not in html
    assert html.count("Deleted player") == 2


@pytest.mark.parametrize("kind", ["private", "practice"])
def test_a_closed_game_is_listed_only_for_those_who_played_it(ana, kind):
    besa, guest, outsider = member("Besa"), person("Ujku 12"), member("Dori")
    public = ended(ana, besa, outsider)
    secret = ended(ana, besa, guest, kind=kind)
    # The filter by mate walks the shorter history, which is Ana's for one mate and not the other.
    ended(besa), ended(besa)
    for insider in (ana, besa, guest):
        assert replays(html_of(PAGE, insider)) == [secret, public]
    for viewer in (None, outsider, person("Bufi 40")):
        for mate, more in product(
            ("", "Ana", "Besa", "Dori"), ({}, {"mode": "teams", "result": "won", "before": 10**9})
        ):
            assert replays(html_of(PAGE, viewer, **{"with": mate}, **more)) == [public]
    assert replays(html_of("/players/Besa/", outsider, **{"with": "Ana"})) == [public]


def test_filters_combine(ana):
    besa = member("Besa")
    won, lost = ended(ana, besa), ended(ana, besa, winner=1)
    solo, alone = ended(ana, besa, teams=False), ended(ana)
    for query, expected in {
        "mode=solo": [solo],
        "mode=teams": [alone, lost, won],
        "result=lost": [lost],
        "result=abandoned": [],
        "with=+bESA+": [solo, lost, won],
        "with=Besa&mode=teams&result=won": [won],
        "with=Nobody": [],
    }.items():
        assert replays(html_of(f"{PAGE}?{query}")) == expected, query


@pytest.mark.parametrize("value", ["x", "-1", "²", "9" * 5000, "\0", "1.5"], ids=range(6))
def test_a_senseless_value_filters_nothing_and_names_nobody(ana, value):
    game = ended(ana)
    assert replays(html_of(PAGE, mode=value, result=value, before=value, pages=value)) == [game]
    assert "No account has that name." in html_of(PAGE, **{"with": value})


@pytest.mark.parametrize("htmx", [False, True])
@pytest.mark.parametrize("query", ["mode=teams", "with=Besa"])
def test_paging_keeps_the_filter_and_is_not_shifted_by_new_games(ana, monkeypatch, query, htmx):
    monkeypatch.setattr(history, "PAGE", 2)
    besa, games, pages = member("Besa"), [], []
    for _ in range(4):
        games.insert(0, ended(ana, besa))
        ended(ana, teams=False)
    while query and len(pages) < 5:
        headers = {"HX-Request": "true"} if htmx else {}
        response = browser_of(None).get(f"{PAGE}?{query}", headers=headers)
        assert "HX-Request" in response["Vary"]
        assert ("<html" in response.text) is not htmx
        pages.append(replays(response.text))
        older = re.search(r'class="older"><a class="button" href="\?([^#]*)', response.text)
        query = older and unescape(older[1])
        ended(ana, besa)
    assert pages == [games[:2], games[2:]]


def test_a_list_that_has_grown_has_an_address_that_shows_all_of_it(ana, monkeypatch):
    monkeypatch.setattr(history, "PAGE", 2)
    monkeypatch.setattr(history, "MOST_PAGES", 3)
    besa = member("Besa")
    games = [ended(ana, besa) for _ in range(9)][::-1]
    start = ana.results.latest("settlement").settlement_id
    html = html_of(f"{PAGE}?with=Besa&before={start}")
    shown = replays(html)
    while more := re.search(r'hx-get="([^"]*more=\d+)" hx-replace-url="([^"]*)"', html):
        html = browser_of(None).get(unescape(more[1]), headers={"HX-Request": "true"}).text
        shown += replays(html)
        assert replays(html_of(PAGE + unescape(more[2]))) == shown
    assert shown == games[1:7]
    assert "Older games" in html
    assert replays(html_of(PAGE, pages=10**9)) == games[:6]
