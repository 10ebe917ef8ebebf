"""Checking a replay's deals, the way back from it, and choosing a game from a file."""

import hashlib
import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from games.play.models import Game
from games.reviews.models import Review
from games.rules import DealProof, write_record
from tests.browser.table import button, press
from tests.browser.test_accessibility import assert_accessible
from tests.replays.logs import played
from tests.rules.samples import golden
from tests.staging import database_of


def upload(page, *records):
    page.goto("/games/import/")
    content = "\n".join(map(json.dumps, records)).encode()
    file = {"name": "games.jsonl", "mimeType": "text/plain", "buffer": content}
    page.get_by_label("Or choose a file").set_input_files(file)
    press(button(page, "import"))


def checked(page):
    press(button(page, "check-deals"))
    page.wait_for_selector('#proof[data-answer]:not([data-answer="checking"])')
    said = page.locator("#proof [role=status]").inner_text()
    page.keyboard.press("Escape")
    return " ".join(said.split())


def test_one_tap_checks_every_deal_in_the_browser_and_can_answer_no(page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    upload(page, golden())
    page.wait_for_selector(".has-script")
    assert not [url for url in fetched if re.search(r"/deals\.|record\.json", url)]
    assert checked(page).startswith("Yes ")
    press(button(page, "check-deals"))
    expect(page.get_by_text(golden()["deal_proof"]["commitment"])).to_be_hidden()
    assert_accessible(page)
    page.keyboard.press("Escape")

    # The page is still that of the honest game, so only the browser can know better.
    served = golden()
    page.route("**/record.json", lambda route: route.fulfill(json=served))
    one, other, *_ = served["hands"][-1]["deal"]
    one[0], other[0] = other[0], one[0]
    assert checked(page).startswith(f"No Your browser shuffled hand {len(served['hands'])} ")
    served["deal_proof"]["seeds"].append("0")
    assert checked(page).startswith("No Your browser shuffled hand 1 ")
    served["deal_proof"]["secret"] += "0"
    assert checked(page) == "No The secret does not fit the seal."
    served.clear()
    assert "nothing was checked" in checked(page)
    page.evaluate("delete Crypto.prototype.subtle")
    served.update(golden())
    assert checked(page).startswith("Your browser cannot check the deals here")


def test_the_browser_deals_to_two_and_three_seats_as_the_rules_do(page):
    key = hashlib.sha256(b"secret").digest()
    for seats in (2, 3):
        record = replace(played(3, key, seats=seats), proof=DealProof(secret="secret"))
        upload(page, write_record(record))
        page.wait_for_selector(".has-script")
        assert checked(page).startswith("Yes ")


@pytest.mark.parametrize("long_history", [False, True])
def test_the_arrow_retraces_the_way_from_a_list_through_a_review(
    page, server, django_db_blocker, long_history
):
    def go(link, to):
        press(link)
        expect(page).to_have_url(to)
        page.wait_for_load_state()

    page.goto("/help/")
    page.evaluate("(n) => { while (n--) history.pushState(null, '') }", 50 * long_history)
    upload(page, *(golden() | {"players": [name] * 4} for name in ("Ana", "Beni", "Cen")))
    page.wait_for_selector("#choices")
    assert_accessible(page)
    listing, back = page.url, page.locator("#back")
    go(page.get_by_role("button", name="Game 3"), re.compile(r"/games/(?!import)\w+/$"))
    expect(page).to_have_title(re.compile("Cen"))
    replay = page.url
    with database_of(server, django_db_blocker):
        game = Game.objects.get(public_id=replay.split("/")[-2])
        Review.objects.create(
            game=game, decisions=0, asked_at=game.ended_at, finished_at=game.ended_at
        )
    go(page.locator("#step-next"), f"{replay}?hand=1&move=1")
    go(button(page, "review"), f"{replay}review/")
    go(page.locator("#accuracy a").last, f"{replay}review/?seat=3")
    # As a mistake's link does.
    page.evaluate("location.assign('../?hand=2&move=5&seat=3')")
    page.wait_for_selector(".has-script")
    go(page.locator("#step-next"), f"{replay}?hand=2&move=6&seat=3")
    page.reload()
    go(back, f"{replay}review/?seat=3")
    go(back, f"{replay}?hand=1&move=1")
    go(back, listing)
    expect(page.locator("#choices li")).to_have_count(3)


def test_a_change_of_language_keeps_a_refused_record(page):
    page.goto("/games/import/")
    page.locator("#record").fill('{"format": "chess"}')
    press(button(page, "import"))
    page.wait_for_selector("#import-error")
    page.wait_for_load_state()
    press(page.get_by_role("button", name="Italiano"))
    expect(page.locator("html")).to_have_attribute("lang", "it")
    expect(page.locator("#record")).to_have_value('{"format": "chess"}')
