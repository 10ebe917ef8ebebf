from dataclasses import replace

import pytest
from playwright.sync_api import expect

from games.bots.reasons import Why
from games.play import policies
from games.reviews.models import Review
from tests.browser import positions
from tests.browser.table import button, connected, press, seat_at, select
from tests.browser.test_accessibility import assert_accessible
from tests.browser.test_layout import SCROLLS
from tests.replays.logs import played, store
from tests.reviews.reviewed import blame, codes, review_of, where
from tests.server import Server
from tests.staging import database_of

SIZES = ((320, 568), (360, 640), (844, 390), (1280, 800))
BUTTONS = """() => [...document.querySelectorAll(".table .button")].map(
  (button) => JSON.stringify(button.getBoundingClientRect()))"""
# What the note lies over, and what sticks out of it.
CLASHES = """() => {
  const note = document.getElementById("mistake").getBoundingClientRect();
  const boxes = (selector) => [...document.querySelectorAll(selector)].map(
    (element) => [element.outerHTML, element.getBoundingClientRect()]);
  const over = boxes(".felt .card, .felt .name, .middle p, #hand .card, .table .button").filter(
    ([, box]) => Math.min(box.right, note.right) - Math.max(box.left, note.left) > 1
      && Math.min(box.bottom, note.bottom) - Math.max(box.top, note.top) > 1);
  const out = boxes("#mistake :is(p, dt, .card)").filter(([, box]) => box.top < note.top - 1
    || box.bottom > note.bottom + 1 || box.right > note.right + 1);
  return [...over, ...out].map(([html]) => html);
}"""


@pytest.fixture
def reviewed(server, django_db_blocker):
    """A game's address, and two mistakes of seat 0 with their better moves, the costlier first."""
    with database_of(server, django_db_blocker):
        game = store(played(teams=True), policies.IMPORTED.kind)  # Its label takes room.
        review = review_of(game)
        mistakes = [where(game, why, seat=0) for why in (Why.BROKE_PAIR, Why.PARTNERS_PILE)]
        for (decision, better), loss in zip(mistakes, (0.8, 0.5), strict=True):
            blame(review, decision, better, loss, as_good=[])
    return f"/games/{game.public_id}/", mistakes


@pytest.mark.parametrize("view", ["", "?seat=0"])
def test_a_mistakes_note_covers_nothing_and_moves_no_button(page, reviewed, view):
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.goto(reviewed[0] + view)
        page.wait_for_selector(".has-script")
        before = page.evaluate(BUTTONS)
        press(page.locator("#to-mistake"))
        expect(page.locator("#mistake")).to_be_visible()
        page.wait_for_selector("#to-mistake:not(:active)")  # A pressed button sinks.
        assert page.evaluate(BUTTONS) == before, width
        expect(page.locator("#pile .card").first).to_be_visible()
        page.locator("#mistake p").evaluate("(p) => p.append(' as if in a longer language')")
        assert page.evaluate(CLASHES) == [], width
    first = page.locator("#mistake").get_attribute("data-move")
    page.keyboard.press("m")
    expect(page.locator("#mistake")).not_to_have_attribute("data-move", first)
    expect(page.locator("#spoken")).to_contain_text("Better")
    assert_accessible(page)


def test_puzzles_are_tried_solved_and_ended_through_a_dead_line_and_a_double_tap(
    new_page, network, reviewed
):
    def expect_mood(mood):
        expect(page.locator("#coach")).to_have_attribute("data-mood", mood)

    address, ((decision, better), _) = reviewed
    page = new_page(base_url=network.url)
    page.goto(f"{address}review/")
    assert_accessible(page)
    press(button(page, "puzzles"))
    connected(page)
    assert not page.evaluate(SCROLLS)
    select(page, codes(decision.made))
    press(button(page, "play"))
    expect(page.locator("#coach")).to_contain_text("This broke up your pair.")
    assert_accessible(page)

    press(button(page, "answer"))
    expect_mood("failed")
    page.go_back()
    expect_mood("asking")
    connected(page)

    network.drop()
    select(page, codes(better))
    press(button(page, "play" if better.cards else "pass"))
    expect(page.locator("#offline")).to_be_visible()
    network.restore()
    expect_mood("solved")
    onward = '[data-action="next"]:visible'
    expect(page.locator(onward)).to_be_focused()

    following, page = page.locator(onward).get_attribute("href"), new_page()
    page.goto(f"{address}review/puzzles/{following}")
    connected(page)
    button(page, "pass").dblclick()
    expect_mood("solved")
    expect(page.locator("#notice")).to_be_empty()
    page.goto(page.locator(onward).evaluate("(link) => link.href"))
    expect(page.locator("#solved")).to_contain_text("The partner had the pile.")
    assert_accessible(page)


def test_the_way_back_from_the_puzzles_leads_on_to_the_replay(page, reviewed):
    page.goto(reviewed[0])
    for link in ('[data-action="review"]', '[data-action="puzzles"]', ".coach > a.round", "#back"):
        with page.expect_navigation():
            press(page.locator(link))
    expect(page).to_have_url(reviewed[0])


def test_a_review_shows_its_progress_survives_a_kill_and_ends_in_a_report(
    new_page, visit, data_dir, django_db_blocker
):
    record, last_move = positions.first_where(
        lambda game, following: game.turn == 0 and following.winners and game.hand_number == 1,
        replace(positions.TEAMS, target=4),
    )
    with Server(data_dir) as site, database_of(site, django_db_blocker):
        page = new_page(base_url=site.url)
        seat_at(page, record, [visit(site) for _ in range(4)])
        select(page, positions.codes(last_move))
        press(button(page, "play"))
        with page.expect_navigation():
            press(button(page, "review"))
        press(button(page, "review"))
        expect(page.locator("progress")).to_be_visible()
        site.kill()
        assert Review.objects.get().finished_at is None
        site.start()
        expect(page.locator("#accuracy a")).to_have_count(4, timeout=90_000)
        review = Review.objects.get()
        assert review.judgements.count() == review.decisions
        expect(page.locator("#graphs svg")).to_have_count(1)
        assert_accessible(page)
