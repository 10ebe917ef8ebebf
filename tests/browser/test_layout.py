import pytest
from django.db.models import F
from playwright.sync_api import expect

from games.play.models import Game
from tests.browser import positions
from tests.browser.chromium import SCREENS
from tests.browser.table import button, code_of, press, read, select
from tests.staging import database_of

LONG_NAMES = ("Wolfgang Maximiliani", "Rrëqebulli 88", "Mmmmmmmmmmmmmmmmmmmm")

# What sticks out of the window, or has something else lying over its middle.
FAULTS = """(selector) => [...document.querySelectorAll(selector)].flatMap((element) => {
  const box = element.getBoundingClientRect();
  const inside = box.left >= 0 && box.top >= 0 && box.right <= innerWidth + 0.5
    && box.bottom <= innerHeight + 0.5 && box.width > 0;
  const x = element.matches(".middle .card") ? box.left + 4 : box.left + box.width / 2;
  const seen = element.contains(document.elementFromPoint(x, box.top + box.height / 2));
  return inside && seen ? [] : [element.outerHTML];
})"""
ESSENTIALS = ".actions button, .tools button, .bar button, .card, .seat .name, .count b"
SCROLLS = """() => {
  const page = document.scrollingElement;
  return page.scrollHeight > innerHeight || page.scrollWidth > innerWidth;
}"""
EXPOSED_WIDTHS = """() => [...document.querySelectorAll("#hand .card")].map((card) => {
  const box = card.getBoundingClientRect();
  let width = 0;
  for (let x = Math.ceil(box.left); x < box.right; x += 1) {
    if (document.elementFromPoint(x, box.top + 40) === card) width += 1;
  }
  return width;
})"""
FRAME = """() => [".holding", ".actions", ".middle"].map(
  (part) => JSON.stringify(document.querySelector(part).getBoundingClientRect()))"""


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("position", [positions.giving_back, positions.under_the_longest_straight])
def test_the_fullest_tables_fit_without_scrolling(new_page, staged, screen, position):
    page = new_page(SCREENS[screen], locale="sq")
    staged(page, position(), names=LONG_NAMES)
    assert page.evaluate(FAULTS, ESSENTIALS) == []
    assert not page.evaluate(SCROLLS)


def test_each_of_14_cards_shows_44_px_on_the_smallest_phone(page, staged):
    staged(page, positions.leading())
    widths = page.evaluate(EXPOSED_WIDTHS)
    assert len(widths) == 14
    assert min(widths) >= 44


def test_nothing_jumps_as_cards_are_selected_and_played(new_page, staged):
    page = new_page(locale="it")
    staged(page, positions.leading())
    before = page.evaluate(FRAME)
    select(page, "3S 4D")
    expect(page.locator("#verdict")).to_have_attribute("data-ok", "false")
    assert page.evaluate(FRAME) == before
    select(page, "5C 6S 7H")
    press(button(page, "play"))
    expect(page.locator("#pile .card")).to_have_count(5)
    assert page.evaluate(FRAME) == before


def test_the_exchange_starts_on_a_clean_table(page, staged, server, django_db_blocker):
    record, last_move = positions.before_the_last_move_of_a_hand()
    staged(page, record)
    with database_of(server, django_db_blocker):  # A deal with no two jokers to cancel it.
        game = Game.objects.filter(room__code=code_of(page))
        game.update(secret="5e" * 32, seeds=[], revision=F("revision") + 1)
    expect(page.locator("[data-place]")).to_have_count(2)
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    expect(page.locator("#status")).to_have_attribute("data-phase", "exchange")
    expect(page.locator("[data-place], .count em, #pile .card")).to_have_count(0)
    expect(page.locator("#shown [data-card]")).to_have_count(1)
    assert read(page)["selected"] == []
    assert page.evaluate(FAULTS, ESSENTIALS) == []
