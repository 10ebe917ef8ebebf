"""A table on a slow or dead line, and through an upgrade."""

import time

from django.utils import timezone
from playwright.sync_api import expect

from games.chat.messages import post_notice
from games.rooms import api
from games.rooms.snapshots import load_room
from tests.browser import positions
from tests.browser.network import Network
from tests.browser.table import button, code_of, connected, press, reach, read, select
from tests.live.tables import gather
from tests.replays.logs import played, store
from tests.reviews.reviewed import review_of
from tests.staging import database_of

CUT = "dispatchEvent(new Event('offline'))"
KEEP_UPDATING = """() => setInterval(() => {
  document.dispatchEvent(new Event("room:update"));
  console.log("updated");
}, 100)"""


class SlowNetwork(Network):
    delay = 0

    def _relay(self, client, era):
        time.sleep(self.delay)
        super()._relay(client, era)


def test_a_silently_dead_line_loses_no_tap_and_no_news(
    new_page, staged, network, server, django_db_blocker
):
    page = new_page(base_url=network.url)
    staged(page, positions.following_a_pair())
    select(page, "9S 9H")
    network.drop()
    press(button(page, "play"))
    notice = "Please be kind. " * 15
    with database_of(server, django_db_blocker):
        leaver = load_room(code_of(page)).seats[2]
        api.leave(code_of(page), leaver.player_id, timezone.now())
        post_notice(code_of(page), notice, timezone.now())
    network.restore()
    reach(page, 4)
    assert read(page)["pile"] == ["9S", "9H"]
    expect(page.locator("#chat-toast")).to_contain_text(f"{leaver.name} left for now")
    expect(page.locator("#official")).to_contain_text(notice.strip())


def test_a_moderators_notice_stays_until_it_is_dismissed(page, staged, server, django_db_blocker):
    staged(page, positions.following_a_pair())
    with database_of(server, django_db_blocker):
        post_notice(code_of(page), "Please be kind.", timezone.now())
    expect(page.locator("#official")).to_contain_text("Please be kind.")
    page.reload()
    expect(page.locator("#official")).to_contain_text("Please be kind.")
    press(page.locator("#official button"))
    page.reload()
    expect(page.locator("#chat-log .official")).to_have_count(1)
    expect(page.locator("#official")).to_be_hidden()


def test_a_handshake_that_has_become_slow_gets_through(new_page, staged, server):
    with SlowNetwork(server.port) as network:
        page = new_page(base_url=network.url)
        staged(page, positions.following_a_pair())
        sockets = []
        page.on("websocket", lambda socket: sockets.append(socket.url))
        network.delay = 2.2
        page.evaluate(CUT)
        expect(page.locator("#offline")).to_be_visible()
        connected(page)
        assert len(sockets) <= 3


def test_start_is_not_shown_before_it_works(page):
    held = []
    page.route("**/js/room/index*", lambda route, _: held.append(route))
    page.goto("/")
    button(page, "create-room").tap(no_wait_after=True)
    expect(page.locator("#seats")).to_be_visible()
    expect(button(page, "start")).to_be_hidden()
    held[0].continue_()
    press(button(page, "start"))
    reach(page, 0)


def test_a_page_from_before_an_upgrade_reloads_and_keeps_its_place(page, staged):
    staged(page, positions.following_a_pair())
    select(page, "9S 9H")
    with page.expect_navigation():
        page.evaluate(f"""() => {{
          const open = htmx.createWebSocket;
          htmx.createWebSocket = (url) => open(url.replace("build=", "build=old"));
          {CUT};
        }}""")
    connected(page)
    assert read(page)["selected"] == ["9S", "9H"]


def hold_loads(page):
    """From now on the page's next load does not arrive until the test lets it."""
    held = []
    page.route(page.url, lambda route, _: held.append(route))
    return held


def test_news_does_not_restart_the_slow_way_to_another_table(new_page, visit):
    host, *_ = gather(visit, 5)
    page = new_page(service_workers="block")
    page.goto(f"/r/{host.code}/")
    with page.expect_navigation():
        press(button(page, "join"))
    connected(page)
    page.evaluate(KEEP_UPDATING)
    held = hold_loads(page)
    with page.expect_request(page.url):
        host.connect().send("split")
    for _ in range(4):
        page.wait_for_event("console", lambda message: message.text == "updated")
    assert len(held) == 1
    held[0].continue_()
    expect(page.get_by_text("The host has moved you to this table.")).to_have_count(1)


def test_a_part_that_keeps_asking_does_not_restart_a_slow_reload(
    new_page, server, django_db_blocker
):
    with database_of(server, django_db_blocker):
        game = review_of(store(played())).game
    page, progress = new_page(service_workers="block"), f"/games/{game}/review/progress/"
    page.goto("/learn/order/")  # Any page with htmx will do.
    held = hold_loads(page)
    # Like a review's progress bar, which has just filled up.
    bar = f'<p hx-get="{progress}" hx-trigger="every 100ms"></p>'
    page.evaluate("(bar) => htmx.swap('body', bar, { swapStyle: 'beforeend' })", bar)
    for _ in range(4):
        page.wait_for_event("requestfinished", lambda request: request.url.endswith(progress))
    assert len(held) == 1


def test_a_message_on_a_silently_dead_line_is_kept_and_its_writer_told(new_page, staged, network):
    page = new_page(base_url=network.url)
    staged(page, positions.following_a_pair())
    press(page.locator('.bar [data-open="chat"]'))
    page.locator("#chat-form input").fill("hello")
    network.drop()
    press(button(page, "say"))
    network.restore()
    page.evaluate(CUT)
    expect(page.locator("#chat-result")).to_contain_text("The line dropped")
    expect(page.locator("#chat-form input")).to_have_value("hello")
