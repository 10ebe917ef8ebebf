import html
import re

import pytest

from games.play.attendance import set_attendance
from games.play.deadlines import serve_deadline
from games.play.log import export_record
from games.play.models import Attendance, Ending
from games.rules import read_record, replay
from tests.play.games import NOW, closed, hand_is_over, new_game, play_until, row, step, turn_of
from tests.table.cards import cards_in

pytestmark = pytest.mark.django_db


def address(game):
    return f"/games/{game.public_id}/"


def status(page):
    attributes = re.search(r'<p id="status"([^>]*)>', page.text)[1]
    return dict(re.findall(r'data-([\w-]+)="([^"]*)"', attributes))


def link(page, name):
    found = re.search(rf'data-step="{name}"[^>]* href="([^"]*)"', page.text)
    return found and html.unescape(found[1])


def closed_after(moves, **options):
    game = play_until(new_game(**options), lambda game: game.seq == moves)
    return closed(game, Ending.DESERTED)


def test_nothing_is_shown_of_a_running_game_not_even_its_finished_hands(client):
    game = step(play_until(new_game(), hand_is_over))
    for path in ("", "?hand=1&move=0", "record.json"):
        page = client.get(address(game) + path)
        assert page.status_code == 404
        assert not cards_in(page.text)
        assert game.proof.secret not in page.text
    with pytest.raises(ValueError, match="hidden cards"):
        export_record(row(game))


def test_an_unknown_game_is_not_found(client):
    assert client.get("/games/nothing/").status_code == 404
    assert client.get("/games/nothing/record.json").status_code == 404


def test_the_record_and_the_replay_end_on_the_scores_of_the_game(client):
    game = play_until(new_game(people=2, target=6, teams=True))

    record = read_record(client.get(address(game) + "record.json").json())
    assert record.proof == game.proof
    assert record.players[:2] == ("Ana", "Besnik")
    assert (replay(record).fault, replay(record).game) == (None, game.state)

    end = client.get(address(game) + link(client.get(address(game)), "last"))
    totals = [int(total) for total in re.findall(r'class="total">(\d+)', end.text)]
    assert totals == sorted((sum(game.state.scores[side::2]) for side in (0, 1)), reverse=True)
    assert (status(end)["phase"], status(end)["seq"]) == ("over", str(game.seq))
    assert link(end, "next") is None


def test_the_record_says_who_made_each_move_and_when(client):
    game = new_game()
    game = step(serve_deadline(game.id, game.deadline))
    set_attendance(game.id, game.seats[game.state.turn].player_id, Attendance.AWAY, NOW)
    closed(serve_deadline(game.id, game.deadline), Ending.IDLE)
    data = client.get(address(game) + "record.json").json()
    moves = [(move["by"], move["ms"]) for move in data["hands"][0]["moves"]]
    assert moves == [("clock", 15_000), ("player", 15_000), ("bot", 30_000)]
    assert data["ending"] == "idle"


def test_steps_lead_from_one_hand_into_the_next_and_back(client):
    over = play_until(new_game(), hand_is_over)
    game = closed(play_until(step(over), turn_of(0)), Ending.IDLE)
    last_move = f"?hand=1&move={over.seq}"
    page = client.get(address(game) + last_move)
    assert status(page)["phase"] == "between"

    dealt = client.get(address(game) + link(page, "next"))

    assert (status(dealt)["hand"], status(dealt)["seq"]) == ("2", str(over.seq))
    assert link(dealt, "previous") == last_move


def test_a_replay_opens_on_the_deal_with_every_card_face_up(client):
    page = client.get(address(closed_after(3)))
    assert (len(cards_in(page.text)), link(page, "previous")) == (54, None)


def test_a_replay_shows_the_cards_of_a_closed_exchange(client):
    over = play_until(new_game(open_exchange=False), hand_is_over)
    game = closed(step(step(over)), Ending.IDLE)
    page = client.get(address(game) + "?hand=2&move=2")
    shown = re.search(r'<div id="shown".*?</div>', page.text)[0]
    assert cards_in(shown) == set(game.state.hand.exchange.gifts)


@pytest.mark.parametrize(
    ("query", "seq"),
    [
        ("hand=1&move=2", 2),
        ("hand=1&move=999", 3),
        ("hand=7", 3),
        ("hand=-1&move=x", 0),
        ("hand=²&move=" + "9" * 5000, 3),
    ],
    ids=["exact", "past the hand", "past the game", "no numbers", "huge"],
)
def test_any_address_shows_the_nearest_moment(client, query, seq):
    assert status(client.get(f"{address(closed_after(3))}?{query}"))["seq"] == str(seq)


def test_a_game_closed_before_its_first_move_says_so(client):
    assert status(client.get(address(closed_after(0))))["prompt"] == "closed"
