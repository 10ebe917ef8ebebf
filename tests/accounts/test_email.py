import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core import mail
from django.test import Client

from accounts.mail import MAILS_FOR_ONE_PURPOSE
from accounts.models import User
from accounts.players import session_is_live
from tests.accounts.forms import PASSWORD, log_in, logged_in_as, sign_up

pytestmark = pytest.mark.django_db
ADDRESS = "zana@x.example"
NEW = "katër asa në dorë"


def last_link():
    found = re.search(r"http://testserver(\S+)", mail.outbox[-1].body)
    return found and found[1]


def confirmed(name="Zana"):
    client = Client()
    sign_up(client, name, email=" Zana@X.example ")
    Client().post(last_link())
    return client


def who_logs_in(login, password=PASSWORD):
    client = Client()
    log_in(client, login, password)
    return logged_in_as(client)


def ask_for_reset(address=ADDRESS):
    return Client().post("/accounts/password/reset/", {"email": address})


def test_an_address_logs_in_and_resets_only_once_it_is_confirmed(client):
    sign_up(client, "Zana", email=ADDRESS)
    link = last_link()
    client.get(link)
    ask_for_reset()
    assert (who_logs_in(ADDRESS), last_link()) == (None, None)
    client.post(link)
    assert who_logs_in("  ZANA@x.Example ") == "Zana"
    assert client.post(link).status_code == 404


def test_an_unconfirmed_claim_does_not_block_the_owner_nor_take_the_address_later():
    sign_up(Client(), "Ylli", email=ADDRESS)
    claim = last_link()
    confirmed("Zana")
    assert "belongs to another account" in Client().post(claim).text
    assert who_logs_in(ADDRESS) == "Zana"


def test_signing_up_and_resetting_answer_alike_for_a_known_and_an_unknown_address():
    confirmed()
    answers = []
    for name, address in (("Ylli", ADDRESS), ("Besa", "other@x.example")):
        client, mail.outbox = Client(), []
        sign_up(client, name, email=address)
        told = [str(message) for message in client.get("/").context["messages"]]
        answers.append((told, ask_for_reset(address).url, len(mail.outbox)))
    assert answers[0] == answers[1]


def test_locking_a_name_does_not_show_whose_an_address_is():
    confirmed()
    for _ in range(10):
        who_logs_in("Zana", "wrong")
    assert (who_logs_in("Zana"), who_logs_in(ADDRESS)) == (None, "Zana")


def test_a_lock_holds_whatever_host_is_named():
    sign_up(Client(), "Zana")
    for number in range(10):
        log_in(Client(headers={"host": f"a{number}.localhost"}), "Zana", "wrong")
    assert who_logs_in("Zana") is None


@pytest.mark.parametrize("same_browser", [False, True])
def test_a_reset_link_works_once_logs_in_and_ends_the_old_sessions(same_browser):
    old = confirmed()
    key, client = old.session.session_key, old if same_browser else Client()
    ask_for_reset("ZANA@x.example ")
    assert client.post(last_link(), {"new_password": "short"}).context["form"].errors
    client.post(last_link(), {"new_password": NEW})
    assert (logged_in_as(client), session_is_live(key)) == ("Zana", False)
    assert client.get(last_link()).status_code == 404
    assert (who_logs_in("Zana"), who_logs_in("Zana", NEW)) == (None, "Zana")


def test_a_link_dies_after_a_day(client, monkeypatch):
    sign_up(client, "Zana", email=ADDRESS)
    tomorrow = PasswordResetTokenGenerator()._now() + timedelta(hours=25)
    monkeypatch.setattr(PasswordResetTokenGenerator, "_now", lambda _: tomorrow)
    assert client.post(last_link()).status_code == 404


def test_a_new_address_takes_the_password_and_its_own_link():
    client = confirmed()

    def ask(address, password=PASSWORD):
        client.post("/accounts/settings/email/", {"email": address, "password": password})
        return last_link()

    ask("thief@x.example", "wrong")
    assert len(mail.outbox) == 1
    typo, meant = ask("typo@x.example"), ask("new@x.example")
    assert (client.post(typo).status_code, who_logs_in(ADDRESS)) == (404, "Zana")
    client.post(meant)
    assert (who_logs_in(ADDRESS), who_logs_in("new@x.example")) == (None, "Zana")


def test_removing_the_address_kills_its_reset_links():
    client = confirmed()
    ask_for_reset()
    client.post("/accounts/settings/email/", {"remove": "", "password": PASSWORD})
    assert (User.objects.get().email, client.get(last_link()).status_code) == ("", 404)


def test_nobody_can_flood_a_mailbox():
    answers = [ask_for_reset() for _ in range(MAILS_FOR_ONE_PURPOSE.most + 1)]
    assert len(mail.outbox) == MAILS_FOR_ONE_PURPOSE.most
    assert "Too many emails" in answers[-1].text


def test_mails_that_fail_do_not_use_up_the_quota(client, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr("accounts.mail.send_mail", Mock(side_effect=OSError))
        for _ in range(MAILS_FOR_ONE_PURPOSE.most + 1):
            assert "We could not send" in ask_for_reset().text
    for _ in range(MAILS_FOR_ONE_PURPOSE.most):
        assert ask_for_reset().status_code == 302
    assert "Too many emails for now. Try again in 1 hour." in ask_for_reset().text


def test_a_reset_lifts_the_lock_on_the_name_and_on_the_address():
    confirmed()
    for login in ("zana", ADDRESS) * 10:
        who_logs_in(login, "wrong")
    assert "Try again in 5 minutes." in log_in(Client(), "Zana").text
    ask_for_reset()
    Client().post(last_link(), {"new_password": NEW})
    assert (who_logs_in("Zana", NEW), who_logs_in(ADDRESS, NEW)) == ("Zana", "Zana")


@pytest.mark.parametrize("password", ["Shqiponja_e_Zeze", "shqiponja e zezë", ADDRESS])
def test_no_form_takes_ones_name_or_address_as_a_password(password):
    name = "Shqiponja_e_Zeze"
    answers = [sign_up(Client(), name, password, email=ADDRESS)]
    client = confirmed(name)
    change = {"password": PASSWORD, "new_password": password}
    answers.append(client.post("/accounts/settings/password/", change))
    ask_for_reset()
    answers.append(Client().post(last_link(), change))
    for answer in answers:
        assert answer.text.count("Your password cannot be your name or your email.") == 1


@pytest.mark.parametrize("used", [True, False])
def test_an_old_link_stays_dead_when_its_address_is_added_again(client, used):
    sign_up(client, "Zana", email=ADDRESS)
    old = last_link()
    if used:
        client.post(old)
    client.post("/accounts/settings/email/", {"remove": "", "password": PASSWORD})
    client.post("/accounts/settings/email/", {"email": ADDRESS, "password": PASSWORD})
    assert client.post(old).status_code == 404
    assert client.post(last_link()).status_code == 302


def test_removing_an_address_needs_the_password_but_ignores_the_other_field():
    client, form = confirmed(), {"remove": "", "email": "half@"}
    refused = client.post("/accounts/settings/email/", form | {"password": "wrong"})
    assert list(refused.context["form"].errors) == ["password"]
    client.post("/accounts/settings/email/", form | {"password": PASSWORD})
    assert User.objects.get().email == ""
