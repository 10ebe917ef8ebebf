import html
import re

import pytest
from django.test import Client

from games.play import policies
from games.play.models import Mover, Occupant
from games.rules import DECK, Action, Kind, Phase, positions
from tests.replays.logs import played, store
from tests.replays.test_replays import address, status
from tests.rooms.rooms import guest_at
from tests.table.cards import cards_in

pytestmark = pytest.mark.django_db


def jump(page, name):
    found = re.search(rf'data-jump="{name}"[^>]* href="([^"]*)"', page.text)
    return found and html.unescape(found[1])


def listed(page):
    rows = re.findall(r'<li data-move="(\d+)">(.*?)</li>', page.text)
    return {int(number): row for number, row in rows}


def query(state):
    return f"?hand={state.hand_number}&move={len(state.hand.moves)}"


@pytest.mark.parametrize("seat", range(4))
def test_a_seats_page_holds_exactly_the_cards_that_it_had_seen(client, seat):
    record = played(open_exchange=False)
    game = store(record)
    states = [state for state in positions(record) if state.hand_number == 2]
    assert states[0].phase is Phase.EXCHANGE
    for state in (*states[:4], states[20]):
        exchange = state.hand.exchange
        seen = set(state.hand.held[seat])
        for move in state.hand.moves:
            if move.action is Action.PLAY or seat in (exchange.first, exchange.last):
                seen.update(move.cards)
        page = client.get(f"{address(game)}{query(state)}&seat={seat}")
        assert cards_in(page.text) == seen
        assert '<button class="card"' not in page.text


def test_the_cards_set_aside_show_only_where_every_card_does(client):
    record = played(seats=2)
    game = store(record)
    for number, hand in enumerate(record.hands, 1):
        page = client.get(f"{address(game)}?hand={number}&move=9")
        assert cards_in(page.context["r"]["aside"]) == set(DECK).difference(*hand.deal)
        assert len(cards_in(page.text)) == 54
        assert cards_in(client.get(f"{address(game)}?hand={number}&seat=1").text) == {*hand.deal[1]}


@pytest.mark.parametrize("seats", [2, 3])
def test_a_small_table_offers_only_its_own_seats(client, seats):
    page = client.get(f"{address(store(played(1, seats=seats)))}?seat={seats}")
    assert re.findall(r'id="view-(\d)"', page.text) == [str(seat) for seat in range(seats)]
    assert page.text.count("<polyline") == seats
    assert len(cards_in(page.text)) == 54


@pytest.mark.parametrize(("switches", "top"), [({"seats": 3}, "6"), ({"teams": True}, "15")])
def test_the_chart_of_a_fixed_length_is_scaled_to_the_best_possible_score(client, switches, top):
    page = client.get(address(store(played(3, fixed=True, **switches))) + "?seat=0")
    assert re.findall(r">(\d+)</text>", page.context["r"]["chart"]) == ["0", top]


def test_every_link_to_a_position_keeps_the_seat(client):
    page = client.get(address(store(played())) + "?hand=2&move=5&seat=0")
    links = re.findall(r'<a (?!id="view-)[^>]*href="(\?[^"]*)"', page.text)
    assert len(links) > 15
    assert all(link.endswith("&amp;seat=0") for link in links)


@pytest.mark.parametrize("seat", ["4", "-1", "x", ""])
def test_an_unknown_seat_shows_every_card(client, seat):
    assert len(cards_in(client.get(f"{address(store(played(1)))}?seat={seat}").text)) == 54


@pytest.mark.parametrize(("view", "points"), [("", 4), ("&seat=1", 2)])
def test_the_chart_shows_a_seat_no_later_scores(client, view, points):
    page = client.get(f"{address(store(played(3, teams=True)))}?hand=2{view}")
    curves = re.findall(r'<polyline[^>]* points="([^"]*)"', page.text)
    assert [len(curve.split()) for curve in curves] == [points, points]


def is_bomb(state):
    pile = state.hand.pile
    return bool(pile) and pile.kind in (Kind.BOMB, Kind.FLUSH) and not state.hand.passed


def is_exchange(state):
    moves = state.hand.moves
    given = len(moves) == 2 and moves[1].action is Action.GIVE
    return given or (not moves and state.hand_number > 1 and state.phase is Phase.PLAY)


@pytest.mark.parametrize(
    ("landmark", "is_one"),
    [
        ("hand", lambda state: not state.hand.moves),
        ("round", lambda state: state.phase is Phase.PLAY and state.hand.pile is None),
        ("bomb", is_bomb),
        ("exchange", is_exchange),
    ],
)
def test_jumps_visit_every_landmark_in_both_directions(client, landmark, is_one):
    record = played(20 if landmark == "bomb" else 3, target=99)
    game = store(record)
    marks = [query(state) for state in positions(record) if is_one(state)]
    assert len(marks) > 1
    for before, here, after in zip([None, *marks], marks, [*marks[1:], None], strict=False):
        page = client.get(address(game) + here)
        assert jump(page, f"previous-{landmark}") == before
        assert jump(page, f"next-{landmark}") == after


def test_the_list_marks_the_clock_and_stand_ins_but_not_a_bot_in_its_own_seat(client):
    record = played(1)
    game = store(record)
    game.moves.filter(seq=1).update(by=Mover.CLOCK)
    game.moves.filter(seq__in=(2, 3)).update(by=Mover.BOT)
    bot = record.hands[0].moves[2].seat
    game.seats.filter(number=bot).update(occupant=Occupant.BOT, bot_level="easy")
    rows = listed(client.get(address(game)))
    assert len(rows) == len(record.hands[0].moves)
    marks = [re.findall(r'data-by="(\w+)"', rows[number]) for number in (1, 2, 3, 4)]
    assert marks == [["clock"], ["bot"], [], []]


@pytest.mark.parametrize(
    ("kind", "label"),
    [
        (policies.PRIVATE.kind, []),
        (policies.IMPORTED.kind, ["Imported"]),
        (policies.TRIAL.kind, ["Trial"]),
    ],
)
def test_uncounted_games_are_labelled_and_every_kind_has_its_times(client, kind, label):
    page = client.get(address(store(played(), kind)) + "?hand=2")
    assert re.findall(r'<p id="kind"[^>]*>(\w+)', page.text) == label
    assert ">2.5 s<" in listed(page)[5]


def test_the_link_preview_names_the_moment(client):
    game = store(played())
    page = client.get(address(game) + "?hand=2&move=7&seat=3")
    preview = dict(re.findall(r'property="og:(\w+)" content="([^"]*)"', page.text))
    assert preview["description"].startswith("Hand 2, move 7 · ")
    assert preview["url"].endswith(address(game) + "?hand=2&amp;move=7&amp;seat=3")


def fault(page):
    assert page.status_code == 200
    found = re.search(r'id="fault".*?hand="(\d+)" data-move="(\d+)" data-cause="(\w+)"', page.text)
    return int(found[1]), int(found[2]), found[3]


@pytest.mark.parametrize(
    ("change", "cause", "record_status"),
    [
        ({"action": "play", "cards": "BJ RJ 3S"}, "cards_not_held", 200),
        ({"action": "give"}, "wrong_phase", 200),
        ({"cards": "1X"}, "unreadable", 409),
        ({"action": "burn"}, "unreadable", 409),
        (None, "missing", 409),
    ],
)
def test_a_damaged_move_ends_the_replay_and_is_named(client, change, cause, record_status):
    game = store(played())
    row = game.moves.filter(seq=6)
    row.update(**change) if change else row.delete()
    page = client.get(address(game) + "?hand=2")
    assert fault(page) == (1, 6, cause)
    assert status(page)["seq"] == "5"
    assert client.get(address(game) + "record.json").status_code == record_status


def test_a_lost_last_move_is_noticed(client):
    game = store(played(1))
    game.moves.filter(seq=game.seq).delete()
    assert fault(client.get(address(game))) == (1, game.seq, "missing")


@pytest.mark.parametrize("hand", [1, 2])
@pytest.mark.parametrize(
    ("deal", "cause"),
    [
        ([["3S"], [], [], []], "bad_deal"),
        ([["nonsense"]], "unreadable"),
        ([[3]], "unreadable"),
        (7, "unreadable"),
        (None, "missing"),
    ],
)
def test_a_damaged_deal_is_named_even_if_it_is_the_first(client, hand, deal, cause):
    game = store(played())
    type(game).objects.update(has_proof=True)
    row = game.hands.filter(number=hand)
    row.update(deal=deal) if deal else row.delete()
    page = client.get(address(game))
    assert fault(page) == (hand, 0, cause)
    assert bool(cards_in(page.text)) == (hand == 2)


@pytest.mark.parametrize("rules", [{"target": "x"}, {"wild": True}, []])
def test_damaged_rules_leave_nothing_to_replay(client, rules):
    game = store(played(1))
    game.rules = rules
    game.save()
    assert fault(client.get(address(game))) == (1, 0, "unreadable")


def test_try_it_names_the_seat_that_it_gives(client):
    record = played(1, seats=3)
    game, turn = store(record), list(positions(record))[-2].turn
    last = len(record.hands[0].moves) - 1
    out = next(seat for seat in range(3) if not list(positions(record))[-2].view(seat).cards)
    waits = 3 - turn - out
    for view, seat in (("", turn), (f"&seat={out}", turn), (f"&seat={waits}", waits)):
        page = client.get(f"{address(game)}?hand=1&move={last}{view}")
        assert f"as <bdi>{page.context['names'][seat]}</bdi>" in page.text


def test_a_replay_opens_with_every_card_open_and_the_viewers_own_seat_nearest():
    record = played(hands=1)
    game = store(record)
    client, player, _ = guest_at("/practice/")
    game.seats.filter(number=2).update(player=player)

    def nearest(client, query=""):
        return cards_in(client.get(address(game) + query).context["r"]["hand"])

    deal = record.hands[0].deal
    assert nearest(client) == nearest(client, "?hand=1&move=0") == set(deal[2])
    assert nearest(client, "?seat=0") == nearest(Client()) == set(deal[0])
    assert len(cards_in(client.get(address(game)).text)) == 54
