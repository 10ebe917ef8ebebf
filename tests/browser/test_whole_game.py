import json
import subprocess

from playwright.sync_api import expect

from tests.browser.chromium import DESKTOP, PHONE, SIDEWAYS
from tests.browser.table import button, connected, press, reach, read, scores, take_turn
from tests.server import MANAGE


def test_four_people_join_by_link_play_to_the_end_and_replay(new_page, server):
    pages = [new_page(screen) for screen in (PHONE, PHONE, SIDEWAYS, DESKTOP)]
    host = pages[0]
    host.goto("/")
    press(button(host, "create-room"))
    connected(host)
    link = host.locator("#invite-link").input_value()
    for friend in pages[1:]:
        friend.goto(link)
        press(button(friend, "join"))
        expect(friend.locator("#seats .mine")).to_be_visible()
    press(host.locator("#settings summary"))
    host.locator("#set-target-7").check()
    host.locator("#set-clock-0").check()
    expect(pages[3].locator("#set-clock-0")).to_be_checked()
    press(button(host, "start"))

    while True:
        host.wait_for_selector('#status:not([data-phase="between"])')
        if (table := read(host))["phase"] == "over":
            break
        mover = pages[int(table["turn"])]  # The host's seat is 0, so places are seats.
        reach(mover, table["seq"])
        mover.wait_for_selector('#status[data-my-turn="true"]')
        # One team is timid, so that the other wins in two hands.
        reach(host, take_turn(mover, timid=mover in pages[1::2])["seq"])

    seen = scores(host)
    assert seen[0] >= 7
    assert [scores(page) for page in pages] == [seen] * 4

    press(button(host, "replay"))
    expect(host.locator("#status")).to_have_attribute("data-seq", "0")
    record = host.request.get(host.url + "record.json").text()
    checked = subprocess.run(
        [*MANAGE, "check_record", "--json", "-"],
        input=record,
        env=server.environment,
        capture_output=True,
        text=True,
        check=True,
    )
    verdict = json.loads(checked.stdout)
    by_side = sorted((sum(verdict["scores"][side::2]) for side in (0, 1)), reverse=True)
    assert (verdict["ok"], verdict["finished"], by_side) == (True, True, seen)

    first_play = json.loads(record)["hands"][0]["moves"][0]["cards"]
    press(host.locator('[data-step="next"]'))
    reach(host, 1)
    assert sorted(read(host)["pile"]) == sorted(first_play)
    press(host.locator('[data-step="last"]'))
    expect(host.locator("#status")).to_have_attribute("data-phase", "over")
    assert scores(host) == seen
    host.go_back()
    expect(host.locator("#status")).to_have_attribute("data-seq", "1")
