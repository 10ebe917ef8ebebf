"""Murlan installed outside the checkout, from a wheel and from a git URL.

These need a package index and take a minute, so they run only when named, as .ci/run does:
scripts/test tests/installed.py
"""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.server import Server
from tests.visitor import Visitor

ROOT = Path(__file__).resolve().parent.parent
# A language that the site will never have, so that no real catalogue is overwritten.
CATALOGUE = "murlan_site/locale/la/LC_MESSAGES/django"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture
def source(tmp_path):
    """The work tree as a fresh clone would have it, with one more translation."""
    source = tmp_path / "source"
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listing.split("\0"):
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    catalogue = source / f"{CATALOGUE}.po"
    catalogue.parent.mkdir(parents=True)
    catalogue.write_text('msgid "Play"\nmsgstr "Lude"\n')
    return source


def wheel(source):
    run(sys.executable, "-m", "build", cwd=source)
    (built,) = source.glob("dist/*.whl")
    return built


def git_url(source):
    git = ("git", "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.com")
    run(*git, "init")
    run(*git, "add", ".")
    run(*git, "commit", "--no-gpg-sign", "--message", "Snapshot")
    return f"git+{source.as_uri()}"


def pinned(lines):
    return {re.sub(r"[-_.]", "-", line.lower()) for line in lines if "==" in line}


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_murlan_needs_no_checkout(package, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "-c", ROOT / "requirements.txt", package(source))
    shutil.rmtree(source)

    requirements = (ROOT / "requirements.txt").read_text().splitlines()
    installed = run(venv / "bin/pip", "freeze", "--exclude", "murlan").splitlines()
    assert pinned(installed) <= pinned(requirements)
    assert list(venv.glob(f"lib/*/site-packages/{CATALOGUE}.mo"))

    murlan = venv / "bin/murlan"
    with Server(tmp_path / "data", program=[murlan]) as server:
        home = server.get("/").read().decode()
        stylesheet = re.search(r"/static/[\w/-]+\.[0-9a-f]{12}\.css", home)
        assert stylesheet, home
        assert server.get(stylesheet[0]).headers.get_content_type() == "text/css"

        bots = "greedy,random,greedy,random"
        simulate = ["simulate", "--games", "1", "--seed", "1", "--bots", bots]
        run(murlan, *simulate, "--records", "games.jsonl", env=server.environment)
        record = Path("games.jsonl").read_text()
        assert json.loads(record)["hands"]

        replay = Visitor(server).post("/games/import/", record=record).html
        picture = re.search(r"/games/\w+/result\.png", replay)
        assert picture, replay
        assert server.get(picture[0]).read()[1:4] == b"PNG"
