"""Chromium, Firefox and WebKit behind the same three calls: open, evaluate and stroke.

Debian has no geckodriver, which Selenium needs, and Playwright drives only its own builds of
Firefox and WebKit. So Firefox is spoken to in WebDriver BiDi, and WebKit in classic WebDriver.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from contextlib import contextmanager, suppress
from itertools import count
from urllib.error import HTTPError

import pytest
from playwright.sync_api import Error as PlaywrightError
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from tests.browser.chromium import MISSING, PHONE, find_chromium, launch
from tests.server import free_port

PATIENCE_SECONDS = 60
SIZE = PHONE["viewport"]

_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def eventually(attempt, what):
    """The first true result of `attempt`."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := attempt()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.03)
    return result


class Chromium:
    def __init__(self, page):
        self._page = page

    @classmethod
    @contextmanager
    def started(cls, _home):
        if not find_chromium():
            pytest.skip(MISSING)
        with sync_playwright() as playwright:
            yield cls(launch(playwright).new_page(viewport=SIZE))

    def open(self, url):
        self._page.goto(url)

    def evaluate(self, expression):
        """Its value, or None while one page is giving way to another."""
        with suppress(PlaywrightError):
            return self._page.evaluate(expression)

    def stroke(self, first, *further):
        """Press at the first point, move through the others, and let go."""
        self._page.mouse.move(*first)
        self._page.mouse.down()
        for point in further:
            self._page.mouse.move(*point)
        self._page.mouse.up()


class Firefox:
    def __init__(self, line):
        self._line, self._ids = line, count(1)
        self._ask("session.new", capabilities={})
        self._tab = self._ask("browsingContext.getTree")["contexts"][0]["context"]
        self._ask("browsingContext.setViewport", context=self._tab, viewport=SIZE)

    @classmethod
    @contextmanager
    def started(cls, home):
        program, port = _find("firefox-esr", "firefox-esr", "firefox"), free_port()
        # Or it would call its makers' servers.
        (home / "user.js").write_text('user_pref("network.dns.disabled", true);')
        command = [program, "--headless", "--profile", home, "--remote-debugging-port", port]
        with (
            _listening(command, port, home),
            connect(f"ws://127.0.0.1:{port}/session", proxy=None, max_size=None) as line,
        ):
            yield cls(line)

    def _ask(self, method, **params):
        self._line.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        answer = json.loads(self._line.recv(PATIENCE_SECONDS))
        if "error" in answer:
            raise DriverError(answer)
        return answer["result"]

    def open(self, url):
        self._ask("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def evaluate(self, expression):
        with suppress(DriverError):
            answer = self._ask(
                "script.evaluate",
                expression=f"JSON.stringify({expression})",
                target={"context": self._tab},
                awaitPromise=False,
            )
            return json.loads(answer.get("result", {}).get("value", "null"))

    def stroke(self, *points):
        self._ask("input.performActions", context=self._tab, actions=_actions(*points))


class WebKit:
    def __init__(self, port):
        self._url = f"http://127.0.0.1:{port}/session"
        self._url += "/" + self._ask("", capabilities={})["sessionId"]
        self._ask("/window/rect", **SIZE)

    @classmethod
    @contextmanager
    def started(cls, home):
        screen, driver = (
            _find("xvfb xauth", "xvfb-run"),
            _find("webkit2gtk-driver", "WebKitWebDriver"),
        )
        port = free_port()
        with _listening([screen, "--auto-servernum", driver, f"--port={port}"], port, home):
            yield cls(port)

    def _ask(self, path, **params):
        body = json.dumps(params).encode()
        try:
            with _opener.open(self._url + path, body, PATIENCE_SECONDS) as answer:
                return json.load(answer)["value"]
        except HTTPError as error:
            raise DriverError(error.read().decode()) from None

    def open(self, url):
        self._ask("/url", url=url)

    def evaluate(self, expression):
        with suppress(DriverError):
            return self._ask("/execute/sync", script=f"return {expression}", args=[])

    def stroke(self, *points):
        self._ask("/actions", actions=_actions(*points))


class DriverError(Exception):
    pass


def _actions(*points):
    first, *further = ({"type": "pointerMove", "x": x, "y": y, "duration": 0} for x, y in points)
    down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
    return [{"type": "pointer", "id": "mouse", "actions": [first, down, *further, up]}]


def _find(package, *names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"Install {names[0]} (for example: apt-get install {package}).")


@contextmanager
def _listening(command, port, home):
    """Run a program with a home of its own and no proxy; it ends with all that it has started."""

    def answers():
        assert process.poll() is None, f"{command[0]} has ended"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home)}
    process = subprocess.Popen(list(map(str, command)), env=environment, start_new_session=True)
    try:
        eventually(answers, command[0])
        yield
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()
