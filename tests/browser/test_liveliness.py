"""What a table shows beyond the rules: legible cards, the side panel, the offer and the endings."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from games.rules import Phase
from tests.browser import positions
from tests.browser.chromium import DESKTOP
from tests.browser.network import Network
from tests.browser.table import button, card, connected, press, reach, read, select, take_turn
from tests.browser.test_accessibility import assert_accessible
from tests.browser.test_feel import WATCH_FLIGHTS
from tests.browser.test_layout import COLLISIONS, FAULTS, SEATS, WIDE_NAMES, every_screen

# The cards whose rank and suit are partly covered, or off the screen.
COVERED = """() => [...document.querySelectorAll(".table .card[data-card]:not([data-card$=J])")]
  .filter((card) => {
    const box = card.getBoundingClientRect();
    const [top, right, bottom, left] = ["top", "right", "bottom", "left"].map(
      (side) => parseFloat(getComputedStyle(card, "::before")[side]));
    // A beaten play lies askew, so its box is a little larger than its cards.
    const slack = card.matches("#under *") ? box.width * 0.1 : 1;
    const xs = [box.left + left + slack, box.right - right - slack];
    const ys = [box.top + top + slack, box.bottom - bottom - slack];
    return xs.some((x) => ys.some((y) => document.elementFromPoint(x, y) !== card));
  }).map((card) => card.dataset.card)"""

# The test server deals at once, so the page is kept from hearing of it.
HOLD_BETWEEN_HANDS = """document.addEventListener("htmx:wsBeforeMessage", (event) => {
  if (document.querySelector('[data-phase="between"]')) event.preventDefault();
});"""


def three_pairs_beaten():
    held = ("3S 3H 9S 9H", "4S 4H", "5S 5H", "6S 6H")
    return positions.first_hand(held, "3S 3H", "4S 4H", "5S 5H", "6S 6H")


@pytest.mark.parametrize("size", ["usual", "large"])
@pytest.mark.parametrize(
    "position",
    [three_pairs_beaten, lambda: positions.under_the_longest_straight(positions.THREE)],
    ids=["four", "three"],
)
def test_nothing_hides_an_index_or_a_face(new_page, staged, position, size):
    page = new_page(locale="de")
    page.add_init_script(f"""localStorage.preferences = '{{"cards": "{size}", "tips": "off"}}'""")
    staged(page, position(), names=WIDE_NAMES)
    select(page, " ".join(read(page)["hand"][-4:]))
    expect(page.locator("#verdict")).not_to_have_attribute("hidden", "")
    for screen in every_screen(page):
        assert page.evaluate(COVERED) == [], screen
        assert page.evaluate(COLLISIONS, [".count em", ".avatar"]) == [], screen
        assert page.evaluate(COLLISIONS, [".middle .card", f"{SEATS}, .prompt"]) == [], screen


def test_large_cards_have_a_larger_index_and_are_still_44_px_to_tap(page, staged):
    staged(page, positions.leading())
    index = "(card) => parseFloat(getComputedStyle(card, '::before').width)"
    usual = card(page, "3S").evaluate(index)
    press(page.locator('[data-open="menu"]'))
    page.get_by_label("Large cards").check()
    page.reload()
    assert card(page, "3S").evaluate(index) > usual * 1.4
    first, second = (card(page, code).bounding_box()["x"] for code in read(page)["hand"][:2])
    assert second - first >= 44


def test_the_button_names_the_selection_and_never_an_earlier_one(new_page, staged, server):
    with Network(server.port) as network:
        page = new_page(base_url=network.url)
        staged(page, positions.following_a_pair())
        select(page, "9S 9H")
        expect(button(page, "play")).to_have_accessible_name("Play pair of 9s")
        network.drop()
        select(page, "9H")
        assert button(page, "play").inner_text() == "Play"


def test_passing_automatically_is_offered_once_after_the_third_turn_with_nothing(page, staged):
    held = ("4S 4H 4D 5S 5H 5D 6S 6H 6D 8S 8H 8D 9S 9H", "3S 10S JS QS KS AS", "", "")
    others = staged(page, positions.first_hand(held, "3S", "pass", "pass", "pass"))

    def round_of(code):
        for line, move in zip(others.values(), (("play", [code]), ["pass"], ["pass"]), strict=True):
            line.wait_for(lambda line=line: line.my_turn)
            line.move(*move)
        reach(page, others[3].seq)

    for code in ("10S", "JS", "QS"):
        round_of(code)
        expect(page.locator("#offer")).to_be_hidden()
        press(button(page, "pass"))
    expect(page.locator("#announcements")).to_contain_text("Pass automatically")
    page.reload()
    connected(page)
    assert_accessible(page)
    press(button(page, "auto-pass"))
    round_of("KS")
    reach(page, others[3].seq + 1)
    page.evaluate("""localStorage.preferences = '{"tips": "off"}'""")
    page.reload()
    connected(page)
    round_of("AS")
    press(button(page, "pass"))
    reach(page, others[3].seq + 1)
    expect(page.locator("#offer")).to_be_hidden()


def test_a_tip_at_a_friends_table_leaves_the_bulb_and_the_time_in_sight(page, staged):
    staged(page, positions.leading(), clock=60, tips=True)
    expect(page.locator("#tips")).to_be_visible()
    assert page.evaluate(FAULTS, '[data-action="hint"], .prompt[data-left]') == []


def test_a_wide_table_has_large_cards_and_its_plays_and_chat_beside_it(new_page, staged):
    page = new_page(DESKTOP)
    others = staged(page, positions.waiting_for_others())
    assert card(page, "9S").bounding_box()["width"] >= 118
    others[1].move("play", ["3S"])
    for seat in (2, 3):
        others[seat].reach(seat - 1)
        others[seat].move("pass")
    expect(page.locator("#plays li > :last-child")).to_have_text(["Pass", "Pass", "3"])
    page.keyboard.press("c")
    page.keyboard.type("Hello")
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#chat input")).to_have_value("Hello")
    assert page.evaluate(FAULTS, "#race li, #plays li, #chat input, .actions button") == []
    assert_accessible(page)


def test_a_hand_ends_on_the_table(new_page, staged):
    def wanted(game, following):
        ends = game.turn == 0 and following.phase is Phase.BETWEEN
        return ends and following.results[-1].raised and max(following.view(0).counts) > 4

    record, last_move = positions.first_where(wanted, replace(positions.TEAMS, target=7))
    page = new_page(locale="de", reduced_motion="no-preference")
    page.add_init_script(WATCH_FLIGHTS)
    page.add_init_script(HOLD_BETWEEN_HANDS)
    staged(page, record, names=WIDE_NAMES)
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    expect(page.locator(".turned-up .card").first).to_be_visible()
    expect(page.locator("#announcements")).to_contain_text(re.compile(r"1\. .+, \+\d, \d+\."))
    assert {"burst out ghost", "cry ghost"} <= set(page.evaluate("flights"))
    page.wait_for_function(
        "() => document.getAnimations().every((one) => one.playState != 'running')"
    )
    for screen in every_screen(page):
        shown = "[data-place], .turned-up .card, .felt .name, #standings :is(li, p), #status"
        assert page.evaluate(FAULTS, shown) == [], screen
    assert_accessible(page)


def test_deal_now_is_not_yet_there_for_the_second_tap_on_the_last_card(page):
    page.add_init_script(HOLD_BETWEEN_HANDS)
    page.add_init_script("""document.addEventListener("room:update", () => queueMicrotask(() => {
      const skip = document.querySelector('[data-action="next-hand"]');
      if (skip) window.atFirst ??= getComputedStyle(skip).visibility;
    }));""")
    page.goto("/")
    press(button(page, "practice"))
    while True:
        page.wait_for_selector('#status:is([data-my-turn="true"], [data-phase="between"])')
        if not read(page)["myTurn"]:
            break
        take_turn(page)
    expect(button(page, "next-hand")).to_be_visible()
    assert page.evaluate("atFirst") == "hidden"


def test_a_result_fits_with_one_main_button_and_its_highlight_opens_the_replay(new_page, staged):
    def wanted(game, following):
        bombs = [move for move in following.hand.moves if len(move.cards) == 4]
        return game.turn == 0 and any(move.seat in following.winners for move in bombs)

    record, last_move = positions.first_where(wanted, replace(positions.TEAMS, target=7))
    page = new_page(locale="de")
    staged(page, record, names=WIDE_NAMES)
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    expect(page.locator(".outcome > div").first).to_be_focused()
    said = page.locator("#announcements").text_content()
    assert all(text in said for text in page.locator("#highlights bdi").all_text_contents())
    assert re.search(r"(gewinn\w+!?)\. \d+, ", said), said
    for screen in every_screen(page):
        shown = ".podium .total, #highlights a, #after .primary, .others .button, .bar button"
        assert page.evaluate(FAULTS, shown) == [], screen
    with page.expect_download() as download:
        button(page, "share").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")
    button(page, "sheet").click()
    expect(page.locator("#sheet tbody th")).to_have_count(len(record.hands))
    page.keyboard.press("Escape")
    page.locator('[data-highlight="bomb"], [data-highlight="deciding"]').click()
    expect(page.locator(".replay #pile")).to_have_attribute("data-kind", "bomb")
    page.go_back()
    connected(page)
    assert page.locator(".overlay").evaluate("(overlay) => overlay.getAnimations()") == []
