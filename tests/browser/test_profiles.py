from uuid import uuid4

import pytest
from playwright.sync_api import expect

from games.profiles.history import PAGE
from games.ratings.models import Rating
from tests.browser.positions import following_a_pair
from tests.browser.table import press
from tests.browser.test_accessibility import THEMES, assert_accessible
from tests.profiles.pages import browser_of, ended, member
from tests.staging import database_of


@pytest.fixture
def regular(server, django_db_blocker, settings):
    """Logs a page in as someone with over a page of games; returns their name and a mate's."""
    settings.SECRET_KEY = (server.data_dir / "secret_key").read_text().strip()

    def log_in(page, games=PAGE + 2):
        with database_of(server, django_db_blocker):
            me, rival, partner = (member(f"Wwwwwwwwwwww{uuid4().hex[:8]}") for _ in range(3))
            ended(me, rival, teams=False, kind="private")
            for game in range(games):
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
    expect(page.locator("#table-mates .badge")).to_have_text("Following")
    expect(page.locator(".toasts")).to_contain_text(f"You follow {rival}.")
    profiles = (f"/players/{me}/", f"/players/{rival}/")
    for path in ("/", *profiles, "/leaderboard/", "/accounts/settings/privacy/"):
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


def test_back_and_reload_return_to_the_same_row_of_a_long_history(page, regular):
    me, _ = regular(page, games=3 * PAGE + 1)
    page.goto(f"/players/{me}/")
    games = page.locator("#history .game")
    page.get_by_label("Kind of game").select_option("teams")
    page.wait_for_url("**/*mode=teams*")
    for pages in (2, 3):
        page.get_by_role("link", name="Older games").click()
        expect(games).to_have_count(pages * PAGE)
    row = games.nth(50)
    row.scroll_into_view_if_needed()
    row.locator(".summary").click()
    page.wait_for_url("**/games/*/")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(games).to_have_count(3 * PAGE)
        expect(row).to_be_in_viewport()
        expect(page.get_by_label("Kind of game")).to_have_value("teams")


def test_a_filter_on_a_dead_line_says_so_and_shows_the_choice_that_fits_the_list(page, regular):
    me, _ = regular(page)
    page.goto(f"/players/{me}/")
    games, mode = page.locator("#history .game"), page.get_by_label("Kind of game")
    mode.select_option("solo")
    expect(games).to_have_count(1)
    page.context.set_offline(True)
    mode.select_option("teams")
    expect(page.locator("#failure")).to_be_in_viewport()
    expect(mode).to_have_value("solo")
    expect(games).to_have_count(1)
    assert "mode=solo" in page.url
    page.context.set_offline(False)
    mode.select_option("teams")
    expect(games).to_have_count(PAGE)
    expect(page.locator("#failure")).to_be_hidden()


def tap_twice(page, button, answer):
    """The second tap falls on the same spot once the answer to the first is there."""
    box = button.bounding_box()
    spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.touchscreen.tap(*spot)
    expect(answer).to_be_visible()
    under = "spot => document.elementFromPoint(...spot).closest('a, button:enabled')?.textContent"
    assert page.evaluate(under, spot) is None


def test_no_second_tap_finds_a_button_that_undoes_the_first(page, regular):
    me, rival = regular(page, games=1)
    page.goto(f"/players/{rival}/")
    for name, answer in {
        "Follow": "You follow this player.",
        "Mute": "You have muted this player.",
        "Unfollow": f"You no longer follow {rival}.",
        "Block": "You have blocked this player.",
    }.items():
        tap_twice(page, page.get_by_role("button", name=name, exact=True), page.get_by_text(answer))
    page.goto(f"/players/{me}/")
    page.locator("#partners a").click()
    page.get_by_role("button", name="Block").click()
    expect(page.get_by_role("button", name="Unblock")).to_be_visible()
    page.goto("/avoided/")
    undo = page.get_by_role("button", name="Unblock")
    tap_twice(page, undo.first, page.get_by_text("Undone"))
    page.reload()
    expect(undo).to_have_count(1)


def test_at_the_table_a_block_survives_a_second_tap_and_a_mute(page, staged):
    staged(page, following_a_pair(), names=("Bora", "Dritan", "Era"))
    press(page.locator('.bar [data-open="chat"]'))
    press(page.locator('#chat [data-open="people"]'))
    dritan, era = (page.locator("#people-list li", has_text=name) for name in ("Dritan", "Era"))
    mute, block = (dritan.locator(f'[data-action="{act}-player"]') for act in ("mute", "block"))
    press(block)
    expect(block).to_have_text("Blocked")
    for again in (block, mute):
        again.tap(force=True)
    # Actions are handled in order, so this one's answer follows the others'.
    press(era.locator('[data-action="mute-player"]'))
    expect(era).to_contain_text("Muted")
    expect(block).to_have_text("Blocked")
    place = block.bounding_box()
    press(dritan.get_by_role("button", name="Unblock"))
    expect(mute).to_have_text("Mute")
    assert block.bounding_box() == place


def test_the_history_works_without_javascript(new_page, regular):
    page = new_page(java_script_enabled=False)
    me, _ = regular(page)
    page.goto(f"/players/{me}/")
    page.get_by_label("Kind of game").select_option("teams")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**/*mode=teams*")
    page.get_by_role("link", name="Older games").click()
    expect(page.locator("#history .game")).to_have_count(2)
