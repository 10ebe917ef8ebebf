import pytest

from games.play.copying import store_record
from games.play.log import export_record
from games.play.models import Ending, Game
from games.ratings.models import Settlement
from games.rooms import api
from games.rooms.snapshots import load_room
from games.rules import HandRecord, Record, read_record, replay
from games.table.problems import RoomError
from tests.play.games import NOW, new_game, play_until, row
from tests.replays.logs import played, store
from tests.rooms.rooms import guest_at, press
from tests.rules.samples import golden

pytestmark = pytest.mark.django_db

RECORD = read_record(golden())


@pytest.fixture
def path():
    return f"/games/{store_record(RECORD, NOW, won=True).public_id}/try/"


def position(hand, move):
    last = RECORD.hands[hand - 1]
    hands = (*RECORD.hands[: hand - 1], HandRecord(last.deal, last.moves[:move]))
    return replay(Record(RECORD.rules, RECORD.players, hands)).game


def test_a_trial_plays_one_hand_on_and_never_counts(path):
    client, guest, code = guest_at(path, hand=2, move=9, seat=3)
    game = load_room(code).game
    assert game.state.view(3) == position(2, 9).view(3)
    assert (game.seat_of(guest.pk), game.turn_seconds, game.rated) == (3, None, False)
    game = play_until(game)
    assert (game.ending, game.state.hand_number, game.deadline) == (Ending.TRIED, 2, None)
    assert not Settlement.objects.exists()
    record = read_record(export_record(row(game)))
    assert (record.proof, replay(record).fault) == (None, None)

    back = f"{path.removesuffix('try/')}?hand=2&amp;move=9&amp;seat=3"
    assert back in client.get(f"/r/{code}/").text
    with pytest.raises(RoomError):
        api.ask_rematch(code, guest.pk, NOW)
    assert load_room(code).game.id == game.id


@pytest.mark.parametrize(("seats", "hand"), [(2, 1), (3, 1), (3, 2)])
def test_a_small_table_is_tried_and_a_seat_that_it_lacks_is_passed_over(seats, hand):
    origin = store(played(2, fixed=True, seats=seats))
    _, guest, code = guest_at(f"/games/{origin.public_id}/try/", hand=hand, move=4, seat=3)
    game = load_room(code).game
    assert game.seat_of(guest.pk) == game.state.turn
    game = play_until(game)
    assert len(game.state.results) == hand
    assert game.ending == (Ending.WON if hand == 2 else Ending.TRIED)
    assert read_record(export_record(row(game))).rules.seats == seats


def test_a_spectator_is_not_led_to_the_replay(client, path):
    _, _, code = guest_at(path, hand=1, move=40)
    play_until(load_room(code).game)
    assert path.split("/")[2] not in client.get(f"/r/{code}/").text


def test_without_a_viewed_seat_or_with_one_that_is_out_you_are_to_move(path):
    move = len(RECORD.hands[0].moves) - 1
    for fields in ({}, {"seat": position(1, move).hand.places[0]}):
        _, guest, code = guest_at(path, hand=1, move=move, **fields)
        assert load_room(code).game.seat_of(guest.pk) == position(1, move).turn


def test_the_site_still_gives_the_highest_card(path):
    hand = next(n for n, hand in enumerate(RECORD.hands, 1) if hand.moves[0].action == "give")
    _, _, code = guest_at(path, hand=hand, move=0)
    assert row(load_room(code).game).moves.last().by == "site"


@pytest.mark.parametrize(
    ("hand", "move"), [(1, len(RECORD.hands[0].moves)), (0, 0), (99, 0), (1, 9999), ("x", "")]
)
def test_where_nobody_is_to_move_nothing_starts_and_no_seat_is_lost(path, hand, move):
    client, _, old = guest_at("/practice/")
    response = client.post(path, {"hand": hand, "move": move, "give_up": old})
    assert response.url == path.removesuffix("try/")
    assert not load_room(old).closed


def test_a_game_in_progress_cannot_be_tried(client):
    live = new_game()
    assert client.post(f"/games/{live.public_id}/try/", {"hand": 1, "move": 0}).status_code == 404


def test_a_live_seat_is_given_up_only_after_the_warning(path):
    client, _, old = guest_at("/practice/")
    warning = client.post(path, {"hand": 1, "move": 5, "seat": 2})
    assert 'name="again"' in warning.text
    assert not Game.objects.filter(kind="trial").exists()
    code = press(client, path, give_up=old, **warning.context["fields"])
    assert load_room(code).game.branch[1:] == (1, 5, 2)
