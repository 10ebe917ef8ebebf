"""The notice on the sockets of a real server."""

import re

from tests.accounts.forms import PASSWORD
from tests.server import Server

SHOWN, GONE = '<div id="invitation">', '<div id="invitation" hidden>'


def befriend(sender, recipient, name):
    """Returns the path that invites the recipient."""
    recipient.post("/accounts/signup/", username=name, password1=PASSWORD)
    sender.post("/accounts/signup/", username=f"Of.{name}", password1=PASSWORD)
    sender.post(f"/players/{name}/follow/", follow="yes")
    return re.search(r'formaction="(/invite/.*?)"', sender.get(f"/players/{name}/").html)[1]


def test_a_page_and_a_table_get_it_and_lose_it_with_the_seat(visit):
    sender, recipient = visit(), visit()
    invite = befriend(sender, recipient, "Arbri")
    table, page = recipient.post("/practice/").connect(), recipient.listen()
    code = sender.post(invite).code
    for line in (table, page):
        assert code not in line.until(SHOWN)
    sender.post(f"/r/{code}/leave/")
    for line in (table, page):
        line.until(GONE)


def test_it_outlives_a_restart(visit, data_dir):
    site = Server(data_dir)
    with site:
        sender, recipient = visit(site), visit(site)
        code = sender.post(befriend(sender, recipient, "Blerta")).code
    with site:
        accept = re.search(r'formaction="(.*?/accept/)"', recipient.listen().until(SHOWN))[1]
        assert recipient.post(accept).code == code
