"""A family or a café is one address. Its limits are for guessers, and hit nobody else."""

from types import SimpleNamespace

import pytest
from django.test import Client

from accounts.limits import LimitReachedError
from games.live.sockets import admission
from games.rooms.snapshots import WRONG_CODES, find_room
from tests.accounts.forms import log_in, logged_in_as, sign_up
from tests.rooms.rooms import press, waiting_room

pytestmark = pytest.mark.django_db
CAFE = "203.0.113.7"


def use_up_wrong_codes():
    for _ in range(WRONG_CODES.most - 1):
        WRONG_CODES.spend(CAFE)
    assert Client(REMOTE_ADDR=CAFE).get("/r/000000/").status_code == 404


def open_socket(phone, code):
    """The room that it is let into, or None."""
    session = phone.cookies.get("sessionid")
    handshake = SimpleNamespace(code=code, address=CAFE, session_key=session and session.value)
    return admission._look_up(handshake, None)[0]


@pytest.mark.slow
def test_forty_phones_with_their_typing_errors_meet_no_limit(mailoutbox):
    code, _ = waiting_room(1)
    cafe = {f"Mik{number}": Client(REMOTE_ADDR=CAFE) for number in range(20, 60)}
    for name, phone in cafe.items():
        assert all(open_socket(phone, code) for _ in range(8))
        for typo in "ABCDEF":
            assert phone.post("/join/", {"code": name + typo}).status_code == 422
        own = press(phone, "/rooms/")
        sign_up(phone, name, "short")
        sign_up(phone, name, email=f"{name}@x.exampel")
        phone.post("/accounts/settings/email/resend/")
        phone.post("/accounts/logout/")
        for _ in range(3):
            log_in(phone, name, "mistyped")
        log_in(phone, name)
        assert phone.get(f"/r/{own}/").status_code == 200
    assert [logged_in_as(phone) for phone in cafe.values()] == list(cafe)
    assert len(mailoutbox) == 80
    assert Client(REMOTE_ADDR=CAFE).get(f"/r/{code}/").status_code == 200


def test_guessing_codes_is_cut_off_for_that_address_alone():
    code, _ = waiting_room(1)
    use_up_wrong_codes()
    guesser = Client(REMOTE_ADDR=CAFE)
    refusals = [guesser.get(f"/r/{guess}/") for guess in (code, "AAAAAA")]
    assert [refusal.status_code for refusal in refusals] == [429, 429]
    assert "Try again in 1 hour." in refusals[0].text
    assert open_socket(guesser, code) is None
    assert Client(REMOTE_ADDR="203.0.113.8").get(f"/r/{code}/").status_code == 200


def test_a_repeated_code_counts_once():
    code, _ = waiting_room(1)
    for _ in range(WRONG_CODES.most + 1):
        assert find_room("AAAAAA", CAFE, None) is None
    assert find_room(code, CAFE, None)


def test_a_tab_still_learns_that_its_room_is_gone_when_its_address_is_cut_off():
    use_up_wrong_codes()
    with pytest.raises(admission.NoSuchRoomError):
        open_socket(Client(), "000000")


@pytest.mark.parametrize("button", ["/play/", "/rooms/"])
def test_a_seated_player_always_gets_in(button):
    use_up_wrong_codes()
    phone = Client(REMOTE_ADDR=CAFE)
    code = press(phone, button)
    with pytest.raises(LimitReachedError):  # noqa: PT012 (their other tabs use it up)
        while True:
            admission.OPENINGS.spend(str(phone.session["guest"]))
    assert phone.get(f"/r/{code}/").status_code == 200
    assert press(phone, "/join/", code=code) == code
    assert open_socket(phone, code).code == code
