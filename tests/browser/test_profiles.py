from uuid import uuid4

import pytest
from playwright.sync_api import expect

from games.profiles.history import PAGE
from games.ratings.models import Rating
from tests.browser.test_accessibility import THEMES, assert_accessible
from tests.profiles.pages import browser_of, ended, member
from tests.staging import database_of


@pytest.fixture
def regular(server, django_db_blocker, settings):
    """Logs a page in as someone with over a page of games; returns their name and a mate's."""
    settings.SECRET_KEY = (server.data_dir / "secret_key").read_text().strip()

    def log_in(page):
        with database_of(server, django_db_blocker):
            me, rival, partner = (member(f"Wwwwwwwwwwww{uuid4().hex[:8]}") for _ in range(3))
            ended(me, rival, teams=False, kind="private")
            for game in range(PAGE + 2):
                ended(me, rival, partner, winner=game % 2, rating=1500 + game, change=1, hands=1)
            Rating.objects.create(player=me, teams=True, mu=1521, sigma=1)
            session = browser_of(me).cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": server.url}])
        return me.name, rival.name

    return log_in


@THEMES
def test_the_pages_are_accessible_and_fit_a_phone(new_page, regular, theme):
    page = new_page(color_scheme=theme)
    me, rival = regular(page)
    page.goto("/")
    page.get_by_role("button", name=rival).click()
    expect(page.locator("#playing-now")).to_be_visible()
    for path in ("/", f"/players/{me}/", f"/players/{rival}/", "/leaderboard/"):
        assert page.goto(path).ok
        assert_accessible(page)
        assert page.evaluate("document.documentElement.scrollWidth <= screen.width"), path


def test_the_history_is_paged_and_filtered_in_place(page, regular):
    me, _ = regular(page)
    page.goto(f"/players/{me}/")
    page.evaluate("window.samePage = true")
    games = page.locator("#history .game")
    expect(games).to_have_count(PAGE)
    page.get_by_role("link", name="Older games").click()
    expect(games).to_have_count(PAGE + 3)
    expect(games.nth(PAGE).locator(".summary")).to_be_focused()
    page.get_by_label("Kind of game").select_option("solo")
    expect(games).to_have_count(1)
    assert page.evaluate("window.samePage")
    page.reload()
    expect(games).to_have_count(1)


def test_the_history_works_without_javascript(new_page, regular):
    page = new_page(java_script_enabled=False)
    me, _ = regular(page)
    page.goto(f"/players/{me}/")
    page.get_by_label("Kind of game").select_option("teams")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**/*mode=teams*")
    page.get_by_role("link", name="Older games").click()
    expect(page.locator("#history .game")).to_have_count(2)
