"""A visitor without a browser: real cookies, real forms and a real socket."""

import json
import re
import time
import urllib.request
from contextlib import ExitStack
from http.cookiejar import CookieJar
from urllib.parse import urlencode

from websockets.sync.client import connect

from games.rules import classify, legal_plays, parse_cards
from games.rules.cards import opening_card

PATIENCE_SECONDS = 20


class Visitor:
    def __init__(self, server):
        self.server = server
        self.cookies = CookieJar()
        self._opener = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(self.cookies)
        )
        self._sockets = ExitStack()
        self.url = self.html = ""

    def get(self, path):
        return self._open(path)

    def post(self, path, **fields):
        """Post a form and follow its redirect."""
        if self.cookie("csrftoken") is None:
            self.get("/")
        fields["csrfmiddlewaretoken"] = self.cookie("csrftoken")
        return self._open(path, urlencode(fields).encode())

    def _open(self, path, body=None):
        with self._opener.open(self.server.url + path, body, timeout=PATIENCE_SECONDS) as response:
            self.url, self.html = response.url, response.read().decode()
        return self

    def cookie(self, name):
        return next((cookie.value for cookie in self.cookies if cookie.name == name), None)

    @property
    def code(self):
        """Of the room whose page was opened last."""
        return re.search(r"/r/(\w+)/", self.url)[1]

    def connect(self, code=None, **options):
        """Open a room's socket, and read its first frame."""
        line = self.open_line(code, **options)
        line.until('id="clock"')
        return line

    def open_line(self, code=None, *, origin=None, language="en"):
        return self.open_socket(f"/ws/r/{code or self.code}/?lang={language}", origin)

    def listen(self, stage="page", *, origin=None, language="en", build=None):
        """Open the site's socket, as the home page or any other."""
        build = build or re.search(r"build=(\w+)", self.get("/rules/").html)[1]
        return self.open_socket(f"/ws/site/?lang={language}&stage={stage}&build={build}", origin)

    def open_socket(self, path, origin=None):
        cookies = "; ".join(f"{cookie.name}={cookie.value}" for cookie in self.cookies)
        address = self.server.url.replace("http", "ws", 1)
        opening = connect(
            address + path,
            origin=origin or self.server.url,
            additional_headers={"Cookie": cookies},
            proxy=None,
            max_queue=None,
        )
        return Line(self._sockets.enter_context(opening))

    def close(self):
        self._sockets.close()


class Line:
    """An open socket, and the page that its frames add up to."""

    def __init__(self, socket):
        self.socket = socket
        self.history = []
        """Each frame, with the status that the page had after it."""
        self.status = {}
        self.hand, self.pile = [], []

    def send(self, action, **fields):
        self.socket.send(json.dumps({"action": action, **fields}))

    def move(self, action, cards=()):
        """Make a move on the position last seen, and wait until it is shown or refused."""
        seq = self.seq
        self.send(action, seq=seq, cards=list(cards))
        return self.until(lambda frame: self.seq > seq or 'id="notice"' in frame)

    def take_turn(self, rules):
        """Make a legal move from what is shown: the longest play with the lowest card."""
        held = parse_cards(" ".join(self.hand))
        if self.status["phase"] == "exchange":
            return self.move("play", self.hand[:1])
        plays = legal_plays(held, classify(parse_cards(" ".join(self.pile)), rules), rules)
        if self.status["prompt"] == "open":
            plays = [play for play in plays if opening_card(held) in play.cards]
        if not plays:
            return self.move("pass")
        best = min(plays, key=lambda play: (min(play.cards), -len(play.cards)))
        return self.move("play", [card.code for card in best.cards])

    def refusal(self):
        """The reason in the next notice."""
        return re.search(r'data-reason="(\w+)"', self.until('id="notice"'))[1]

    @property
    def frames(self):
        return [frame for frame, _ in self.history]

    @property
    def seq(self):
        return int(self.status.get("seq", -1))

    @property
    def my_turn(self):
        return self.status.get("my-turn") == "true"

    def reach(self, seq):
        self.wait_for(lambda: self.seq >= seq)

    def wait_for(self, condition):
        """Read on until this holds; not at all if it already does."""
        if not condition():
            self.until(lambda _: condition())

    def until(self, wanted):
        """Read on to the first frame that contains this text, or satisfies this test."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            frame = self.socket.recv(max(0, deadline - time.monotonic()))
            self._read(frame)
            if wanted(frame) if callable(wanted) else wanted in frame:
                return frame

    def _read(self, frame):
        if status := re.search(r'<p id="status"([^>]*)>', frame):
            self.status = dict(re.findall(r'data-([\w-]+)="([^"]*)"', status[1]))
        self.history.append((frame, self.status))
        for name in ("hand", "pile"):
            if part := re.search(rf'<div id="{name}".*?</div>', frame):
                setattr(self, name, re.findall(r'data-card="(\w+)"', part[0]))
