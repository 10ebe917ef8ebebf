import time

from playwright.sync_api import expect

from tests.browser.table import button, connected, press, reach, read, take_turn


def test_three_people_start_as_three_and_finish_a_short_game(new_page):
    host, *friends = pages = [new_page() for _ in range(3)]
    host.goto("/")
    press(button(host, "create-room"))
    connected(host)
    for friend, seat in zip(friends, (2, 3), strict=True):
        friend.goto(host.locator("#invite-link").input_value())
        press(friend.locator(f"#sit-{seat}"))
        expect(friend.locator("#seats .mine")).to_be_visible()

    press(host.locator("#settings summary"))
    host.locator("#set-hands-3").check()
    expect(friends[0].locator("#heading")).to_contain_text("3 hands")
    host.locator("#set-clock-0").check()
    expect(host.locator("#heading")).to_contain_text("no clock")
    host.locator("#set-hands-1").check()  # The push has left the fold open.
    expect(host.locator("#heading")).to_contain_text("1 hand")
    expect(button(host, "start")).to_contain_text("Fill with bots")
    expect(button(host, "start-smaller")).to_contain_text("Play as three")
    press(button(host, "start-smaller"))

    for page in pages:
        expect(page.locator("#hand [data-card]")).to_have_count(18)
    while (table := read(host))["phase"] != "over":
        for page in pages:
            reach(page, table["seq"])
        mover = next(page for page in pages if read(page)["myTurn"])
        reach(host, take_turn(mover)["seq"])

    for page in pages:
        expect(page.locator("#standings .total")).to_have_count(3)
        expect(button(page, "rematch")).to_be_visible()

    late = new_page()
    late.goto(host.url)
    press(button(late, "join"))
    for page in (host, late):
        expect(button(page, "rematch")).to_be_visible()
        expect(button(page, "rematch")).to_contain_text("4 players")


def test_a_double_tap_on_start_selects_no_card(page):
    page.goto("/")
    press(button(page, "create-room"))
    connected(page)
    press(page.locator('[data-action="add-bot"]').first)
    start = button(page, "start-smaller").bounding_box()
    spot = {"x": start["x"] + start["width"] / 2, "y": start["y"] + start["height"] / 2}
    touch = page.context.new_cdp_session(page)
    began = time.time()

    def tap(after):
        """Stamped by hand, so that a slow machine does not part the taps."""
        for kind, points in (("touchStart", [spot]), ("touchEnd", [])):
            event = {"type": kind, "touchPoints": points, "timestamp": began + after}
            touch.send("Input.dispatchTouchEvent", event)

    tap(0)
    expect(page.locator("#hand [data-card]")).to_have_count(18)
    tap(0.3)
    assert not read(page)["selected"]
    tap(1.5)
    expect(page.locator('#hand [aria-pressed="true"]')).to_have_count(1)
