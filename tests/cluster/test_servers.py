"""One module, so that the servers start once and do not outlive their tests."""

import re
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from urllib.error import HTTPError
from urllib.parse import urlencode

import pytest

from games.membership.export import DOWNLOADS
from games.rules import STANDARD
from murlan_site.claims.refusals import OTHER_KEY, TAKEN
from tests.accounts.forms import PASSWORD
from tests.invitations.test_delivery import GONE, SHOWN, befriend
from tests.live.tables import start
from tests.server import Server, free_port
from tests.visitor import Visitor

MOVES = """
    SELECT seq, "by" FROM play_move JOIN rooms_room USING (game_id) WHERE code = %s ORDER BY seq
"""


@pytest.fixture
def visit(servers):
    """Makes a visitor to the server of this number: a stranger, or a second tab of `twin`."""
    visitors = []

    def new_visitor(number, twin=None):
        visitors.append(visitor := Visitor(servers[number]))
        for cookie in twin.cookies if twin else ():
            visitor.cookies.set_cookie(cookie)
        return visitor

    yield new_visitor
    for visitor in visitors:
        visitor.close()


def gather(visit, *numbers):
    host = visit(numbers[0]).post("/rooms/", mode="solo")
    return [host, *(visit(number).post(f"/r/{host.code}/join/") for number in numbers[1:])]


def sign_up(visitor, name):
    return visitor.post("/accounts/signup/", username=name, password1=PASSWORD)


def shorten(sql, code, turn_seconds=None):
    """To one hand, with a clock that no host could choose."""
    change = """rules = rules || '{"target": 3}', turn_seconds = %s"""
    sql(f"UPDATE rooms_room SET {change} WHERE code = %s RETURNING id", turn_seconds, code)


def play_out(lines):
    """Returns the number of moves. All see each move, and the same pile, before the next."""
    seq = 0
    while True:
        for line in lines:
            line.reach(seq)
        assert len({(line.seq, *line.pile) for line in lines}) == 1
        if lines[0].status["phase"] == "over":
            return seq
        (mover,) = (line for line in lines if line.my_turn)
        assert 'id="notice"' not in mover.take_turn(STANDARD)
        seq = mover.seq


def refusal_of(server):
    ended = server.run("serve", "--port", free_port())
    (line,) = ended.stderr.splitlines()
    assert ended.returncode == 1
    return line


def test_servers_that_start_together_migrate_once(servers, sql):
    assert sql("SELECT app FROM django_migrations GROUP BY app, name HAVING count(*) > 1") == []
    assert [server.log for server in servers if "Traceback" in server.log] == []


def test_four_players_on_four_servers_play_a_game_and_start_a_rematch(visit, sql):
    host, *friends = gather(visit, 0, 1, 2, 3)
    lines = [friend.connect() for friend in friends]
    shorten(sql, host.code)
    lines.append(start(host))

    moves = play_out(lines)

    assert [seq for seq, _ in sql(MOVES, host.code)] == list(range(1, moves + 1))
    for line in lines:
        line.send("rematch")
    for line in lines:
        line.until('data-seq="0"')
    assert len({card for line in lines for card in line.hand}) == 54


def test_play_on_three_servers_at_once_gives_each_a_bots_seat_at_one_table(visit, sql):
    first, *others = people = [visit(n) for n in range(4)]
    line = first.post("/play/", mode="teams").connect()
    if not line.status:
        line.until('id="status"')
    with ThreadPoolExecutor(3) as threads:
        list(threads.map(lambda one: one.post("/play/", mode="teams"), others))
    assert len({person.code for person in people}) == 1
    assert sql("SELECT count(*) FROM play_seat WHERE joined_at IS NOT NULL") == [(3,)]
    for person in people:
        person.post(f"/r/{person.code}/leave/", for_good="")


def test_a_game_of_members_on_four_servers_is_rated_once(visit, sql):
    first, *others = [sign_up(visit(n), f"Quick.{'abcd'[n]}") for n in range(4)]
    code = first.post("/play/", mode="solo").code
    sql("UPDATE rooms_room SET starts_at = now() + '1 hour' WHERE code = %s RETURNING id", code)
    shorten(sql, code, turn_seconds=60)
    lines = [first.connect()]
    with ThreadPoolExecutor(3) as threads:
        lines += threads.map(lambda one: one.post(f"/r/{code}/join/").connect(), others)

    play_out(lines)

    assert sql("SELECT games FROM ratings_rating") == [(1,)] * 4


def test_a_move_that_is_sent_to_two_servers_is_made_once(visit, sql):
    people = gather(visit, 0, 1, 2, 3)
    code = people[0].code
    start(people[0], clock=0)
    opener = next(person for person in people if person.connect().my_turn)
    tabs = [visit(number, twin=opener).connect(code) for number in (1, 2)]
    for tab in tabs:
        tab.send("play", seq=0, cards=["3S"])
    for tab in tabs:
        # A socket answers in order, so the move has been judged once this is refused.
        tab.send("dance")
        tab.until('data-reason="malformed"')
    assert sum('data-reason="stale"' in frame for tab in tabs for frame in tab.frames) == 1
    assert sql(MOVES, code) == [(1, "player")]


def test_the_clock_times_each_turn_out_once_and_every_server_shows_it(visit, sql):
    host, *friends = gather(visit, 1, 2, 3, 0)
    lines = [friend.connect() for friend in friends]
    shorten(sql, host.code, turn_seconds=1)
    for line in (start(host), *lines):
        line.reach(2)
    assert sql(MOVES, host.code)[:2] == [(1, "clock"), (2, "clock")]


def test_bots_play_between_people_on_two_servers(visit, sql):
    host, friend = gather(visit, 1, 2)
    lines = [friend.connect(), start(host, clock=0, bots="easy")]
    while (seq := max(line.seq for line in lines)) < 8:
        for line in lines:
            line.reach(seq)
        if mover := next((line for line in lines if line.my_turn), None):
            mover.take_turn(STANDARD)
        else:
            lines[0].reach(seq + 1)
    assert {by for _, by in sql(MOVES, host.code)} == {"player", "bot"}


def test_someone_is_offline_only_once_their_tabs_on_all_servers_have_closed(visit, sql):
    host, friend, *_ = gather(visit, 1, 2, 3, 0)
    one_tab, other_tab = friend.connect(), visit(3, twin=friend).connect(host.code)
    watching = start(host, clock=0)
    other_tab.reach(0)
    offline = re.compile(r'<div id="who-1" class="who offline"').search
    online = re.compile(r'<div id="who-1" class="who(?! offline)').search
    seen_at = """
        SELECT seen_at FROM rooms_roomseat JOIN rooms_room ON rooms_room.id = room_id
        WHERE code = %s AND number = 1 AND online
    """
    before = sql(seen_at, host.code)

    one_tab.socket.close()
    watching.wait_for(lambda: sql(seen_at, host.code) not in (before, []))
    watching.send("dance")
    if not online(watching.until('data-reason="malformed"')):
        watching.until(online)  # It is stored, and the news of it is still on its way.

    other_tab.socket.close()
    watching.until(offline)
    visit(0, twin=friend).connect(host.code)
    watching.until(online)


def test_a_rate_limit_counts_requests_to_all_servers(visit):
    ana = sign_up(visit(0), "Limited")
    for number in range(DOWNLOADS.most):
        visit(number, twin=ana).post("/accounts/settings/data/", password=PASSWORD)
    with pytest.raises(HTTPError) as refused:
        visit(3, twin=ana).post("/accounts/settings/data/", password=PASSWORD)
    assert refused.value.code == HTTPStatus.TOO_MANY_REQUESTS


def test_a_mute_and_a_ban_bite_on_a_socket_of_another_server(servers, visit, sql):
    moderator = sign_up(visit(0), "Mira")
    assert servers[0].run("appoint_moderator", "Mira").returncode == 0
    host, friend = gather(visit, 1, 2)
    culprit, victim = start(host, clock=0, bots="easy"), friend.connect()
    ((player_id,),) = sql("SELECT host_id FROM rooms_room WHERE code = %s", host.code)
    culprit.send("say", text="You play like a donkey")
    victim.until("like a donkey")

    moderator.post(f"/moderation/people/{player_id}/mute/", reason="Rude", term="hour")
    culprit.until('data-kind="mute"')
    culprit.send("say", text="Still here")
    culprit.until('id="chat-result" data-reason="muted"')

    moderator.post(f"/moderation/people/{player_id}/ban/", reason="Rude", term="hour")
    culprit.until('data-kind="ban"')
    culprit.wait_for(lambda: not culprit.hand)
    culprit.send("pass", seq=culprit.seq)
    assert culprit.refusal() == "banned"


def test_an_invitation_is_sent_once_and_shown_and_cleared_on_every_server(visit, sql):
    sender, recipient = visit(0), visit(1)
    invite = befriend(sender, recipient, "Ftuar")
    lines = [visit(2, recipient).post("/practice/").connect(), visit(3, recipient).listen()]
    with ThreadPoolExecutor() as pool:
        tabs = [visit(number, sender) for number in range(4)]
        (code,) = set(pool.map(lambda tab: tab.post(invite).code, tabs))
    assert sql("SELECT count(*) FROM invitations_invitation") == [(1,)]
    (accept,) = {re.search(r'"(/\S*/accept/)"', line.until(SHOWN))[1] for line in lines}
    assert recipient.post(accept).code == code
    for line in lines:
        line.until(GONE)


def test_a_home_page_shows_the_friends_and_open_tables_of_other_servers(visit):
    host, follower = sign_up(visit(0), "Mikpritesi"), sign_up(visit(1), "Ndjekesi")
    home = follower.post("/players/Mikpritesi/follow/").listen("home")
    code = host.post("/rooms/").code
    visit(2, host).connect(code).send("open", value=True)
    home.until(f'data-key="{code}"')
    home.until(lambda frame: 'id="friends"' in frame and code in frame)


def test_logging_out_on_one_server_takes_the_cards_from_a_socket_of_another(visit):
    ana = sign_up(visit(1), "Leaving").post("/practice/")
    line = visit(2, twin=ana).connect(ana.code)
    assert line.hand
    ana.post("/accounts/logout/")
    assert (line.refusal(), line.hand) == ("session_ended", [])


@pytest.mark.parametrize(
    ("setting", "refusal"),
    [({"REDIS_URL": ""}, TAKEN), ({"MURLAN_SECRET_KEY": "another" * 8}, OTHER_KEY)],
    ids=["without Redis", "with another key"],
)
def test_a_server_that_could_not_work_with_the_others_is_refused(servers, setting, refusal):
    stranger = Server(servers[0].data_dir, environment=servers[0].extra_environment | setting)
    assert refusal in refusal_of(stranger)


def test_a_second_server_on_sqlite_is_told_to_use_redis(server):
    assert "set the same REDIS_URL" in refusal_of(server)


def test_a_form_that_reaches_every_server_at_once_acts_once(servers, visit, sql):
    first = visit(0).get("/accounts/signup/")
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', first.html)[1]
    form = {"csrfmiddlewaretoken": token, "username": "Njeher", "password1": "tre maç e dy kupa"}
    tabs = [visit(number) for number in range(len(servers))]

    def sign_up(tab):
        for cookie in first.cookies:
            tab.cookies.set_cookie(cookie)
        return tab._open("/accounts/signup/", urlencode(form).encode())

    with ThreadPoolExecutor(len(tabs)) as pool:
        assert all("Your account is ready." in tab.html for tab in pool.map(sign_up, tabs))
    assert len({tab.cookie("sessionid") for tab in tabs}) == 1
    assert sql("SELECT count(*) FROM accounts_user WHERE username = 'Njeher'") == [(1,)]
