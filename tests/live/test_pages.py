import re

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
    with pytest.raises(ConnectionClosed):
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


def test_home_pages_see_a_table_open_and_fill_in_their_own_language(visit):
    (host,) = gather(visit, 1)
    code, room = host.code, host.connect()
    stranger, own = visit().listen("home", language="it"), host.listen("home")
    room.send("open", value=True)
    assert "3 posti liberi" in stranger.until(f'data-key="{code}"')
    for _ in range(3):
        visit().post(f"/r/{code}/join/")
    stranger.until(lambda frame: 'id="open-tables"' in frame and code not in frame)
    own.until('id="open-tables"')
    assert f'id="way-back" href="/r/{code}/"' in own.frames[0]
    assert not [frame for frame in own.frames[1:] if code in frame]


def test_a_follower_sees_a_friend_come_online_and_the_friend_gets_their_invitation(visit):
    ana, besa = gather(visit, 1) + gather(visit, 1)
    names = f"Ana.{ana.code}", f"Besa.{besa.code}"
    for one, name in zip((ana, besa), names, strict=True):
        one.post("/accounts/signup/", username=name, password1=PASSWORD)
    home = ana.post(f"/players/{names[1]}/follow/").listen("home")
    assert names[1] not in home.until('id="friends"')
    page = besa.listen()
    ana.post(re.search(r'formaction="([^"]*)" data-action="invite"', home.until(names[1]))[1])
    page.until(f"<bdi>{names[0]}</bdi> invites you")
