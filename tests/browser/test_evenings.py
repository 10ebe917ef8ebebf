"""Whole evenings among friends, each on a phone of their own."""

import csv
import io
import json
import re
from datetime import timedelta

from django.db.models import F
from playwright.sync_api import expect

from games.clubs.models import Entry
from games.play.models import Game
from games.rooms.models import Room, RoomSeat
from games.rules import replay
from games.rules.record_json import read_record
from tests.accounts.forms import PASSWORD
from tests.browser.table import button, choice, connected, reach, read
from tests.browser.test_accessibility import assert_accessible
from tests.clubs.records import standings_from
from tests.server import Server
from tests.staging import database_of

MOVE = """([codes, action]) => {
  for (const code of codes) document.querySelector(`#hand [data-card="${code}"]`).click();
  document.querySelector(`[data-action="${action}"]`).click();
}"""
ROWS = "(rows) => rows.map((row) => [row.querySelector('bdi'), ...[...row.cells].slice(1)])"
ROWS += ".map((cells) => cells.map((cell) => cell.textContent))"


def on_first_screen(locator):
    expect(locator).to_be_visible()
    box = locator.bounding_box()
    return (
        box["y"] + box["height"]
        <= locator.page.locator(".masthead .destinations").bounding_box()["y"]
    )


def come(page, link, name):
    page.goto(link)
    page.get_by_label("Your name").fill(name)
    with page.expect_navigation():
        button(page, "join").tap()
    return page


def one_hand_without_a_clock(host):
    host.locator("#settings summary").tap()
    for setting in ("#set-hands-1", "#set-clock-0"):
        host.locator(setting).check()
    expect(host.locator("#heading")).to_contain_text("1 hand · no clock")


def finish(pages):
    """Play the game that has just begun at their table. Returns its id."""
    for page in pages:
        page.wait_for_selector('#status:not([data-phase="over"])')
    while (table := read(pages[0]))["phase"] != "over":
        for page in pages:
            reach(page, table["seq"])
            if (table := read(page))["myTurn"]:
                codes = choice(table)
                page.evaluate(MOVE, [codes, "play" if codes else "pass"])
                table["seq"] += 1
        reach(pages[0], table["seq"])
    return pages[0].locator("#stage").get_attribute("data-game")


def summed(server, ids):
    """Each game's names, scores and sides, from its public record."""
    for key in ids:
        record = read_record(json.load(server.get(f"/games/{key}/record.json")))
        game = replay(record).game
        yield list(record.players), game.scores, game.rules.sides


def test_five_rotate_through_three_games_in_a_plain_room(new_page, server):
    names, host = ["Ana", "Besnik", "Çelë", "Drita", "Ermal"], new_page()
    host.goto("/")
    assert on_first_screen(host.get_by_label("Your name"))
    button(host, "create-room").tap()
    connected(host)
    invite, start = host.locator("#invite .whatsapp"), button(host, "start")
    assert all(map(on_first_screen, (invite, start, host.get_by_text("Relaxed"))))
    assert invite.bounding_box()["y"] < start.bounding_box()["y"]
    host.get_by_label("Your name").first.fill("Ana")
    one_hand_without_a_clock(host)
    expect(host.locator("#seats")).to_contain_text("Ana")
    phones = {"Ana": host} | {name: come(new_page(), host.url, name) for name in names[1:]}
    expect(host.locator("#bench")).to_contain_text("Ermal")
    button(host, "lot").tap()
    expect(phones["Drita"].locator("#chat-toast")).to_contain_text("Ana drew the seats by lot.")
    expect(host.locator("#chat-toast")).to_contain_text("by lot")
    other = host.locator("#partners input:not(:checked) + span").first.text_content()
    host.locator("#partners").get_by_label(other).check()
    first = host.locator("#partners legend bdi").text_content()
    expect(phones["Drita"].locator('#seats [data-side="0"] strong')).to_have_text([first, other])
    assert_accessible(host)
    start.tap()

    waiting, games = "Ermal", []
    for number in range(3):
        expect(phones[waiting].locator("#watching")).to_contain_text("You are next.")
        expect(host.locator("#bench-sign")).to_contain_text(waiting)
        if number == 1:
            button(phones[waiting], "pause").tap()
            expect(host.locator("#pause")).to_contain_text(f"{waiting} paused the game.")
            button(host, "resume").tap()
            for page in phones.values():
                expect(page.locator("[data-paused]")).to_have_count(0)
        players = {name: page for name, page in phones.items() if name != waiting}
        games.append(finish(list(players.values())))
        main = button(host, "rematch")
        expect(main).to_contain_text(f"{waiting} comes in")
        waiting = re.search(r"(\w+) gets up", main.text_content())[1]
        seated, scores, _ = list(summed(server, games))[-1]
        seat = seated.index(waiting)
        assert scores[seat] < scores[seat - 2]
        assert scores[seat] + scores[seat - 2] <= 3
        for name, page in players.items() if number < 2 else ():
            if name != waiting:
                button(page, "rematch").tap()

    button(host, "reopen").tap()
    host.get_by_label(f"Swap {waiting}").tap()
    host.locator('#places [data-to-seat="0"]').tap()
    expect(host.locator('#seats [data-seat="0"]')).to_contain_text(waiting)
    expected = {name: [0, 0, 0] for name in names}
    for seated, scores, _ in summed(server, games):
        for seat, name in enumerate(seated):
            figures = (scores[seat] + scores[seat - 2] > 3, 1, scores[seat])
            expected[name] = [sum(pair) for pair in zip(expected[name], figures, strict=True)]
    shown = phones["Ermal"].locator("#tally tbody tr").evaluate_all(ROWS)
    assert {name: list(map(int, figures)) for name, *figures in shown} == expected


def evening(phones, club, *, first):
    """Seven come, split into four and three, and play. Returns the two games' ids."""
    owner, *guests = phones
    for page in phones:
        page.goto(club)
        if page is guests[-1]:
            expect(page.locator("#club-tables")).to_contain_text("2 on the bench")
            assert all(
                on_first_screen(page.locator(f"#club-{part}")) for part in ("here", "seat", "lead")
            )
        button(page, "join").tap()
        connected(page)
    if first:
        one_hand_without_a_clock(owner)
    expect(owner.locator("#heading")).to_contain_text("1 hand · no clock")
    expect(button(owner, "split")).to_contain_text("4 + 3")
    button(owner, "split").tap()
    for page in phones[4:]:
        page.wait_for_url(lambda url: url != owner.url)
        connected(page)
    button(owner, "start").tap()
    button(phones[4], "start-smaller").tap()
    games = [finish(phones[:4]), finish(phones[4:])]
    for page in (owner, guests[-1]):
        expect(page.locator("#tally tbody tr")).to_have_count(7)
        expect(page.locator("#tally tbody td:nth-child(3)")).to_have_text(["1"] * 7)
    for page in phones:
        page.goto("about:blank")
    return games


def test_seven_play_two_evenings_in_a_club_at_two_tables_with_a_restart_between(
    new_page, data_dir, django_db_blocker
):
    site, games = Server(data_dir), []
    owner, *guests = phones = [new_page(base_url=site.url) for _ in range(7)]

    with site:
        owner.goto("/accounts/signup/?next=/clubs/")
        owner.locator("[name=username]").fill("Ana")
        owner.locator("[name=password1]").fill(PASSWORD)
        owner.locator("[name=password1]").press("Enter")
        owner.get_by_label("The club’s name").fill("Kafja e Çelës")
        button(owner, "create-club").tap()
        link, club = owner.locator("#invite-link").input_value(), owner.url
        for page, name in zip(
            guests, ["Besnik", "Çelë", "Drita", "Ermal", "Fatos", "Gjyshja"], strict=True
        ):
            come(page, link, name)
        expect(owner.locator("#club-here")).to_contain_text("Gjyshja")
        games += evening(phones, club, first=True)
    with database_of(site, django_db_blocker):
        day = timedelta(days=1)
        Game.objects.update(started_at=F("started_at") - day, ended_at=F("ended_at") - day)
        for entry in Entry.objects.all():
            Entry.objects.filter(pk=entry.pk).update(evening=entry.evening - day)
        # As the sweep leaves a room an hour after its last game.
        RoomSeat.objects.all().delete()
        Room.objects.update(closed_at=F("active_at"), closed_for="idle")
    with site:
        games += evening(phones, club, first=False)
        expected, reader = standings_from(summed(site, games)), guests[2]
        reader.goto(f"{club}games/")
        expect(reader.locator("main h2")).to_have_count(2)
        expect(button(reader, "replay")).to_have_count(4)
        for rest in ("games/", "people/", ""):
            owner.goto(club + rest)
            assert_accessible(owner)
        reader.get_by_role("link", name="Notebook").tap()
        expect(reader.locator("#all-time tbody tr")).to_have_count(7)
        shown = reader.locator("#all-time tbody tr").evaluate_all(ROWS)
        with reader.expect_download() as download:
            reader.get_by_role("link", name="Standings").tap()
        sheet = csv.reader(io.StringIO(download.value.path().read_text("utf-8-sig")))
        saved = [row[2:] for row in sheet if row[0] == "All time"]
    for rows in (shown, saved):
        assert {name: tuple(map(float, figures)) for name, *figures in rows} == expected
    assert "ERROR" not in site.log
