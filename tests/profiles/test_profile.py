import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import strip_tags

from games.profiles import charts
from games.ratings.models import MonthlyGain, Rating
from games.ratings.settling import month_of
from tests.play.games import person
from tests.profiles.pages import browser_of, ended, html_of, member, replays, words


def test_an_account_is_found_in_any_letter_case_and_a_guest_is_not(client):
    member("Çela"), person("Ujku")
    assert "No public games yet." in html_of("/players/çELA/")
    assert client.get("/players/Ujku/").status_code == 404


def test_only_your_own_profile_offers_editing():
    ana = member("Ana")
    assert "Edit profile" in html_of("/players/Ana/", ana)
    assert "Edit profile" not in html_of("/players/Ana/", member("Besa"))


def test_what_people_write_stays_text():
    ana = member("Ana")
    ana.user.bio = "<em>bio"
    ana.user.save()
    ended(ana, member("Besa"), person("<em>guest"))
    html = html_of("/players/Ana/", **{"with": '"><em>besa'}) + html_of("/players/Ana/")
    assert "<em>" not in html
    assert all(f"&lt;em&gt;{text}" in html for text in ("bio", "guest", "besa"))


def test_rated_games_are_counted_apart_from_the_others():
    ana = member("Ana")
    ended(ana, rating=1510, change=10, hands=4, points=9, firsts=3, fourths=1, bombs=2)
    ended(ana, kind="practice", winner=1, flushes=1)
    text = words(html_of("/players/Ana/"))
    assert (
        "Rated games Games 1 Wins · 100% 1 Completed 100% Points a hand 2.25 Bombs 2 Flushes 0 "
        "Hands by finishing place 1st 3 75% 2nd 0 0% 3rd 0 0% 4th 1 25% "
        "Other games Games 1 Wins · 0% 0 Completed 100% Points a hand 0.00 Bombs 0 Flushes 1"
    ) in text


def test_each_size_of_table_has_figures_of_its_own_and_a_draw_is_no_win():
    ana = member("Ana")
    ended(ana, seats=2, hands=4, points=2, firsts=2, seconds=2, level=[1], length=4)
    ended(ana, seats=2, hands=1, points=1, firsts=1)
    ended(ana, seats=3, hands=2, points=1, seconds=1, thirds=1, winner=1)
    ended(ana, hands=1, points=3, firsts=1)
    assert (
        "Other games 4 players Games 1 Wins · 100% 1 Completed 100% Points a hand 3.00 Bombs 0 "
        "Flushes 0 Hands by finishing place 1st 1 100% 2nd 0 0% 3rd 0 0% 4th 0 0% "
        "Other games 3 players Games 1 Wins · 0% 0 Completed 100% Points a hand 0.50 Bombs 0 "
        "Flushes 0 Hands by finishing place 1st 0 0% 2nd 1 50% 3rd 1 50% "
        "Other games 2 players Games 2 Wins · 50% 1 Draws · 50% 1 Completed 100% "
        "Points a hand 0.60 Bombs 0 Flushes 0 Hands by finishing place 1st 3 60% 2nd 2 40% "
        "Game history"
    ) in words(html_of("/players/Ana/"))


def test_head_to_head_has_a_draw_as_neither_ahead_nor_behind():
    ana, besa = member("Ana"), member("Besa")
    ended(ana, besa, seats=2, level=[1], length=2), ended(ana, besa, seats=3)
    assert (
        "As opponents 2 You finished ahead 0 You finished behind 1 You finished level 1"
    ) in words(html_of("/players/Ana/", besa))


def test_the_chart_holds_the_latest_rated_games_and_says_so_in_words(monkeypatch):
    monkeypatch.setattr(charts, "CHARTED_GAMES", 2)
    ana = member("Ana")
    for rating, change in ((1560, 60), (1600, 40), (1520, -80)):
        ended(ana, rating=rating, change=change)
    Rating.objects.create(player=ana, teams=True, mu=1520, sigma=1, games=3)
    html = html_of("/players/Ana/")
    assert "1520?" in html
    said = "from 1560 on 1 Mar 2026 to 1520 on 1 Mar 2026. Lowest 1520, highest 1600."
    assert said in strip_tags(html)
    assert re.findall(r'<polyline points="(.*?)"', html) == ["36.0,50.0 165.0,8.0 294.0,92.0"]


def test_a_rating_that_never_moved_has_a_chart():
    ana = member("Ana")
    assert html_of("/players/Ana/").count("No rating yet") == 1
    ended(ana, rating=1500, change=0)
    Rating.objects.create(player=ana, teams=True, mu=1500, sigma=1, games=1)
    assert "<polyline" in html_of("/players/Ana/")
    assert "No rating yet" not in html_of("/players/Ana/")


def test_partners_are_ranked_by_wins_and_head_to_head_is_from_the_viewers_side():
    ana, besa, dori = member("Ana"), member("Besa"), member("Dori")
    ended(ana, besa, dori), ended(ana, besa, dori), ended(ana, dori, besa)
    text = words(html_of("/players/Ana/", besa))
    assert "Best partners D Dori Won 2 of 2 B Besa Won 1 of 1" in text
    assert "As opponents 2 You finished ahead 0 You finished behind 2 As partners 1" in text


@pytest.mark.parametrize("viewer", [None, "Besa", "Stranger"])
def test_a_private_game_names_no_partner_and_adds_to_no_partners_figure(viewer):
    ana, besa, dori, _ = people = [member(name) for name in ("Ana", "Besa", "Dori", "Stranger")]
    viewer = next((one for one in people if one.name == viewer), None)
    ended(ana, person("Rival"), besa)
    for partner in (dori, dori, dori, besa):
        ended(ana, person("Rival"), partner, kind="private")
    html = html_of("/players/Ana/", viewer)
    assert "Best partners B Besa Won 1 of 1 " in words(html)
    assert "Dori" not in html
    assert replays(html_of("/players/Ana/", viewer, **{"with": "Dori"})) == []
    assert "Dori Won 3 of 3 B Besa Won 2 of 2" in words(html_of("/players/Ana/", ana))


def test_the_number_of_queries_does_not_grow_with_games_or_players():
    ana, besa = member("Ana"), member("Besa")

    def play(*players):
        ended(ana, besa, *players, rating=1500, change=1)
        for player in players:
            rate(player)
            ana.follows.create(followed=player)

    def rate(player):
        Rating.objects.create(player=player, teams=True, mu=1500, sigma=1)
        MonthlyGain.objects.create(player=player, teams=True, month=month_of(timezone.now()))

    def queries(viewer, path, **headers):
        client = browser_of(viewer)
        client.get("/rules/")  # The day's first request renews the session.
        with CaptureQueriesContext(connection) as made:
            assert client.get(path, headers=headers).status_code == 200
        return len(made)

    def counts():
        return [
            queries(ana, "/players/Ana/"),
            queries(besa, "/players/Ana/"),
            queries(besa, "/players/Ana/?with=Besa&mode=teams", hx_request="true"),
            queries(ana, "/leaderboard/"),
            queries(ana, "/leaderboard/?period=month"),
            queries(ana, "/"),
        ]

    rate(ana)
    play(member("Dori"))
    few = counts()
    for number in range(25):
        play(member(f"Mate{number}"))
    ended(ana, besa, seats=3), ended(ana, besa, seats=2, level=[1], length=2)
    assert counts() == few
    assert max(few) <= 23
