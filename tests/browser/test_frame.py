import pytest
from playwright.sync_api import expect

from tests.browser import positions
from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.table import button, connected, press
from tests.browser.test_accessibility import assert_accessible
from tests.browser.test_layout import FAULTS

TABS = ".masthead .destinations a"
PAGES = (
    "/ /daily/ /clubs/ /games/ /leaderboard/ /your-games/ /rules/ /help/ /privacy/ "
    "/tournaments/ /accounts/login/ /no/"
)
CRAMPED = """(selector) => [...document.querySelectorAll(selector)].filter((link) => {
  const { width, height } = link.getBoundingClientRect();
  const label = document.createRange();
  label.selectNode(link.lastChild);
  return Math.min(width, height) < 44 || label.getClientRects().length > 1;
}).map((link) => link.textContent)"""


def sized(width, height):
    return PHONE | {"viewport": {"width": width, "height": height}}


@pytest.mark.parametrize(
    ("locale", "size"), [("sq", (320, 568)), ("it", (640, 360)), ("de-CH", (320, 568))]
)
def test_the_main_pages_are_one_tap_away_and_nothing_scrolls_sideways(new_page, locale, size):
    page = new_page(sized(*size), locale=locale)
    for path in PAGES.split():
        page.goto(path)
        expect(page.locator(TABS)).to_have_count(5)
        assert page.evaluate(FAULTS, ".masthead a") == page.evaluate(CRAMPED, TABS) == [], path
        assert page.evaluate("document.documentElement.scrollWidth") == size[0], path


def test_every_language_is_within_reach_on_the_smallest_phone(new_page, settings):
    page = new_page(sized(320, 568), locale="de-AT")
    page.goto("/")
    page.evaluate("scrollTo(0, 9999)")
    expect(page.locator("#language button")).to_have_text([name for _, name in settings.LANGUAGES])
    assert page.evaluate(FAULTS, "#language button") == []


def test_the_tab_bar_and_the_call_hide_nothing_and_the_bar_leaves_a_keyboard_room(page):
    page.goto("/")
    press(button(page, "create-room"))
    connected(page)
    assert page.evaluate(FAULTS, f"#start, .whatsapp, {TABS}") == []
    press(button(page, "start"))
    expect(page.locator("#hand .card").first).to_be_visible()
    expect(page.locator(".masthead")).to_be_hidden()
    press(page.locator('[data-open="menu"]'))
    press(page.locator("#menu").get_by_role("link", name="Your games"))
    expect(page.locator(f"{TABS}[aria-current]")).to_have_text("Your games")
    expect(page.locator("html.called")).to_be_attached()
    page.evaluate("scrollTo(0, 9999)")
    assert page.evaluate(FAULTS, f"{TABS}, #call a, .site-footer .button") == []
    assert_accessible(page)

    page.set_viewport_size({"width": 360, "height": 320})
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(TABS).first).not_to_be_in_viewport()
    page.evaluate("scrollTo(0, 9999)")
    assert page.evaluate(FAULTS, f"{TABS}, #call a, .site-footer .button") == []


def test_a_large_screen_keeps_the_header_over_a_table(new_page, staged):
    page = new_page(DESKTOP | {"viewport": {"width": 1000, "height": 700}})
    staged(page, positions.following_a_pair())
    assert page.evaluate(FAULTS, f"{TABS}, .bar button, .actions button, .felt .name") == []
    assert_accessible(page)


def test_help_is_folded_until_a_tap_or_a_link_asks_a_question(page):
    page.goto("/help/#accuracy")
    expect(page.locator("#accuracy li").first).to_be_in_viewport()
    expect(page.locator("main details[open]")).to_have_count(1)
    press(page.locator("#records summary"))
    expect(page.locator("#records li").first).to_be_visible()
    page.goto("/help/#leaving")
    expect(page.locator("#leaving li").first).to_be_in_viewport()
    assert_accessible(page)
