"""The help page and the page on fair deals."""

import re
from datetime import timedelta
from html import unescape
from pathlib import Path

import pytest

from games.rooms import sweep

pytestmark = pytest.mark.django_db

TEMPLATES = Path(__file__).parents[2] / "templates"


def test_every_link_to_a_question_finds_it(client):
    questions = re.findall(r'<details id="(\w+)">', client.get("/help/").text)
    markup = "".join(path.read_text("utf-8") for path in TEMPLATES.rglob("*.html"))
    linked = set(re.findall(r"url 'help' %}#(\w+)", markup))
    assert len(questions) == len(set(questions))
    assert {"rated", "leaving"} <= linked <= set(questions)


def test_no_figure_is_left_blank(client, settings):
    engine = settings.TEMPLATES[0]
    settings.TEMPLATES = [engine | {"OPTIONS": engine["OPTIONS"] | {"string_if_invalid": "<?>"}}]
    answers = client.get("/help/").text.partition("<article")[2].partition("</article>")[0]
    assert "The bench holds 12 people." in answers
    assert "?>" not in unescape(answers)


def test_the_figures_are_those_that_the_site_acts_on(client, monkeypatch):
    monkeypatch.setattr(sweep, "STAND_IN_AFTER", timedelta(minutes=17))
    page = client.get("/help/").text
    assert "offline for 17 minutes" in page
    assert "within 7 days, and it is paused for you for 5 minutes" in page
    assert "starts at 1500," in page


def test_waits_are_in_the_readers_language(client):
    assert "7 giorni" in client.get("/help/", headers={"Accept-Language": "it"}).text


def test_the_idea_of_a_fair_deal_takes_five_sentences(client):
    page = client.get("/fair/").text
    sentences = re.findall("<li>(.*)</li>", page.partition("<ol>")[2].partition("</ol>")[0])
    assert [sentence.count(".") for sentence in sentences] == [1] * 5
    assert "What it does not prove" in page
