from datetime import timedelta
from unittest import mock
from unittest.mock import Mock

import pytest
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.db.models.signals import pre_save
from django.test import Client
from django.utils import timezone

from accounts.models import Player, User
from accounts.players import NEW_GUESTS, player_in_session, session_is_live
from tests.accounts.forms import PASSWORD, log_in, logged_in_as, sign_up

pytestmark = pytest.mark.django_db


def faulty_fields(response):
    return list(response.context["form"].errors)


def test_signing_up_takes_a_name_and_a_password_and_logs_in(client):
    assert sign_up(client, " Çelik ").url == "/"
    assert logged_in_as(client) == "Çelik"
    assert Player.objects.get().name == "Çelik"


@pytest.mark.parametrize("name", ["Çelik", "çelik", "Cel1k", "Bot", "a b", "", "x" * 300])
def test_a_taken_or_unfit_name_gets_no_account(client, name):
    sign_up(Client(), "Çelik")
    assert faulty_fields(sign_up(client, name)) == ["username"]
    assert User.objects.count() == 1


@pytest.mark.django_db(transaction=True)
def test_a_name_taken_while_the_password_is_being_hashed_is_reported_as_taken(client):
    def rival_signs_up(**_):
        pre_save.disconnect(rival_signs_up, sender=User)
        User.objects.create_user("zana")

    pre_save.connect(rival_signs_up, sender=User)
    assert faulty_fields(sign_up(client, "Zana")) == ["username"]
    assert logged_in_as(client) is None


@pytest.mark.parametrize("password", ["shkurt", "password123"])
def test_a_short_or_common_password_gets_no_account(client, password):
    assert faulty_fields(sign_up(client, "Zana", password)) == ["password1"]


@pytest.mark.parametrize("typed", ["Çelik", "çELIK ", "celik"])
def test_logging_in_forgives_how_the_name_is_typed(client, typed):
    sign_up(Client(), "Çelik")
    log_in(client, typed)
    assert logged_in_as(client) == "Çelik"


def test_ten_wrong_passwords_lock_a_name_however_it_is_spelt(client):
    sign_up(Client(), "Zana")
    sign_up(Client(), "Ylli")
    for dots in range(10):
        log_in(client, "Zana" + "." * dots, "wrong")
    log_in(client, "Zana")
    assert logged_in_as(client) is None
    log_in(client, "Ylli")
    assert logged_in_as(client) == "Ylli"


def test_a_closed_account_neither_logs_in_nor_opens_sockets(client):
    earlier = Client()
    sign_up(earlier, "Zana")
    User.objects.update(is_active=False)
    assert log_in(client, "Zana").url == "/accounts/inactive/"
    assert player_in_session(earlier.session.session_key) is None


def test_logging_out_takes_a_post_and_ends_the_session(client):
    sign_up(client, "Zana")
    key = client.session.session_key
    client.get("/accounts/logout/")
    assert (player_in_session(key).name, session_is_live(key)) == ("Zana", True)
    client.post("/accounts/logout/")
    assert (player_in_session(key), session_is_live(key)) == (None, False)


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/r/AB3K9X/", "/r/AB3K9X/"), ("//other.example/", "/"), ("https://other.example/", "/")],
)
def test_forms_lead_back_only_within_the_site(client, wanted, reached):
    sign_up(Client(), "Zana")
    assert client.post("/name/", {"name": "Ylli", "next": wanted}).url == reached
    assert log_in(client, "Zana", next=wanted).url == reached


@pytest.mark.parametrize("path", ["/", "/name/", "/accounts/signup/", "/accounts/login/"])
def test_looking_at_a_page_makes_no_guest(client, path):
    assert client.get(path).status_code == 200
    assert not Player.objects.exists()


def test_a_guest_changes_their_name_but_not_to_an_accounts(client):
    sign_up(Client(), "Zana")
    client.post("/name/", {"name": "Ylli"})
    client.post("/name/", {"name": "  Ylli   i Vogël "})
    assert faulty_fields(client.post("/name/", {"name": "zana"})) == ["name"]
    assert Player.objects.get(user=None).name == "Ylli i Vogël"


def test_an_account_cannot_take_a_guests_name(client):
    sign_up(client, "Zana")
    client.post("/name/", {"name": "Ylli"})
    assert Player.objects.get().name == "Zana"


def test_a_double_tap_before_there_is_a_session_makes_one_guest(client):
    client.get("/")
    second_tap, stranger = Client(), Client()
    second_tap.cookies["csrftoken"] = client.cookies["csrftoken"].value
    stranger.get("/")
    for browser in (client, second_tap, stranger):
        browser.post("/play/")
    assert Player.objects.count() == 2
    assert client.session["guest"] == second_tap.session["guest"]


def test_one_address_cannot_make_guests_without_end():
    for _ in range(NEW_GUESTS.most - 1):
        NEW_GUESTS.spend("203.0.113.7")
    answers = [Client(REMOTE_ADDR="203.0.113.7").post("/play/").status_code for _ in range(2)]
    assert (answers, Player.objects.count()) == ([302, 429], 1)


def test_a_guest_who_keeps_coming_keeps_their_session_and_language(client, monkeypatch):
    client.post("/name/", {"name": "Drita"})
    client.cookies["django_language"] = "it"
    start = timezone.now()
    for days in (300, 600, 900):
        monkeypatch.setattr(timezone, "now", lambda days=days: start + timedelta(days))
        home = client.get("/")
        assert "Drita" in home.text
        for name in ("sessionid", "django_language"):
            assert home.cookies[name]["max-age"] == 365 * 24 * 3600
        assert "sessionid" not in client.get("/").cookies


def test_a_session_that_cannot_be_renewed_still_gets_its_page(client, monkeypatch):
    client.post("/name/", {"name": "Drita"})
    Session.objects.update(expire_date=timezone.now() + timedelta(30))
    monkeypatch.setattr(Session, "save", Mock(side_effect=OperationalError("disk is full")))
    assert client.get("/").status_code == 200


def test_each_form_says_that_it_worked(client):
    guard = {"password": PASSWORD}
    for path, fields, said in (
        ("/name/", {"name": "Drita"}, "Saved."),
        ("/accounts/signup/", {"username": "Drita", "password1": PASSWORD}, "account is ready."),
        ("/accounts/logout/", {}, "You are logged out."),
        ("/accounts/login/", {"login": "Drita", **guard}, "You are logged in."),
        ("/accounts/settings/", {"bio": "Hi"}, "Saved."),
        ("/accounts/settings/email/resend/", {}, "No email is waiting"),
        ("/accounts/settings/email/", {"email": "d@x.example", **guard}, "We sent you a link."),
        ("/accounts/settings/email/resend/", {}, "We sent you a link."),
        ("/accounts/settings/email/", {"remove": "", **guard}, "Your email is removed."),
        ("/accounts/settings/password/", {"new_password": PASSWORD, **guard}, "is changed."),
        ("/accounts/settings/delete/", guard, "Your account is deleted."),
    ):
        (message,) = client.post(path, fields, follow=True).context["messages"]
        assert said in str(message), path


@pytest.mark.parametrize("page", ["login", "signup", "logout"])
def test_a_flood_of_accents_as_the_next_address_is_never_parsed(client, page):
    flood = "//b" + "\u0301\u0316" * 20_000 + "/"
    with mock.patch("urllib.parse._checknetloc") as normalise:
        client.post(f"/accounts/{page}/", {"next": flood})
    assert not any("\u0301" in call.args[0] for call in normalise.call_args_list)
