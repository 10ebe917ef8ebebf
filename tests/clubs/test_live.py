"""A club on the sockets of a real server."""

import re
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import ConnectionClosed

from tests.accounts.forms import PASSWORD


def founded(visit, name):
    """Its owner, a guest who is in it, and its page's path."""
    owner, guest = visit(), visit()
    owner.post("/accounts/signup/", username=name, password1=PASSWORD).post("/clubs/", name="Kafja")
    guest.post(re.search(r"/clubs/join/\w+/", owner.html)[0], name=f"Of {name}")
    return owner, guest, urlsplit(owner.url).path


def listen(visitor, path):
    return visitor.listen(f"club-{path.split('/')[2]}")


def test_its_page_and_home_update_by_themselves_and_an_outsider_hears_nothing(visit):
    owner, guest, path = founded(visit, "Luljeta")
    outsider = visit().post("/name/", name="Outsider")
    page, home, spy = listen(guest, path), owner.listen("home"), listen(outsider, path)
    assert "Of Luljeta" in home.until('<a id="club-card"')
    owner.post(f"{path}people/", note="Fridays at nine").post(f"{path}sit/").connect()
    page.until("seats to be had")
    assert "Fridays at nine" in "".join(page.frames)
    old = re.search(r"/clubs/join/(\w+)/", "".join(page.frames))[1]
    owner.post(f"{path}people/", old_link=old)
    assert old not in page.until("/clubs/join/")
    spy.until("data-gone")
    assert not re.search("Kafja|Luljeta|Fridays", "".join(spy.frames))


def test_a_removed_persons_open_pages_get_nothing_further(visit):
    owner, guest, path = founded(visit, "Marsela")
    page, table = listen(guest, path), guest.post(f"{path}sit/").connect()
    page.until("Kafja")
    member = re.findall(rf"{path}people/\d+/", owner.get(f"{path}people/").html)[-1]
    owner.post(member, act="remove", new_link="on").post(f"{path}people/", note="Secret")
    link = re.search(r"/clubs/join/\w+/", owner.html)[0]
    page.until("data-gone")
    table.until('data-stage="gone"')
    with pytest.raises(ConnectionClosed):
        table.until("anything more")
    assert not re.search(f"Secret|{link}", "".join(page.frames + table.frames))
