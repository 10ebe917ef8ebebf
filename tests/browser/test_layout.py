from dataclasses import replace

import pytest
from django.db.models import F
from playwright.sync_api import expect

from games.play import policies
from games.play.models import Game
from tests.browser import positions
from tests.browser.chromium import PHONE, SCREENS, SWITCHES, find_chromium
from tests.browser.table import button, card, code_of, play_until, press, read, select
from tests.replays.logs import played, store
from tests.staging import database_of

LONG_NAMES = ("Wolfgang Maximiliani", "Rrëqebulli 88", "Mmmmmmmmmmmmmmmmmmmm")

# What sticks out of the window, or has something else lying over its middle.
FAULTS = """(selector) => [...document.querySelectorAll(selector)].flatMap((element) => {
  if (!element.getClientRects().length && element.matches(".bar button")) return [];
  const box = element.getBoundingClientRect();
  const inside = box.left >= 0 && box.top >= 0 && box.right <= innerWidth + 0.5
    && box.bottom <= innerHeight + 0.5 && box.width > 0;
  const x = element.matches(".middle .card") ? box.left + 7 : box.left + box.width / 2;
  const seen = element.contains(document.elementFromPoint(x, box.top + box.height / 2));
  return inside && seen ? [] : [element.outerHTML];
})"""
ESSENTIALS = ".actions button, .tools button, .bar button, .table .card, .felt .name, .count b"
SCROLLS = """() => {
  const page = document.scrollingElement;
  return page.scrollHeight > innerHeight || page.scrollWidth > innerWidth;
}"""
# For each card of the hand, the width and height of the part at its top left that a finger reaches.
TAP_TARGETS = """() => [...document.querySelectorAll("#hand .card")].map((card) => {
  const box = card.getBoundingClientRect();
  const reached = (length, point) => Array.from({length}, (_, n) => point(n + 0.5))
    .filter(([x, y]) => document.elementFromPoint(x, y) === card).length;
  return [
    reached(box.width, (n) => [box.left + n, box.top + 20]),
    reached(box.height, (n) => [box.left + 15, box.top + n]),
  ];
})"""
PLACES = """() => [...document.querySelectorAll("#hand .card")].map(
  (card) => [card.offsetLeft, card.offsetTop])"""
FRAME = """() => [".holding", ".actions", ".middle"].map(
  (part) => JSON.stringify(document.querySelector(part).getBoundingClientRect()))"""


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.parametrize("position", [positions.giving_back, positions.under_the_longest_straight])
def test_the_fullest_tables_fit_without_scrolling(new_page, staged, screen, position):
    page = new_page(SCREENS[screen], locale="sq")
    staged(page, position(), names=LONG_NAMES)
    assert page.evaluate(FAULTS, ESSENTIALS) == []
    assert not page.evaluate(SCROLLS)


@pytest.mark.parametrize("rules", [positions.TEAMS, positions.THREE], ids=["four", "three"])
def test_nothing_jumps_as_cards_are_selected_and_played(new_page, staged, rules):
    page = new_page(locale="it")
    staged(page, positions.leading(rules))
    before, places = page.evaluate(FRAME), page.evaluate(PLACES)
    select(page, "3S 4D")
    expect(page.locator("#verdict")).to_have_attribute("data-ok", "false")
    assert (page.evaluate(FRAME), page.evaluate(PLACES)) == (before, places)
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


SMALL = [(320, 568), (360, 640), (390, 664), (640, 360), (844, 390)]
WIDE_NAMES = ("W" * 20, "M" * 20, "WM" * 10)

# Pairs of elements, one of each selector, whose boxes meet.
COLLISIONS = """(selectors) => {
  const [ones, others] = selectors.map((selector) => [...document.querySelectorAll(selector)]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return ones.flatMap((one) => others
    .filter((other) => meet(one.getBoundingClientRect(), other.getBoundingClientRect()))
    .map((other) => `${one.outerHTML} meets ${other.outerHTML}`));
}"""
SEATS = ".seat :is(.avatar, .name, small), .count b"
# The contrast between the lightest and the darkest pixel of a picture.
CONTRAST = """async (bytes) => {
  const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
  canvas.drawImage(picture, 0, 0);
  const {data} = canvas.getImageData(0, 0, picture.width, picture.height);
  const lights = Array.from({length: data.length / 4}, (_, pixel) => [0.2126, 0.7152, 0.0722]
    .reduce((sum, share, part) => sum + share * (data[pixel * 4 + part] / 255) ** 2.2, 0.05));
  return Math.max(...lights) / Math.min(...lights);
}"""
WAKE_LOCKS = """window.locks = [];
Object.defineProperty(navigator, "wakeLock", {value: {async request() {
  const lock = {held: true, release: () => { lock.held = false; }};
  locks.push(lock);
  return lock;
}}});"""


def small_screens(page):
    for width, height in SMALL:
        page.set_viewport_size({"width": width, "height": height})
        yield width, height


def test_small_phones_fit_the_longest_pile_and_the_widest_names(new_page, staged):
    page = new_page(locale="sq")
    staged(page, positions.under_the_longest_straight(), names=WIDE_NAMES)
    for size in small_screens(page):
        assert page.evaluate(FAULTS, ESSENTIALS) == [], size
        assert page.evaluate(COLLISIONS, ["#pile > *, #score > *, #pause .button", SEATS]) == [], (
            size
        )


def every_screen(page):
    yield from small_screens(page)
    for name in ("tablet", "desktop"):
        page.set_viewport_size(SCREENS[name]["viewport"])
        yield name


def smallest_target(page, cards):
    """The shortest side and the least area that any card of the hand offers a finger."""
    targets = page.evaluate(TAP_TARGETS)
    assert len(targets) == cards
    return min(map(min, targets)), min(width * height for width, height in targets)


def test_19_cards_are_as_easy_to_tap_as_14_on_every_screen(new_page, staged):
    of_four, of_two = new_page(), new_page(locale="sq")
    staged(of_four, positions.leading())
    staged(of_two, positions.giving_back(positions.TWO), names=WIDE_NAMES)
    assert smallest_target(of_four, 14)[0] >= 44
    for size, _ in zip(every_screen(of_four), every_screen(of_two), strict=True):
        side, area = smallest_target(of_two, 19)
        usual_side, usual_area = smallest_target(of_four, 14)
        # Edges fall between pixels, so either measure may be a pixel out.
        assert side >= usual_side - 1, size
        assert area >= usual_area * 0.97, size
        assert of_two.evaluate(FAULTS, ESSENTIALS) == [], size
        assert of_two.evaluate(COLLISIONS, ["#shown *", f"{SEATS}, .prompt"]) == [], size


@pytest.mark.parametrize(("rules", "places"), [(positions.TWO, "2"), (positions.THREE, "13")])
def test_a_small_table_has_no_empty_chair_and_fits_the_longest_pile(
    new_page, staged, rules, places
):
    page = new_page(locale="sq")
    staged(page, positions.under_the_longest_straight(rules), names=WIDE_NAMES)
    for size in every_screen(page):
        felt = page.locator(".felt").bounding_box()
        thirds = [
            int(3 * (box["x"] + box["width"] / 2 - felt["x"]) / felt["width"]) + 1
            for box in (seat.bounding_box() for seat in page.locator(".felt .seat").all())
        ]
        assert "".join(map(str, thirds)) == places, size
        assert page.evaluate(FAULTS, ESSENTIALS) == [], size
        for parts in (
            ["#pile > *, #score > *, #aside, #hand, .prompt, .actions .big", SEATS],
            ["#watchers, #pause .button", ".avatar, .name, .count"],
            ["#pause .button", "#watchers, .bar button, #pile > *, #aside"],
            ["#pile > *, #aside", ".prompt, #watchers, .bar button"],
            [".table > .seat .avatar", ".felt .seat small"],
        ):
            assert page.evaluate(COLLISIONS, parts) == [], size


@pytest.mark.parametrize("table", [{"teams": True}, {"seats": 3}, {"seats": 2}], ids=str)
def test_a_replay_on_a_small_phone_keeps_its_pile_and_its_score(
    new_page, server, django_db_blocker, table
):
    record = played(hands=3, target=6, fixed="seats" in table, **table)
    with database_of(server, django_db_blocker):
        game = store(record, policies.QUICK.kind)
        game.seats.update(name="W" * 20)
        Game.objects.filter(pk=game.pk).update(rated=record.rules.teams)
    page = new_page(locale="sq")
    for view in ("", "&seat=1"):
        page.goto(f"/games/{game.public_id}/?hand=1&move=1{view}")
        for size in small_screens(page):
            assert page.locator("#pile .card").first.bounding_box()["width"] >= 40, size
            for parts in (
                ["#pile > *", f"{SEATS}, .count .card, #aside, #status"],
                ["#score *", ".bar .round"],
                ["#status", ".study, #hand, .steps"],
            ):
                assert page.evaluate(COLLISIONS, parts) == [], size
            assert page.evaluate(FAULTS, ".holding #hand, .felt .fan") == [], size
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(f"/games/{game.public_id}/?hand=99&move=999")
    assert page.evaluate(FAULTS, "#standings h2 bdi, #standings .won .total") == []


def test_tips_and_toasts_cover_no_seat_of_a_phone_held_sideways(new_page):
    page = new_page(locale="sq")
    page.goto("/")
    press(button(page, "practice"))
    play_until(page, lambda _: True)
    page.set_viewport_size({"width": 640, "height": 360})
    expect(page.locator("#tips")).to_be_visible()
    page.locator("#notice").evaluate("(toast) => { toast.textContent = 'Një njoftim. '.repeat(9) }")
    assert page.evaluate(COLLISIONS, ["#tips, #notice", f"{SEATS}, #hand"]) == []
    assert page.evaluate(COLLISIONS, ["#tips", "#pile > *"]) == []


def test_cards_and_the_turn_can_be_read_in_a_browser_that_darkens_pages(browser, server, staged):
    with browser.browser_type.launch(
        executable_path=find_chromium(),
        args=[*SWITCHES, "--blink-settings=forceDarkModeEnabled=true"],
    ) as darkening:
        page = darkening.new_page(**PHONE, base_url=server.url, reduced_motion="reduce")
        staged(page, positions.leading())
        turn = page.screenshot(clip=page.locator("#status").bounding_box())
        assert page.evaluate(CONTRAST, list(turn)) > 4.5
        select(page, "6S")
        for code in ("3S", "3H", "5C", "6S", "KC"):
            box = card(page, code).bounding_box()
            rank = {"x": box["x"] + 4, "y": box["y"] + 6, "width": 16, "height": 20}
            assert page.evaluate(CONTRAST, list(page.screenshot(clip=rank))) > 4.5, code


def test_the_turn_lights_the_screen_even_under_a_refusal_and_no_longer(page, staged):
    edge = "(table) => getComputedStyle(table, '::after').borderTopWidth"
    staged(page, positions.leading())
    select(page, "3S 4D")
    expect(page.locator("#verdict")).to_have_attribute("data-ok", "false")
    expect(page.locator(".prompt")).to_have_css("background-color", "rgb(248, 206, 120)")
    assert page.locator(".table").evaluate(edge) == "4px"
    select(page, "4D")
    press(button(page, "play"))
    expect(page.locator(".prompt")).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert page.locator(".table").evaluate(edge) == "0px"


def test_the_screen_stays_awake_until_the_game_is_over(page, staged):
    held = "locks.map((lock) => lock.held)"
    record, last_move = positions.before_the_winning_move()
    page.add_init_script(WAKE_LOCKS)
    staged(page, record)
    select(page, positions.codes(last_move))
    assert page.evaluate(held) == [True]
    press(button(page, "play"))
    expect(page.locator("#status")).to_have_attribute("data-phase", "over")
    assert page.evaluate(held) == [False]


def test_ordinary_winners_are_named_in_full(page, staged):
    record, last_move = positions.first_where(
        lambda game, following: game.turn == 0 and 1 in following.winners,
        replace(positions.TEAMS, target=7),
    )
    staged(page, record, names=("Rrëqebulli 88", "Besa", "Pulëbardha 40"))
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    names = page.locator("#standings h2 bdi")
    expect(names.last).to_be_visible()
    assert names.evaluate_all("(all) => all.map((n) => n.scrollWidth - n.clientWidth)") == [0, 0]
