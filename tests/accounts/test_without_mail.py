"""A site with no mail server says so, and a link that opens an account stays out of its log."""

from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from accounts.models import User
from accounts.players import player_of
from games.moderation.models import Act, AuditEntry
from games.moderation.resetting import needs_an_admin
from tests.accounts.forms import PASSWORD, logged_in_as, sign_up

pytestmark = pytest.mark.django_db
ADDRESS = "zana@x.example"


@pytest.fixture(autouse=True)
def zana(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    return User.objects.create_user("Zana", ADDRESS, PASSWORD, pending_email="new@x.example")


@pytest.mark.parametrize(
    "public", [{"MURLAN_PUBLIC_URL": "https://murlan.example"}, {"ALLOWED_HOSTS": ["*"]}]
)
def test_a_site_for_others_prints_no_link_and_promises_none(client, settings, capsys, zana, public):
    for name, value in public.items():
        setattr(settings, name, value)
    pages = [client.post("/accounts/password/reset/", {"email": ADDRESS}, follow=True)]
    assert 'name="email"' not in client.get("/accounts/signup/").text
    sign_up(client, "Ylli", email="ylli@x.example")
    client.force_login(zana)
    change = {"email": "other@x.example", "password": PASSWORD}
    pages += [
        client.post("/accounts/settings/email/", change, follow=True),
        client.post("/accounts/settings/email/resend/", follow=True),
        client.get("/accounts/password/reset/sent/"),
    ]
    for page in pages:
        assert "This site sends no email" in page.text
        assert "We have written" not in page.text
        assert "We sent" not in page.text
    assert capsys.readouterr() == ("", "")
    client.post("/accounts/settings/email/", {"remove": "", "password": PASSWORD})
    assert User.objects.get(username="Zana").email == ""


def test_a_site_for_one_computer_prints_the_link_and_says_that(client, capsys):
    page = client.post("/accounts/password/reset/", {"email": ADDRESS}, follow=True)
    assert "No email was sent. It is printed in the terminal" in page.text
    assert "/accounts/password/reset/" in capsys.readouterr().out


def test_the_host_makes_a_link_that_works_and_is_logged(client, settings):
    settings.MURLAN_PUBLIC_URL = "https://murlan.example"
    call_command("password_link", "zana", stdout=(printed := StringIO()), stderr=StringIO())
    link = printed.getvalue().strip()
    assert link.startswith("https://murlan.example/accounts/")
    client.post(link.removeprefix(settings.MURLAN_PUBLIC_URL), {"new_password": "katër asa"})
    assert logged_in_as(client) == "Zana"
    assert AuditEntry.objects.get(player_name="Zana").act == Act.RESET_LINK
    with pytest.raises(CommandError, match="No account is called Nobody"):
        call_command("password_link", "Nobody")


def test_an_admin_may_help_an_account_whose_email_no_mail_would_reach(zana):
    assert needs_an_admin(player_of(zana))
