"""Reading and playing a table through its page, as a person would."""

from playwright.sync_api import expect

from games.rules import STANDARD, classify, legal_plays, parse_cards
from games.rules.cards import opening_card
from tests.browser.chromium import DESKTOP
from tests.live.tables import start
from tests.staging import game_in, write_log

READ = """() => {
  const codes = (selector) => [...document.querySelectorAll(selector)].map((c) => c.dataset.card);
  const status = document.querySelector("#status").dataset;
  return {
    ...status,
    seq: Number(status.seq),
    hand_number: Number(status.hand),
    myTurn: status.myTurn === "true",
    hand: codes("#hand [data-card]"),
    selected: codes('#hand [aria-pressed="true"]'),
    pile: codes("#pile [data-card]"),
  };
}"""


def read(page):
    return page.evaluate(READ)


def button(page, action):
    return page.locator(f'[data-action="{action}"]')


def card(page, code):
    return page.locator(f'#hand [data-card="{code}"]')


def press(locator):
    """With a finger, on every screen but the desktop's."""
    if locator.page.viewport_size == DESKTOP["viewport"]:
        locator.click()
    else:
        locator.tap()


def select(page, codes):
    for code in codes.split():
        press(card(page, code))


def reach(page, seq):
    page.wait_for_function(
        "(seq) => document.querySelector('#status')?.dataset.seq >= seq", arg=seq
    )


def connected(page):
    page.wait_for_selector("#room[data-connected]", state="attached")


def code_of(page):
    return page.url.rstrip("/").rpartition("/")[2]


def choice(table, rules=STANDARD):
    """Card codes to play or give, or none to pass: the longest play, of those the lowest."""
    hand = sorted(parse_cards(" ".join(table["hand"])))
    if table["phase"] == "exchange":
        return [hand[0].code]
    pile = classify(parse_cards(" ".join(table["pile"])), rules)
    plays = legal_plays(hand, pile, rules)
    if table["prompt"] == "open":
        plays = [play for play in plays if opening_card(hand) in play.cards]
    best = max(plays, key=lambda play: (len(play.cards), -play.height), default=None)
    return [played.code for played in best.cards] if best else []


def take_turn(page, *, timid=False):
    """Move by tapping, and return the position that this leads to. The timid never answer."""
    table = read(page)
    codes = [] if timid and table["pile"] else choice(table)
    select(page, " ".join(codes))
    press(button(page, "play" if codes else "pass"))
    reach(page, table["seq"] + 1)
    return read(page)


def play_until(page, done):
    """Take this page's turns against bots until `done(table)`."""
    while True:
        page.wait_for_selector('#status:is([data-my-turn="true"], [data-phase="over"])')
        if done(table := read(page)):
            return table
        take_turn(page)


def scores(page):
    """Each side's in the result, the winners' first."""
    totals = page.locator("#standings[data-final] .total")
    expect(totals.first).to_be_visible()
    return [int(total) for total in totals.all_inner_texts()]


def seat_at(page, record, visitors, clock=0, names=(), *, tips=False):
    """Start a game of four visitors, give it the record's log, and hand seat 0 to `page`.

    Returns the sockets of seats 1 to 3, by seat; those beyond the record's seats watch. The
    database must be the server's.
    """
    host, *guests = visitors
    code = host.post("/rooms/", mode="teams").code
    for guest, name in zip(guests, names, strict=False):
        guest.post("/name/", name=name)
    for guest in guests:
        guest.post(f"/r/{code}/join/")
    own = start(host, clock=clock)
    game = write_log(game_in(code), record)
    # Any change to the room makes the server look at its game again.
    own.send("return")
    held = [held.code for held in game.state.view(0).cards]
    own.until(lambda _: (own.hand, own.seq) == (held, game.seq))
    lines = {seat: guest.connect() for seat, guest in enumerate(guests, 1)}
    session = {"name": "sessionid", "value": host.cookie("sessionid"), "url": host.server.url}
    page.context.add_cookies([session])
    # It has no part in a table, and installing it takes a tenth of a test.
    page.add_init_script("delete Navigator.prototype.serviceWorker")
    if not tips:
        page.add_init_script("""localStorage.preferences ??= '{"tips": "off"}'""")
    page.goto(f"/r/{code}/")
    connected(page)
    own.socket.close()  # Only now, so that the seat is never offline.
    return lines
