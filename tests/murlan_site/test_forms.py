"""A form acts once, for its own browser alone, and a log-in breaks no other tab."""

import pickle
import re
import threading
from copy import deepcopy
from pathlib import Path
from unittest import mock

import pytest
from django.core.cache import caches
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from accounts import passwords
from accounts.models import User
from games.play.models import Game
from murlan_site import forms
from tests.accounts.forms import PASSWORD, logged_in_as
from tests.moderation.desk import Desk, address, logged
from tests.play.games import together
from tests.ratings.tables import member

pytestmark = pytest.mark.django_db
SIGN_UP = {"username": "Drita", "password1": PASSWORD}


@pytest.fixture
def browser():
    return Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})


def filled(browser, path, **fields):
    page = browser.get(path).text
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def send(browser, path, **fields):
    return browser.post(path, filled(browser, path, **fields))


def twin(browser):
    """The same browser, which the next answer will not reach."""
    other = Client(enforce_csrf_checks=True, headers={"Origin": "http://testserver"})
    other.cookies = deepcopy(browser.cookies)
    return other


@pytest.mark.parametrize("cookies_arrived", [False, True])
def test_a_second_sign_up_gets_the_first_ones_log_in(browser, cookies_arrived):
    form = filled(browser, "/accounts/signup/", **SIGN_UP)
    (browser if cookies_arrived else twin(browser)).post("/accounts/signup/", form)
    again = browser.post("/accounts/signup/", form, follow=True)
    assert again.redirect_chain == [("/", 302)]
    assert logged_in_as(browser) == "Drita"


@pytest.mark.django_db(transaction=True)
def test_a_second_send_waits_for_the_first(browser):
    user = User.objects.create_user("Drita")
    path = passwords.reset_path(user)
    form = filled(browser, path, new_password=PASSWORD)
    tabs, waiting = [twin(browser), twin(browser)], threading.Event()
    change, sleep = passwords.change_password, forms.time.sleep

    def slowly(*arguments):
        assert waiting.wait(20)
        change(*arguments)

    def wait(seconds):
        waiting.set()
        sleep(seconds)

    with (
        mock.patch.object(passwords, "change_password", side_effect=slowly) as changing,
        mock.patch.object(forms, "time", mock.Mock(sleep=wait)),
    ):
        answers = together(*(lambda tab=tab: tab.post(path, form) for tab in tabs))
    assert changing.call_count == 1
    assert [answer.status_code for answer in answers] == [302, 302]
    for tab in tabs:
        assert "Your password is changed." in tab.get("/").text
        assert logged_in_as(tab) == "Drita"


def test_a_ban_that_is_sent_twice_is_given_once():
    browser, player = Desk().client, member("Luan")
    path = address("ban", player.pk)
    form = filled(browser, path, reason="Rude", term="day")
    for _ in range(2):
        assert "Done, and logged." in browser.post(path, form, follow=True).text
    assert (player.sanctions.count(), logged()) == (1, ["ban"])


def test_a_file_is_imported_once_and_is_known_by_its_contents(browser):
    form = filled(browser, "/games/import/")
    record = (Path(__file__).parents[1] / "rules/data/golden-rules-1.json").read_bytes()
    for text, games in ((record, 1), (record, 1), (b"broken", 1)):
        upload = SimpleUploadedFile("game.json", text)
        answer = browser.post("/games/import/", form | {"file": upload})
        assert (answer.status_code == 302, Game.objects.count()) == (text == record, games)


def test_a_new_attempt_a_new_page_or_a_correction_acts_again(browser, mailoutbox):
    path = "/accounts/password/reset/"
    form = filled(browser, path, email="a@x.example", attempt="1")
    for fields, mails in (
        (form, 1),
        (form, 1),
        (form | {"attempt": "2"}, 2),
        (form | {"email": "b@x.example"}, 3),
        (form | filled(browser, path), 4),
    ):
        assert browser.post(path, fields).status_code == 302
        assert len(mailoutbox) == mails


def test_the_waiting_pages_try_is_the_same_send(browser):
    form = filled(browser, "/", attempt="1")
    first = twin(browser).post("/practice/", form)
    assert browser.post("/practice/?waited=1", dict(reversed(form.items()))).url == first.url
    assert Game.objects.count() == 1


def test_nobody_else_gets_the_outcome(browser):
    send(browser, "/accounts/signup/", **SIGN_UP)
    form = filled(browser, "/accounts/settings/", bio="Hi")
    thief = twin(browser)
    del thief.cookies["sessionid"]
    assert browser.post("/accounts/settings/", form).url == "/accounts/settings/"
    assert thief.post("/accounts/settings/", form).url.startswith("/accounts/login/")
    assert Client(enforce_csrf_checks=True).post("/accounts/settings/", form).status_code == 403


def test_the_cache_holds_no_password_and_no_session(browser):
    caches["outcomes"].clear()
    send(browser, "/accounts/signup/", **SIGN_UP)
    ((key, kept),) = caches["outcomes"]._cache.items()
    assert pickle.loads(kept).startswith(b"gAAAA")  # A Fernet token.
    for secret in (PASSWORD, browser.cookies["sessionid"].value):
        assert secret.encode() not in key.encode() + kept


def test_a_send_that_failed_may_be_tried_again(browser):
    form = filled(browser, "/name/", name="Drita")
    browser.raise_request_exception = False
    with mock.patch("games.lobby.names.players.require_player", side_effect=OSError):
        assert browser.post("/name/", form).status_code == 500
    assert browser.post("/name/", form).status_code == 302


def test_a_tab_from_before_several_log_ins_still_works_but_only_from_this_site(browser):
    form = filled(browser, "/")
    send(browser, "/accounts/signup/", **SIGN_UP)
    send(browser, "/accounts/logout/")
    send(browser, "/accounts/login/", login="Drita", password=PASSWORD)
    without_origin = Client(enforce_csrf_checks=True)
    without_origin.cookies = browser.cookies
    strangers = filled(Client(), "/")
    for refused in (
        without_origin.post("/practice/", form),
        browser.post("/practice/", form, headers={"Origin": "https://elsewhere.example"}),
        browser.post("/practice/", strangers),
        browser.post("/practice/", {"csrfmiddlewaretoken": "é" * 64}),
        browser.post("/practice/"),
    ):
        assert refused.status_code == 403
    assert browser.post("/practice/", form).url.startswith("/r/")
    preference = {"name": "sound", "value": "off"}
    headers = {"X-CSRFToken": form["csrfmiddlewaretoken"]}
    saved = browser.post("/accounts/settings/preference/", preference, headers=headers)
    assert saved.status_code == 204
