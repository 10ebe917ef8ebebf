import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.utils import timezone, translation
from django.utils.html import strip_tags

from games.table.templatetags import dates

ROOT = Path(__file__).resolve().parents[2]
OURS = rf"\|({'|'.join(dates.register.filters)})\b"
IN_TEMPLATES = {
    "Django's own formats": r"\|(date|time|timesince|timeuntil|natural(day|time))\b|\{% now ",
    "a zone or an element of its own": r"\bUTC\b|<time\b",
    "a bare time": r"\{\{ [\w.]+[._]at \}\}|\{\{ [\w.]+\.(until|since) \}\}",
    "markup in an attribute": rf'="[^"<>]*{OURS}',
}
IN_SOURCES = r"format_(date|time\b)|strftime|date_format|timesince|:%[HYd]|toLocale|Intl\.Date"


def found(pattern, *globs):
    files = (file for glob in globs for file in ROOT.glob(glob))
    return {str(file.relative_to(ROOT)) for file in files if re.search(pattern, file.read_text())}


@pytest.mark.parametrize("fault", IN_TEMPLATES)
def test_no_template_shows_a_date_in_another_way(fault):
    assert not found(IN_TEMPLATES[fault], "templates/**/*.html", "templates/**/*.txt")


def test_nothing_else_words_a_date_for_players():
    sources = ("accounts/**/*.py", "games/**/*.py", "static/js/**/*.js")
    # A spreadsheet gets ISO dates, and a new club its founder's time zone.
    others = {"games/clubs/downloads.py", "static/js/zone.js"}
    assert found(IN_SOURCES, *sources) == {"games/table/templatetags/dates.py", *others}


@pytest.mark.parametrize(
    ("language", "words"),
    [("sq", "29 dhj 2026"), ("it", "29 dic 2026"), ("en", "29 Dec 2026"), ("de", "29. Dez. 2026")],
)
def test_without_the_script_a_time_names_its_zone(language, words):
    with translation.override(language):
        shown = dates.day_and_time(datetime(2026, 12, 29, 23, 36, tzinfo=UTC))
    assert strip_tags(shown) == f"{words}, 23:36\N{NO-BREAK SPACE}UTC"


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(-30, "just now"), (-300, "5 minutes ago"), (30, "in 1 minute"), (5400, "in 90 minutes")],
)
def test_a_time_is_told_from_now_in_either_direction(seconds, words):
    assert strip_tags(dates.from_now(timezone.now() + timedelta(seconds=seconds))) == words


@pytest.mark.parametrize("show", dates.register.filters.values())
def test_a_damaged_time_spoils_no_page(show):
    assert show(None) == ""
    for edge in (datetime.min, datetime.max):  # noqa: DTZ901
        assert strip_tags(show(edge.replace(tzinfo=UTC)))
