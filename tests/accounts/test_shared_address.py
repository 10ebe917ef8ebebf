import pytest
from django.test import Client

from tests.accounts.forms import log_in, logged_in_as, sign_up
from tests.rooms.rooms import press


@pytest.mark.django_db
def test_eight_people_share_one_address_and_reload_often(mailoutbox):
    cafe = {f"Mik{letter}": Client(REMOTE_ADDR="203.0.113.7") for letter in "abcdefgh"}
    for name, phone in cafe.items():
        code = press(phone, "/practice/")
        sign_up(phone, name, "short")
        sign_up(phone, name, email=f"{name}@x.example")
        phone.post("/accounts/logout/")
        for _ in range(3):
            log_in(phone, name, "mistyped")
        log_in(phone, name)
        pages = (f"/r/{code}/", "/accounts/settings/") * 10
        assert {phone.get(page).status_code for page in pages} == {200}
    assert [logged_in_as(phone) for phone in cafe.values()] == list(cafe)
    assert len(mailoutbox) == 8
