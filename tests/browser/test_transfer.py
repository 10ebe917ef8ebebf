import json

from playwright.sync_api import expect

from tests.browser.table import button, code_of, connected, press, take_turn
from tests.browser.test_accessibility import assert_accessible
from tests.rules.samples import golden

NOTED = "(game) => JSON.parse(localStorage.deals).find((one) => one.key === game)"


def game_at(page):
    page.wait_for_selector("#status")
    connected(page)
    return page.locator("#stage").get_attribute("data-game")


def give_up_for(page, action="practice"):
    page.goto("/")
    press(button(page, action))
    press(button(page, "give-up"))
    connected(page)


def own_verdict(page, game):
    page.goto(f"/games/{game}/")
    press(button(page, "check-deals"))
    return page.locator("#proof[data-own]").get_attribute("data-own")


def test_import_a_record_and_try_its_last_move(page):
    page.goto("/games/import/")
    page.get_by_label("Paste a record").fill('{"format": "chess"}')
    press(button(page, "import"))
    expect(page.locator("#import-error")).to_contain_text("murlan-record")
    assert_accessible(page)
    page.get_by_label("Paste a record").fill(json.dumps(golden()))
    press(button(page, "import"))
    page.wait_for_selector("#status")
    replay = page.url
    page.goto(f"{replay}?hand=1&move={len(golden()['hands'][0]['moves']) - 1}")
    button(page, "try-it").first.dispatch_event("click")
    page.wait_for_url("**/r/*/")
    first = game_at(page)
    while not button(page, "try-again").count():
        take_turn(page)
        page.wait_for_selector('#status[data-my-turn="true"], [data-action="try-again"]')
    expect(page.locator("#standings")).to_contain_text("After hand 1")
    assert_accessible(page)
    assert replay.endswith(button(page, "replay").get_attribute("href").partition("?")[0])
    press(button(page, "try-again"))
    expect(page.locator("#stage")).not_to_have_attribute("data-game", first)


def test_practice_has_this_browsers_seed_and_a_swapped_commitment_shows(page):
    page.goto("/")
    press(button(page, "practice"))
    game = game_at(page)
    seen = page.evaluate(NOTED, game)["commitment"]
    give_up_for(page)
    assert own_verdict(page, game) == "both"
    page.evaluate("(seen) => { localStorage.deals = localStorage.deals.replace(seen, '0') }", seen)
    assert own_verdict(page, game) == "changed"
    expect(page.locator("#proof .answer:visible")).to_have_text("No")


def test_a_friend_sends_a_seed_from_the_waiting_room(new_page):
    host, friend = new_page(), new_page()
    host.goto("/")
    press(button(host, "create-room"))
    connected(host)
    friend.goto(f"/r/{code_of(host)}/")
    press(button(friend, "join").first)
    expect(friend.locator("#next-deal[data-seated]")).to_be_visible()
    connected(friend)
    # Their socket keeps its order, so the seed has arrived once the host sees them move.
    press(button(friend, "sit").last)
    expect(host.locator("#sit-3")).to_have_count(0)
    press(button(host, "start"))
    game = game_at(friend)
    for page in (host, friend):
        give_up_for(page, "create-room")
    assert [own_verdict(page, game) for page in (host, friend)] == ["both", "both"]


def test_a_browser_that_missed_a_game_holds_its_commitment_against_no_other(page):
    page.goto("/")
    press(button(page, "practice"))
    game = game_at(page)
    missed = {"key": f"/r/{code_of(page)}/", "commitment": "of the game before", "seed": "0"}
    page.evaluate("(note) => { localStorage.deals = JSON.stringify([note]) }", missed)
    page.reload()
    game_at(page)
    give_up_for(page)
    assert own_verdict(page, game) == "unknown"
