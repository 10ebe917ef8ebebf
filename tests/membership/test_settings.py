import pytest
from django.test import Client

from accounts.models import User
from accounts.passwords import WRONG_PASSWORDS
from games.rooms.snapshots import load_room
from tests.accounts.forms import PASSWORD, log_in, logged_in_as
from tests.rooms.rooms import press

SETTINGS = "/accounts/settings/"
pytestmark = pytest.mark.usefixtures("zana")


@pytest.mark.parametrize("page", ["", "password/", "email/", "email/resend/", "data/", "delete/"])
def test_settings_need_an_account(page):
    assert Client().post(SETTINGS + page).url.startswith("/accounts/login/?next=")


def test_a_bio_is_one_line_of_plain_text(client):
    client.post(SETTINGS, {"bio": " <b>Tung</b>\r\n👩\u200d🍳 ", "country": "XK"})
    assert User.objects.values_list("bio", "country").get() == ("<b>Tung</b> 👩\u200d🍳", "XK")
    assert "<b>Tung" not in client.get(SETTINGS).text


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("bio", bio) for bio in ("x" * 201, "a\u202eb", "a\u2066b", "a\x07b", "a\0b")),
        *((field, "zz") for field in ("country", "avatar", "language")),
    ],
)
def test_an_unfit_value_is_refused(client, field, value):
    assert list(client.post(SETTINGS, {field: value}).context["form"].errors) == [field]


def test_a_new_avatar_shows_in_the_running_game(client):
    code = press(client, "/practice/")
    assert not load_room(code).game.seats[0].avatar
    client.post(SETTINGS, {"avatar": "fox"})
    assert load_room(code).game.seats[0].avatar == "fox"


@pytest.mark.parametrize("path", [SETTINGS, "/language/"])
def test_a_chosen_language_applies_at_log_in_on_another_device(client, path):
    client.post(path, {"language": "it"})
    log_in(phone := Client(), "Zana")
    assert [device.get("/")["Content-Language"] for device in (client, phone)] == ["it", "it"]


def test_only_known_preferences_are_kept(client):
    asked = [("deck", "four"), ("sound", "off"), ("deck", "five"), ("other", "on")]
    answers = [client.post(SETTINGS + "preference/", {"name": n, "value": v}) for n, v in asked]
    assert [answer.status_code for answer in answers] == [204, 204, 400, 400]
    assert User.objects.get().preferences == {"deck": "four", "sound": "off"}


def test_a_new_password_logs_out_every_device_but_this_one(client):
    log_in(phone := Client(), "Zana")
    client.post(SETTINGS + "password/", {"password": PASSWORD, "new_password": "katër asa"})
    assert (logged_in_as(client), logged_in_as(phone)) == ("Zana", None)


def test_a_borrowed_phone_cannot_guess_the_password(client):
    for guess in ("wrong",) * WRONG_PASSWORDS.most + (PASSWORD,):
        answer = client.post(SETTINGS + "delete/", {"password": guess})
    assert "Too many wrong passwords" in answer.text
    assert User.objects.exists()
