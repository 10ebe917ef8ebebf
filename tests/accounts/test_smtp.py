import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from murlan_site.environment import PACKAGE_DIR
from murlan_site.mail import read_mail
from tests.accounts.forms import logged_in_as, sign_up
from tests.accounts.smtp import mail_server, write_certificate

PUBLIC = {"MURLAN_PUBLIC_URL": "https://murlan.example/"}


@pytest.fixture
def certificate(tmp_path):
    write_certificate(tmp_path / "mail.pem")
    return tmp_path / "mail.pem"


@pytest.fixture
def use_smtp(settings, monkeypatch):
    def use(url):
        for name, value in (PUBLIC | {"MURLAN_SMTP_URL": url}).items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(PACKAGE_DIR / "settings.py").items():
            if name.startswith(("EMAIL_", "DEFAULT_FROM", "MURLAN_PUBLIC")):
                setattr(settings, name, value)

    return use


@pytest.mark.django_db
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_mail_goes_over_tls_with_links_to_the_public_address(
    client, use_smtp, certificate, monkeypatch, scheme
):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with mail_server(certificate, implicit_tls=scheme == "smtps") as server:
        use_smtp(f"{scheme}://post:a%2Fb@127.0.0.1:{server.server_address[1]}?from=a+b@x.example")
        sign_up(client, "Çelik", email="celik@x.example")
    (mail,) = server.mails
    assert (server.login, mail["From"]) == (["post", "a/b"], "Murlan <a+b@x.example>")
    assert "Çelik" in mail.get_content()
    assert "\nhttps://murlan.example/accounts/confirm-email/" in mail.get_content()


@pytest.mark.django_db
def test_a_failed_mail_is_logged_and_told_and_loses_no_account(
    client, use_smtp, certificate, caplog
):
    with mail_server(certificate, implicit_tls=False) as untrusted:
        use_smtp(f"smtp://127.0.0.1:{untrusted.server_address[1]}")
        sign_up(client, "Zana", email="zana@x.example")
        assert "could not send" in client.get("/").text
        reset = client.post("/accounts/password/reset/", {"email": "nobody@x.example"})
    assert "could not send" in reset.text
    assert (logged_in_as(client), untrusted.mails) == ("Zana", [])
    assert "CERTIFICATE_VERIFY_FAILED" in caplog.text


@pytest.mark.parametrize(
    "url",
    ["mail.example", "http://u:secret@h", "smtp://u:secret/x@h", "smtp://h:x", "smtp://h?from=x"],
)
def test_a_bad_smtp_url_gets_one_line_without_the_password(url):
    with pytest.raises(ImproperlyConfigured, match=r"^MURLAN_SMTP_URL(?!.*secret).*$"):
        read_mail(PUBLIC | {"MURLAN_SMTP_URL": url})


@pytest.mark.parametrize("public", ["", "murlan.example", "https://murlan.example/cards"])
def test_smtp_needs_a_public_address(public):
    with pytest.raises(ImproperlyConfigured, match="MURLAN_PUBLIC_URL"):
        read_mail({"MURLAN_SMTP_URL": "smtp://mail.example", "MURLAN_PUBLIC_URL": public})
