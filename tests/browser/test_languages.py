from playwright.sync_api import expect

from tests.browser.positions import first_hand
from tests.browser.table import button, connected, press
from tests.staging import database_of, game_in, write_log


def test_the_switch_needs_no_javascript(new_page):
    page = new_page(java_script_enabled=False, locale="it-IT")
    page.goto("/")
    assert button(page, "quick-play").inner_text() == "GIOCA"
    press(page.get_by_role("button", name="Shqip"))
    expect(button(page, "quick-play")).to_have_text("LUAJ", use_inner_text=True)


def test_the_switch_keeps_the_question_about_another_seat(page):
    page.goto("/")
    press(button(page, "create-room"))
    connected(page)
    page.goto("/")
    press(button(page, "quick-play"))
    press(page.get_by_role("button", name="Italiano"))
    expect(page.locator("h1")).to_have_text("Hai già un posto")


def test_each_player_at_a_table_reads_their_own_language(server, visit, django_db_blocker):
    host = visit().post("/rooms/")
    guests = [visit().post(f"/r/{host.code}/join/") for _ in range(3)]
    albanian, italian = host.connect(language="sq"), guests[0].connect(language="it")
    albanian.send("start")
    albanian.until('id="status"')
    held = ("5S 6H 7C 8D 9S", "5H 6C 7D 8S 9H", "", "3S 4H 5C 6D 7S")
    with database_of(server, django_db_blocker):
        game = write_log(game_in(host.code), first_hand(held, held[3]))
    # Any change to the room makes the server look at its game again.
    albanian.send("return")
    albanian.reach(game.seq)
    assert "Këtë e rreh vetëm 4-5-6-7-8." in albanian.move("play", held[0].split())
    albanian.move("pass")
    italian.reach(albanian.seq)
    assert "La batte solo 4-5-6-7-8." in italian.move("play", held[1].split())
    for line, own, other in ((albanian, "7 maç", "picche"), (italian, "7 di picche", "maç")):
        assert own in "".join(line.frames)
        assert other not in "".join(line.frames)
