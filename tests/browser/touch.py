"""A finger on the screen, through Chromium's own touch input."""

from tests.browser.table import card


class Finger:
    def __init__(self, page):
        self._input = page.context.new_cdp_session(page)
        self.at = None

    def _send(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self._input.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def down(self, point):
        self.at = point
        self._send("touchStart", point)

    def slide(self, point, steps=8):
        (x, y), self.at = self.at, point
        for step in range(1, steps + 1):
            part = step / steps
            self._send("touchMove", (x + (point[0] - x) * part, y + (point[1] - y) * part))

    def up(self):
        self._send("touchEnd")


def corner(page, code):
    """A point on the part of a card that no other covers."""
    box = card(page, code).bounding_box()
    return box["x"] + 15, box["y"] + 20
