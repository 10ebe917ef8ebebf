"""The help page and the page on fair deals."""

import re
from datetime import timedelta

import pytest

from games.rooms import sweep

pytestmark = pytest.mark.django_db

TOPICS = [
    "meeting",
    "rated",
    "leaving",
    "rooms",
    "evening",
    "daily",
    "clubs",
    "tournaments",
    "invitations",
    "chat",
    "moderation",
    "bots",
    "accuracy",
]


def test_each_topic_has_its_anchor_and_its_question(client):
    page = client.get("/help/").text
    assert re.findall(r'<section id="(\w+)"', page) == TOPICS
    assert re.findall(r'href="#(\w+)"', page) == TOPICS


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
