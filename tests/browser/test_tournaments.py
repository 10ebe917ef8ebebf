"""Whole tournaments, each person on a phone of their own."""

import csv
import io
import json
import re
import time
from collections import Counter, defaultdict
from contextlib import suppress

import pytest
from playwright.sync_api import Error, expect

from games.rules import replay
from games.rules.record_json import read_record
from tests.browser.chromium import DESKTOP, PHONE
from tests.browser.table import READ, button, choice, connected, press
from tests.browser.test_accessibility import assert_accessible
from tests.browser.test_evenings import MOVE
from tests.server import Server
from tests.staging import database_of
from tests.tournaments.events import Event

NAMES = ["Ana", "Besnik", "Çelë", "Drita", "-Ermal", "Fatos", "Genta", "Hana", "Ilir"]
AT_TABLE = re.compile("/r/[A-Z0-9]{6}/$")
# Drawing eight tables would take most of the test's time.
TURN = f"""() => {{
  if (!document.querySelector('#room[data-connected] #status[data-my-turn="true"]')) return null;
  document.querySelector("#room").hidden = true;
  return ({READ})();
}}"""


@pytest.fixture
def site(data_dir):
    """Its pauses are short, and long enough for a page to be seen."""
    with Server(data_dir, pace="0.05") as running:
        yield running
    assert "ERROR" not in running.log, running.log


@pytest.fixture
def phone(new_page, site):
    def open_page(screen=PHONE, **options):
        page = new_page(screen, base_url=site.url, service_workers="block", **options)
        page.add_init_script("""localStorage.preferences ??= '{"tips": "off"}'""")
        return page

    return open_page


def tap_through(locator):
    with locator.page.expect_navigation():
        press(locator)


def organise(page, name, *switches, **numbers):
    page.goto("/tournaments/")
    page.locator('[name="name"]').fill(name)
    if switches or numbers:
        press(page.locator("#choices summary"))
    for switch in switches:
        page.locator(f'[name="{switch}"]').check()
    for field, number in numbers.items():
        page.locator(f'select[name="{field}"]').select_option(str(number))
    tap_through(button(page, "create-tournament"))
    return page.url


def enter(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    tap_through(button(page, "enter"))
    expect(page.locator("#own[data-entered]")).to_be_visible()
    return page


def at_tables(pages):
    """They have got there by themselves. Returns how many sit at each."""
    for page in pages:
        page.wait_for_url(AT_TABLE)
        connected(page)
    return sorted(Counter(page.url for page in pages).values())


def play(pages, until):
    """Each takes their turns, wherever their page has been taken."""
    deadline, made = time.monotonic() + 200, {}
    while not until():
        assert time.monotonic() < deadline
        for page in pages:
            with suppress(Error):  # The page is on its way somewhere.
                table = page.evaluate(TURN)
                if table and made.get(page) != (key := (table["seq"], table["hand"])):
                    codes = choice(table)
                    page.evaluate(MOVE, [codes, "play" if codes else "pass"])
                    made[page] = key


def shows(page, selector):
    return lambda: page.locator(selector).count() > 0


def back_at(pages, link):
    for page in pages:
        page.wait_for_url(link)


def sheet_of(page, link):
    text = page.request.get(f"{link}standings.csv").body().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def games_of(site, page, path):
    """The names and places of the games that a page links to, from their public records."""
    page.goto(path)
    links = page.locator('main a[href^="/games/"]').evaluate_all(
        "(all) => all.map((a) => a.pathname)"
    )
    for link in sorted(set(links)):
        record = read_record(json.load(site.get(f"{link}record.json")))
        yield record, replay(record).game


def test_nine_play_with_a_late_entry_a_leaver_and_a_killed_server(site, phone):
    organiser, wall = phone(), phone(DESKTOP)
    link = organise(organiser, "Kupa e Kafesë", rounds=2, hands=1)
    expect(button(organiser, "start")).to_be_disabled()
    wall.goto(f"{link}projector/")
    expect(wall.locator("#way-in svg")).to_be_visible()
    phones = {name: enter(phone(), link, name) for name in NAMES[:7]}
    typist = phones["Hana"] = phone()
    typist.goto("/")
    typist.locator("#code").fill(wall.locator("#tournament-code").inner_text().lower())
    tap_through(button(typist, "join"))
    enter(typist, typist.url, "Hana").goto("/rules/")
    expect(wall.locator("#entered li")).to_have_text(NAMES[:8])
    press(phones["Ana"].locator("#terms summary"))
    expect(phones["Ana"].locator("#tie-breaks")).to_be_visible()
    for page in (organiser, wall, phones["Ana"]):
        assert_accessible(page)

    tap_through(button(organiser, "start"))
    assert at_tables(phones.values()) == [4, 4]
    tap_through(button(organiser, "pause"))
    organiser.locator('[name="notice"]').fill("Byrek <b>at nine</b>")
    tap_through(button(organiser, "notice"))
    for page in (wall, phones["Ana"]):
        expect(page.locator("#word")).to_contain_text("Byrek <b>at nine</b>")
    expect(wall.locator("#tables li")).to_have_count(2)
    play(
        phones.values(), lambda: int(phones["Ana"].locator("#status").get_attribute("data-seq")) > 8
    )
    site.kill()
    expect(wall.locator("#unheard")).to_be_visible()
    site.start()
    late = enter(phone(), link, "Ilir")
    expect(late.locator("#own")).to_contain_text("You play from round 2.")
    play(phones.values(), shows(wall, '#standings[data-scored="1"]'))
    expect(wall.locator("#unheard")).to_be_hidden()
    back_at(phones.values(), link)
    expect(typist.locator("#next")).to_contain_text("Paused. Round 2 starts")
    expect(typist.locator("#standings .mine")).to_contain_text("Hana")

    leaver = phones.pop("Besnik")
    tap_through(leaver.get_by_role("link", name="Leave the tournament"))
    tap_through(button(leaver, "leave-tournament"))
    phones["Ilir"] = late
    tap_through(button(organiser, "start"))
    assert at_tables(phones.values()) == [4, 4]
    expect(leaver.locator("#head")).to_have_attribute("data-round", "2")
    assert leaver.url == link
    play(phones.values(), shows(wall, "#podium li"))
    back_at(phones.values(), link)

    points = Counter()
    for number in (1, 2):
        for record, game in games_of(site, leaver, f"{link}rounds/{number}/"):
            points.update(dict(zip(record.players, game.scores, strict=True)))
    sheet = sheet_of(organiser, link)
    assert {row["Player"].removeprefix("'"): float(row["Points"]) for row in sheet} == points
    assert "'-Ermal" in [row["Player"] for row in sheet]
    for page in (wall, late):
        expect(page.locator("#podium li").first).to_contain_text(sheet[0]["Player"].lstrip("'"))
    assert_accessible(late)


def test_eight_play_duplicate_pairs(site, phone):
    phones = [phone() for _ in range(8)]
    link, wall = (
        organise(phones[0], "Dasma", "pairs", "duplicate", rounds=1, hands=2),
        phone(DESKTOP),
    )
    wall.goto(f"{link}projector/")
    for number in range(0, 8, 2):
        asker, partner = phones[number : number + 2]
        invitation = enter(asker, link, NAMES[number]).locator("#invite-link").input_value()
        if number:  # Both have scanned the code.
            enter(partner, link, NAMES[number + 1])
        enter(partner, invitation, NAMES[number + 1])
        expect(asker.locator("#own")).to_contain_text(f"with {NAMES[number + 1]}.")
    press(button(phones[0], "start"))
    assert at_tables(phones) == [4, 4]
    held = Counter(tuple(sorted(page.evaluate(READ)["hand"])) for page in phones)
    assert list(held.values()) == [2] * 4

    # A hand is over, and its round is not.
    fast = [page for page in phones if page.url == phones[0].url]
    slow = [page for page in phones if page not in fast]
    first_game = fast[0].locator("#stage").get_attribute("data-game")
    play(phones, lambda: first_game not in fast[0].evaluate("document.body.innerHTML"))
    for path in (f"/games/{first_game}/record.json", slow[0].url):
        assert fast[0].request.get(path).status == 404

    play(phones, shows(wall, "#podium li"))
    back_at(phones, link)
    said = r"With these cards you came \w+ and \w+(; at the other table they|, like everyone else)"
    expect(phones[3].locator("#last-round span")).to_have_text([re.compile(said)] * 2)

    points, secrets = Counter(), set()
    for path in (f"{link}rounds/1/?hand={hand}" for hand in (1, 2)):
        games, scores = list(games_of(site, phones[0], path)), defaultdict(list)
        assert len(games) == 2
        assert games[0][0].hands[0].deal == games[1][0].hands[0].deal
        secrets |= {record.proof.secret for record, _ in games}
        for record, game in games:
            assert game.hand.exchange is None
            for seat in (0, 1):
                scores[seat].append((sum(game.scores[seat::2]), record.players[seat]))
        for (one, name), (other, other_name) in scores.values():
            points[name] += 3 + 3 * ((one > other) - (one < other))
            points[other_name] += 3 + 3 * ((one < other) - (one > other))
    assert len(secrets) == 2
    sheet = sheet_of(wall, link)
    assert {row["Player"].lstrip("'"): float(row["Points"]) for row in sheet} == points
    assert_accessible(phones[0])


def test_a_projector_shows_a_long_list_a_whole_screenful_at_a_time(
    new_page, server, django_db_blocker
):
    with database_of(server, django_db_blocker):
        path = Event(120).path
    wall = new_page(DESKTOP)
    wall.clock.install()
    wall.goto(f"{path}projector/")
    shown, seen = wall.locator("#entered li:visible"), []
    expect(shown.first).to_have_text("Guest 1")
    for _ in range(20):
        seen += [name for name in shown.all_inner_texts() if name not in seen]
        assert wall.locator(".places").evaluate("(it) => it.scrollHeight <= it.clientHeight + 1")
        wall.clock.run_for(3500)
    assert shown.count() < 120
    assert seen == [f"Guest {number}" for number in range(1, 121)]


@pytest.mark.parametrize("locale", ["sq", "de"])
def test_a_phone_on_its_side_can_enter_without_scrolling(new_page, locale):
    page = new_page(PHONE | {"viewport": {"width": 568, "height": 320}}, locale=locale)
    link = organise(new_page(), "Kupa e Kafe Florës për Vitin e Ri 2027", "pairs", "duplicate")
    page.goto(link)
    for part in (page.locator("#own-name"), button(page, "enter")):
        expect(part).to_be_in_viewport(ratio=1)
