"""The system's Chromium, and the screens that the site is made for."""

import shutil

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
SIDEWAYS = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
SCREENS = {"phone": PHONE, "sideways": SIDEWAYS, "tablet": TABLET, "desktop": DESKTOP}

# Without a graphics card, Chromium would emulate one to draw each frame.
SWITCHES = ["--no-proxy-server", "--disable-gpu", "--disable-software-rasterizer"]

MISSING = "Install Chromium (for example: apt-get install chromium) and put it on PATH."


def find_chromium():
    # The headless shell is the same browser without its windows, and starts pages much faster.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    return playwright.chromium.launch(executable_path=find_chromium(), args=SWITCHES)
