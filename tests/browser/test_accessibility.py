import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import positions
from tests.browser.table import button, connected, press, select
from tests.server import Server

THEMES = pytest.mark.parametrize("theme", ["light", "dark"])


def assert_accessible(page):
    grave = [
        (violation["id"], [node["html"] for node in violation["nodes"]])
        for violation in Axe().run(page).response["violations"]
        if violation["impact"] in ("serious", "critical")
    ]
    assert grave == [], page.url


@THEMES
def test_plain_pages_have_no_grave_violation(new_page, theme):
    page = new_page(color_scheme=theme)
    pages = ("/", "/rules/", "/name/", "/accounts/signup/", "/accounts/login/")
    for path in (*pages, "/r/AAAAAA/", "/nowhere/"):
        page.goto(path)
        assert_accessible(page)
    page.goto("/")
    press(button(page, "create-room"))
    connected(page)
    assert_accessible(page)
    page.goto("/")
    press(button(page, "quick-play"))
    expect(button(page, "give-up")).to_be_visible()
    assert_accessible(page)


def test_the_offline_page_has_none(new_page, data_dir):
    with Server(data_dir) as own:
        page = new_page(base_url=own.url)
        page.goto("/")
        page.evaluate("navigator.serviceWorker.ready")
    page.goto("/rules/")
    assert_accessible(page)


@THEMES
def test_the_table_its_drawers_the_result_and_the_replay_have_none(new_page, staged, theme):
    page = new_page(color_scheme=theme)
    record, last_move = positions.before_the_winning_move()
    staged(page, record)
    select(page, positions.codes(last_move))
    assert_accessible(page)
    for drawer in ("menu", "scores", "earlier"):
        press(page.locator(f'[data-open="{drawer}"]'))
        expect(page.locator("dialog[open] :is(li, td)").first).to_be_attached()
        assert_accessible(page)
        page.keyboard.press("Escape")
    press(button(page, "play"))
    expect(button(page, "rematch")).to_be_visible()
    assert_accessible(page)
    press(button(page, "replay"))
    expect(page.locator(".steps")).to_be_visible()
    assert_accessible(page)


def test_a_screen_reader_hears_cards_moves_and_turns(page, staged):
    others = staged(page, positions.waiting_for_others(), names=("Agim", "Besa", "Drita"))
    expect(page.get_by_role("button", name="9 of hearts", pressed=False)).to_be_visible()
    latest = page.get_by_role("log").locator("p").last
    others[1].move("play", ["3S"])
    expect(latest).to_have_text("Agim: 3 of spades. Besa to play")
    for seat in (2, 3):
        others[seat].reach(seat - 1)
        others[seat].move("pass")
    expect(latest).to_have_text("Drita passed. Your turn")
