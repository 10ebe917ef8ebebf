from django.db.models import F
from playwright.sync_api import expect

from games.play.attendance import PATIENCE
from games.play.models import Game
from tests.browser import positions
from tests.browser.table import (
    button,
    code_of,
    connected,
    play_until,
    press,
    reach,
    read,
    select,
    take_turn,
)
from tests.server import Server
from tests.staging import database_of


def practise(page):
    page.goto("/")
    press(button(page, "practice"))
    connected(page)
    return play_until(page, lambda table: True)


def test_one_person_and_three_bots_keep_their_seats_into_the_next_hand(page):
    practise(page)
    names = page.locator(".seat .name").all_inner_texts()
    play_until(page, lambda _: page.locator("#status").get_attribute("data-hand") == "2")
    assert page.locator(".seat .name").all_inner_texts() == names
    press(page.locator('[data-open="scores"]'))
    assert sorted(page.locator("#sheet tbody td").all_inner_texts()) == ["0", "1", "2", "3"]


def test_a_reload_shows_the_same_game_and_cards(page):
    before = practise(page)
    page.reload()
    assert read(page) == before


def test_an_illegal_play_gets_its_reason_and_the_next_one_works(page, staged):
    staged(page, positions.following_a_pair())
    select(page, "4S 4H")
    press(button(page, "play"))
    expect(page.locator("#notice")).to_have_text("Too low to beat the pile.")
    select(page, "4S 4H 9S 9H")
    press(button(page, "play"))
    reach(page, 4)
    assert read(page)["pile"] == ["9S", "9H"]


def test_a_pass_tapped_offline_is_refused_a_turn_later(new_page, staged, network, server):
    page = new_page(base_url=network.url)
    others = staged(page, positions.following_a_pair())
    network.drop()
    expect(page.locator("#offline")).to_be_visible()
    press(button(page, "pass"))

    other_tab = page.context.new_page()
    other_tab.goto(f"{server.url}/r/{code_of(page)}/")
    select(other_tab, "9S 9H")
    press(button(other_tab, "play"))
    for seq, line in enumerate(others.values(), 4):
        line.reach(seq)
        line.move("pass")
    other_tab.close()

    network.restore()
    expect(page.locator("#notice")).to_have_attribute("data-reason", "stale")
    assert (read(page)["seq"], read(page)["myTurn"]) == (7, True)


def test_a_table_goes_on_by_itself_after_the_server_is_killed(new_page, data_dir):
    with Server(data_dir) as own:
        page = new_page(base_url=own.url)
        before = practise(page)
        own.kill()
        expect(page.locator("#offline")).to_be_visible()
        own.start()
        expect(page.locator("#offline")).to_be_hidden()
        assert read(page) == before
        assert take_turn(page)["seq"] > before["seq"]


def test_a_bot_stands_in_for_someone_who_leaves_until_they_return(page, staged):
    others = staged(page, positions.following_a_pair())
    press(page.locator('[data-open="menu"]'))
    press(page.locator('[data-open="leaving"]'))
    press(button(page, "leave"))
    others[1].reach(4)
    assert "data-absence" in "".join(others[1].frames)
    press(button(page, "return"))
    connected(page)
    others[1].until(lambda frame: 'id="who-3"' in frame and "data-absence" not in frame)
    expect(page.locator("#away")).to_be_hidden()


def test_a_rematch_keeps_the_room(page, staged):
    record, last_move = positions.before_the_winning_move()
    others = staged(page, record)
    address = page.url
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    expect(page.locator("#standings h2")).to_have_text("You win!")
    press(button(page, "rematch"))
    for line in others.values():
        line.send("rematch")
    expect(page.locator("#status")).to_have_attribute("data-seq", "0")
    expect(page.locator(".overlay")).to_be_hidden()
    assert page.url == address
    assert len(read(page)["hand"]) == 14


def test_someone_looking_at_the_replay_is_waited_for_and_called_to_the_rematch(page, staged):
    record, last_move = positions.before_the_winning_move()
    others = staged(page, record)
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    press(button(page, "replay"))
    others[1].until("Offline")
    controls = page.locator('[data-open="moves"]').bounding_box()
    for line in others.values():
        line.send("rematch")
    call = page.get_by_role("link", name="Your table is starting")
    expect(call).to_be_visible()
    assert call.bounding_box()["height"] <= page.locator(".table").bounding_box()["y"]
    assert page.locator('[data-open="moves"]').bounding_box() == controls
    call.tap()
    press(button(page, "rematch"))
    expect(page.locator("#status")).to_have_attribute("data-seq", "0")
    expect(page.locator("#away")).to_be_hidden()


def test_a_first_timeout_is_explained(page, staged, run_out_the_clock):
    staged(page, positions.following_a_pair(), clock=60)
    run_out_the_clock(page)
    expect(page.locator("#late")).to_contain_text("Time ran out")


def test_a_selection_and_its_refusal_end_with_a_pass(page, staged):
    staged(page, positions.following_a_pair())
    select(page, "4S 4H")
    expect(page.locator("#verdict")).to_have_attribute("data-ok", "false")
    press(button(page, "pass"))
    reach(page, 4)
    expect(page.locator("#verdict")).to_be_hidden()
    assert read(page)["selected"] == []


def test_a_pass_on_ones_own_lead_gets_its_reason(page, staged):
    staged(page, positions.leading())
    press(button(page, "pass"))
    expect(page.locator("#notice")).to_contain_text("pass")
    assert read(page)["seq"] == 0


def test_no_button_moves_when_others_ask_for_a_rematch_or_leave(page, staged):
    record, last_move = positions.before_the_winning_move()
    others = staged(page, record)
    select(page, positions.codes(last_move))
    press(button(page, "play"))
    expect(button(page, "home")).to_be_visible()
    buttons = page.locator("#after .button").all()
    before = [one.bounding_box() for one in buttons]
    others[1].send("rematch")
    expect(page.locator("#ready")).to_contain_text("1 of 4")
    others[2].socket.close()
    expect(page.locator("#who-2")).to_contain_text("Offline")
    assert [one.bounding_box() for one in buttons] == before


def test_without_a_clock_a_button_appears_after_a_minute_and_brings_a_bot(
    page, staged, server, django_db_blocker
):
    staged(page, positions.following_a_pair())
    press(button(page, "pass"))
    reach(page, 4)
    expect(button(page, "stand-in")).to_be_hidden()
    with database_of(server, django_db_blocker):
        Game.objects.filter(room__code=code_of(page)).update(
            turn_began_at=F("turn_began_at") - PATIENCE, revision=F("revision") + 1
        )
    expect(button(page, "stand-in")).to_contain_text(page.locator("#who-1 .name").inner_text())
    press(button(page, "stand-in"))
    reach(page, 5)
    expect(page.locator("#chat-toast")).to_contain_text("is away, so a bot plays")
    expect(button(page, "stand-in")).to_be_hidden()
