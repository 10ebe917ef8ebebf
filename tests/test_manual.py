"""The manual's links lead somewhere, and it names everything that programs are offered."""

import re
from pathlib import Path

import pytest
from django.core.management import get_commands

from games import bots, rules

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))
SOURCES = ("accounts", "deploy", "games", "murlan_site", "scripts", "static/js", "templates")


def prose(page):
    return re.sub("```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall("^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def matches(pattern, *folders):
    files = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    texts = (path.read_text("utf-8", "ignore") for path in files if path.suffix != ".pyc")
    return {found for text in texts for found in re.findall(pattern, text)}


def unnamed(names):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert names
    return [name for name in names if not re.search(rf"(`|murlan ){name}\b", manual)]


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_links_and_their_anchors_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists()
        assert not anchor or anchor in anchors(target)


def test_the_readme_lists_every_page():
    listed = re.findall(r"^\| \[.*?\]\((.*?)\)", prose(README), flags=re.MULTILINE)
    assert sorted(ROOT / name for name in listed) == PAGES


def test_the_pages_that_the_sources_cite_exist():
    cited = matches(r"docs/[\w-]+\.md", *SOURCES)
    assert cited
    assert {ROOT / name for name in cited} <= set(PAGES)


def test_the_python_api_is_documented():
    assert unnamed([*rules.__all__, *bots.__all__]) == []


def test_the_commands_are_documented():
    own = {name for name, app in get_commands().items() if app.startswith(("games", "murlan_site"))}
    assert unnamed(own - {"collectstatic", "runserver"}) == []
