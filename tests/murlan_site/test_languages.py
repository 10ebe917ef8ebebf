import re
from html import unescape

import pytest
from django.template.loader import render_to_string
from django.test import Client
from django.utils import translation

from games.rooms.models import Room

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _back_to_english():
    # A request leaves its language active in the thread that served it.
    yield
    translation.deactivate()


def language_of(response):
    return re.search(r'<html lang="(\w+)"', response.text)[1]


def switch(client, response, language):
    """Press a button of the page's own switch."""
    form = re.search(r'<form id="language".*?</form>', response.text, re.DOTALL)[0]
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    fields = {name: unescape(value) for name, value in hidden} | {"language": language}
    return client.post("/language/", fields, follow=True)


@pytest.mark.parametrize(
    ("asked", "language", "button"),
    [
        ("sq-AL,en;q=0.5", "sq", "Luaj"),
        ("fr,it;q=0.8", "it", "Gioca"),
        ("fr", "en", "Play"),
        ("de-CH,it;q=0.8", "de", "Spielen"),
        ("de-AT", "de", "Spielen"),
        ("de-DE,de;q=0.9,en;q=0.8", "de", "Spielen"),
    ],
)
def test_a_newcomer_reads_the_language_of_their_browser(client, asked, language, button):
    home = client.get("/", headers={"Accept-Language": asked})
    assert language_of(home) == language
    assert f'data-action="quick-play">{button}<' in home.text


@pytest.mark.parametrize("path", ["/rules/", "/name/?next=/rules/", "/r/AAAAAA/", "/no/such/page"])
def test_the_switch_stays_on_the_page_and_outranks_the_browser(path):
    client = Client(enforce_csrf_checks=True, headers={"Accept-Language": "it"})
    answer = switch(client, client.get(path), "sq")
    assert answer.redirect_chain == [(path, 302)]
    assert language_of(answer) == language_of(client.get("/")) == "sq"


def test_the_switch_keeps_a_refused_login_and_where_it_was_going(client):
    refused = client.post("/accounts/login/", {"login": "x", "password": "hush", "next": "/rules/"})
    assert "hush" not in refused.text
    answer = switch(client, refused, "it")
    assert answer.redirect_chain == [("/accounts/login/?next=%2Frules%2F", 302)]


def test_the_switch_asks_again_about_giving_up_a_seat(client):
    client.post("/rooms/")
    answer = switch(client, client.post("/play/", {"mode": "solo"}), "it")
    assert "Hai già un posto" in answer.text
    assert 'name="mode" value="solo"' in answer.text
    assert Room.objects.count() == 1


def test_the_switch_keeps_a_refused_code(client):
    answer = switch(client, client.post("/join/", {"code": "AAAAAA"}), "it")
    assert "Nessuna stanza ha questo codice" in answer.text


def test_the_switch_on_an_error_page_does_not_repeat_what_failed():
    client = Client(enforce_csrf_checks=True)
    expired = client.post("/practice/", headers={"Referer": "http://testserver/rules/"})
    assert expired.status_code == 403
    answer = switch(client, expired, "sq")
    assert (answer.request["PATH_INFO"], language_of(answer)) == ("/rules/", "sq")
    assert not Room.objects.exists()


@pytest.mark.parametrize("back", ["https://elsewhere.example/", "//elsewhere.example/", ""])
def test_the_switch_never_leaves_the_site(client, back):
    answer = client.post("/language/", {"language": "sq", "next": back, "again": "1"})
    assert (answer.status_code, answer.url) == (302, "/")


def test_an_unknown_language_changes_nothing(client):
    assert not client.post("/language/", {"language": "xx"}).cookies


@pytest.mark.parametrize("language", ["sq", "it", "de"])
@pytest.mark.parametrize(
    ("path", "fields"),
    [
        ("/accounts/signup/", {}),
        ("/accounts/signup/", {"username": "Drita", "password1": "k3#"}),
        ("/accounts/signup/", {"username": "Drita", "password1": "password"}),
        ("/accounts/signup/", {"username": "D" * 200, "password1": "nul\0in the middle"}),
        ("/accounts/login/", {"login": "Drita", "password": "wrong"}),
        ("/accounts/login/", {"login": "D" * 200}),
    ],
)
def test_form_errors_come_from_our_own_catalogue(client, settings, language, path, fields):
    page = client.post(path, fields, headers={"Accept-Language": language}).text
    errors = re.findall(r'class="(?:notice )?error"[^>]*>([^<]+)', page)
    assert errors
    ours = (settings.LOCALE_PATHS[0] / language / "LC_MESSAGES" / "django.po").read_text("utf-8")
    translations = "".join(re.findall(r"^msgstr.*", ours, re.MULTILINE))
    for phrase in re.split(r"[\d.]+", unescape(" ".join(errors))):
        assert phrase.strip() in translations


def test_a_server_error_is_translated_without_a_request():
    with translation.override("sq"):
        assert "Na u derdh kafeja" in render_to_string("500.html")
