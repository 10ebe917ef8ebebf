"""One visit, from an invitation to the replay, in each browser engine."""

import json
from dataclasses import replace

import pytest

from games.play.models import Occupant, Seat
from tests.browser import positions
from tests.browser.network import Network
from tests.browser.table import READ, choice
from tests.compat.drivers import Chromium, Firefox, WebKit, eventually
from tests.staging import database_of, game_in, write_log

# A point of the element that nothing covers. Of a card in a hand, only the corner is sure to show.
_AIM = """(element) => {
  if (!element || element.disabled) return null;
  // WebKit can call a drawer's rise finished while it still lays the drawer out lower.
  if (getComputedStyle(element.closest("dialog") ?? document.body).opacity !== "1") return null;
  // So too a card's flight; and a card that is still in the air may cross one that has landed.
  const hand = [...element.closest("#hand")?.children ?? []];
  if (hand.some((card) => getComputedStyle(card).transform !== "none")) return null;
  element.scrollIntoView({block: "nearest"});
  const box = element.getBoundingClientRect();
  const [x, y] = (element.matches(".card") ? [box.left + 10, box.top + 20]
    : [box.left + box.width / 2, box.top + box.height / 2]).map(Math.round);
  const still = !document.getAnimations().some(({effect, playState}) =>
    playState === "running" && !effect.pseudoElement && effect.target.contains(element));
  return still && element.contains(document.elementFromPoint(x, y)) ? [x, y] : null;
}"""
_NOTE_ERRORS = """void (addEventListener("error", (event) => sessionStorage.errors = event.message),
  addEventListener("unhandledrejection", (event) => sessionStorage.errors = event.reason))"""


class Person:
    """Presses only what can be seen, with the engine's own pointer."""

    def __init__(self, browser):
        self.browser = browser

    def ask(self, function, selector):
        return self.browser.evaluate(
            f"({function})(document.querySelector({json.dumps(selector)}))"
        )

    def finds(self, selector):
        eventually(lambda: self.ask("Boolean", selector), selector)

    def sees(self, selector):
        return eventually(lambda: self.ask(_AIM, selector), f"a clear view of {selector}")

    def press(self, selector):
        self.browser.stroke(self.sees(selector))

    def table(self):
        return self.browser.evaluate(f"({READ})()")

    def play(self, codes):
        seq = self.table()["seq"]
        for code in codes:
            self.press(f'#hand [data-card="{code}"]')
            self.finds(f'#hand [data-card="{code}"][aria-pressed="true"]')
        self.press(f'[data-action="{"play" if codes else "pass"}"]')
        self.finds(f'#status:not([data-seq="{seq}"])')

    def await_turn(self):
        self.finds('#status[data-my-turn="true"]')
        return self.table()


@pytest.fixture(params=[Chromium, Firefox, WebKit], ids=lambda engine: engine.__name__.lower())
def browser(request, tmp_path):
    with request.param.started(tmp_path) as started:
        yield started


def test_a_guest_sits_drags_plays_returns_and_replays(browser, server, visit, django_db_blocker):
    guest, host = Person(browser), visit().post("/rooms/", mode="teams")
    code = host.code
    with Network(server.port) as network:
        browser.open(f"{network.url}/r/{code}/")
        sit_down(guest, host)
        drag_a_card(guest)
        lose_the_line(guest, network)
        while (table := guest.await_turn())["hand_number"] == 1:
            guest.play(choice(table))
        assert not browser.evaluate("sessionStorage.errors")

    # The rest of the game is skipped, and so is the relay, whose old connections stay dead.
    with database_of(server, django_db_blocker):
        seat = seat_of_the_person(code)
        record, last_move = positions.first_where(
            lambda game, following: game.turn == seat and seat in following.winners,
            replace(positions.TEAMS, target=11),
        )
        seq = write_log(game_in(code), record).seq
    browser.open(f"{server.url}/r/{code}/")
    guest.finds(f'[data-connected] #status[data-seq="{seq}"]')
    guest.play(positions.codes(last_move).split())
    guest.sees("#standings h2")
    guest.press('[data-action="replay"]')
    step_through_the_replay(guest)


def seat_of_the_person(code):
    return Seat.objects.get(game=game_in(code), occupant=Occupant.GUEST).number


def sit_down(guest, host):
    """The host switches the clock off and leaves, so that the guest plays with three bots."""
    line = host.connect()
    line.send("set", setting="clock", value=0)
    # While the next page loads, Firefox reconnects this one, which then shows the seat too.
    guest.ask("(room) => room.dataset.old = 1", "#room")
    guest.press('[data-action="join"]')
    guest.finds("[data-connected]:not([data-old]) #seats .mine")
    guest.finds("#chat [data-may]")
    guest.browser.evaluate(_NOTE_ERRORS)
    guest.press('.seating [data-open="chat"]')
    guest.press("#chat [data-phrase]")
    line.until("data-fresh")
    guest.finds("#chat:not([open])")
    host.post(f"/r/{host.code}/leave/")
    guest.press('[data-action="start"]')


def drag_a_card(guest):
    first, second, third, *rest = guest.await_turn()["hand"]
    guest.browser.stroke(*(guest.sees(f'#hand [data-card="{c}"]') for c in (first, second, third)))
    eventually(lambda: guest.table()["hand"] == [second, third, first, *rest], "the new order")
    assert guest.table()["selected"] == []


def lose_the_line(guest, network):
    before = guest.table()
    network.drop()
    guest.finds("#offline:not([hidden])")
    network.restore()
    guest.finds("[data-connected]")
    assert guest.table() == before


def step_through_the_replay(guest):
    guest.finds(".has-script .replay")
    guest.browser.evaluate(_NOTE_ERRORS)
    for seq in (1, 2, 3):
        guest.press("#step-next")
        guest.finds(f'#status[data-seq="{seq}"]')
    guest.press('[data-open="moves"]')
    guest.press('[data-move="1"] a')
    guest.finds('#status[data-seq="1"]')
    guest.sees("#pile .card")
    assert guest.ask("(card) => card.offsetWidth", "#pile .card") >= 40
    guest.press("#step-last")
    guest.sees("#standings h2")
    assert not guest.browser.evaluate("sessionStorage.errors")
