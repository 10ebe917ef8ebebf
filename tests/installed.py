"""Murlan installed outside the checkout, from a wheel and from a git URL.

These need a package index and take a minute, so they run only when named, as .ci/run does:
scripts/test tests/installed.py
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.tour import take_the_tour

ROOT = Path(__file__).resolve().parent.parent
# A language that the site will never have, so that no real catalogue is overwritten.
CATALOGUE = "murlan_site/locale/la/LC_MESSAGES/django"
LETTERING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40">'
    '<text y="30" font-size="30" font-weight="700" font-family="{}">{}</text></svg>'
)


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


def shipped_files(source):
    """Where each file of the site belongs in an installation."""
    for file in filter(Path.is_file, source.rglob("*")):
        name = file.relative_to(source)
        if name.parts[0] in ("static", "templates"):
            yield "murlan_site" / name
        elif name.parts[0] in ("accounts", "games", "murlan_site"):
            yield name.with_suffix(".mo") if name.suffix == ".po" else name


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_murlan_needs_no_checkout(package, source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    venv, shipped = tmp_path / "venv", list(shipped_files(source))
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", "-c", ROOT / "requirements.txt", package(source))
    shutil.rmtree(source)

    requirements = (ROOT / "requirements.txt").read_text().splitlines()
    installed = run(venv / "bin/pip", "freeze", "--exclude", "murlan").splitlines()
    assert pinned(installed) <= pinned(requirements)
    (packages,) = venv.glob("lib/*/site-packages")
    assert Path(f"{CATALOGUE}.mo") in shipped
    assert [name for name in shipped if not (packages / name).is_file()] == []

    # The rasteriser leaves out, without a word, the text of a font that it does not find.
    rasteriser = [venv / "bin/python", "-P", packages / "games/replays/rasteriser.py"]
    pictures = {
        subprocess.check_output(rasteriser, input=LETTERING.format(font, text).encode())
        for font, text in (("FiraGO", ""), ("FiraGO", "Ç"), ("Source Serif Pro", "Ç"))
    }
    assert len(pictures) == 3

    take_the_tour([venv / "bin/murlan"], tmp_path)
