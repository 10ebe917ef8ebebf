import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from games.live.pages import MOST_PAGES_PER_PLAYER
from tests.accounts.forms import PASSWORD
from tests.live.tables import gather, start


def test_another_sites_page_is_refused(visit):
    with pytest.raises(InvalidStatus, match="403"):
        visit().listen("home", origin="http://other.example")


def test_a_page_of_another_build_is_told_so_and_sent_no_markup(visit):
    line = visit().listen("home", build="old")
    with pytest.raises(ConnectionClosed, match="4426"):
        line.until("")


def test_a_visitor_without_a_player_is_kept_on_no_page_but_home(visit):
    line = visit().listen()
    line.until('data-seated="no"')
    with pytest.raises(ConnectionClosed, match="4401"):
        line.until("")


def test_one_person_cannot_open_pages_without_end_and_still_reaches_their_table(visit):
    (host,) = gather(visit, 1)
    code = host.code
    for _ in range(MOST_PAGES_PER_PLAYER):
        host.listen().until("call-news")
    with pytest.raises((InvalidStatus, ConnectionClosed)):
        host.listen().until("call-news")
    host.connect(code)


def test_any_page_and_a_practice_table_call_a_player_to_their_game(visit):
    host, friend = gather(visit, 2)
    code = host.code
    practice = friend.post("/practice/").connect()
    page = friend.listen(language="it")
    assert code not in page.until('data-seated="yes"')
    start(host)
    assert "La tua partita" in page.until(f'<a href="/r/{code}/">')
    practice.until(f'<a href="/r/{code}/">Your game is on')
    friend.post(f"/r/{code}/leave/", for_good="")
    page.until('data-seated="no"')


def test_logging_out_closes_the_socket(visit):
    (ana,) = gather(visit, 1)
    ana.post("/accounts/signup/", username=f"Ana.{ana.code}", password1=PASSWORD)
    line = ana.listen()
    line.until("call-news")
    ana.post("/accounts/logout/")
    with pytest.raises(ConnectionClosed):
        line.until("anything more")
