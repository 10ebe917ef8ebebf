"""One bad row, or one failing chore, harms only what it belongs to."""

import json
from datetime import timedelta
from math import inf

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.utils import timezone

from accounts import dossiers
from accounts.models import Player, Strike
from games.chat import messages
from games.membership import export, retention
from games.play import chores
from games.play.attendance import refresh_seats
from games.play.deadlines import renew_clocks
from games.play.models import Chore, Ending, Game, Hand, Move, Seat
from games.ratings import settling
from games.ratings.models import Result, Settlement
from games.ratings.rebuilding import rebuild
from games.reviews.models import Review
from games.reviews.runner import unjudged
from games.rooms import api, sweep
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.table.problems import RoomError
from games.transfer.exporting import record_lines
from tests.moderation.desk import Desk
from tests.play.games import NOW, later, person, step
from tests.profiles.pages import browser_of
from tests.ratings.tables import member, numbers, play, table
from tests.rooms import buttons
from tests.rooms.rooms import press, waiting_room

pytestmark = pytest.mark.django_db

LOGS = {
    "illegal move": lambda game: Move.objects.filter(game=game).update(cards=""),
    "no card": lambda game: Move.objects.filter(game=game).update(cards="1X"),
    "no action": lambda game: Move.objects.filter(game=game).update(action="oops"),
    "lost move": lambda game: Move.objects.filter(game=game, seq=1).delete(),
    "no deal": lambda game: Hand.objects.filter(game=game).update(deal=7),
    "no rules": lambda game: Game.objects.filter(pk=game).update(rules={"target": "far"}),
}
ROWS = LOGS | {
    "miscounted": lambda game: Game.objects.filter(pk=game).update(seq=1),
    "no seeds": lambda game: Game.objects.filter(pk=game).update(seeds=7),
    "lost seat": lambda game: Seat.objects.filter(game=game, number=3).delete(),
    "no attendance": lambda game: Seat.objects.filter(game=game).update(attendance="maybe"),
    "room's rules": lambda game: Room.objects.filter(game=game).update(rules=["teams"]),
}


def damaged_table(spoil):
    players = member(), member()
    code = table(*players)
    game = step(step(load_room(code).game))
    spoil(game.id)
    refresh_seats(game.id)
    return code, players


@pytest.mark.parametrize("spoil", ROWS.values(), ids=ROWS)
def test_a_damaged_room_says_so_frees_its_people_and_breaks_no_other_page(spoil, caplog, client):
    code, players = damaged_table(spoil)
    assert client.get("/games/").status_code == 200
    assert "data-set-aside" in browser_of(players[0]).get(f"/r/{code}/").text
    assert Desk().read("room", code)
    assert caplog.text.count(f"Room {code} is closed and set aside") == 1
    assert Game.objects.get().ending == Ending.DAMAGED
    assert (api.rooms_of(players[1]), Result.objects.count(), Strike.objects.count()) == ([], 0, 0)


@pytest.mark.parametrize("spoil", LOGS.values(), ids=LOGS)
def test_the_sweep_sets_a_damaged_room_aside_and_goes_on(spoil):
    (before, _), (code, _), (after, _) = waiting_room(1), damaged_table(spoil), waiting_room(1)
    sweep.sweep(later(hours=2))
    assert [load_room(one).closed for one in (before, code, after)] == [True] * 3
    assert load_room(code).damaged


def test_a_seat_at_a_damaged_game_is_given_up_at_no_cost():
    code, (ana, _) = damaged_table(LOGS["no card"])
    assert press(browser_of(ana), "/play/", give_up=code) != code
    assert (load_room(code).damaged, Strike.objects.count()) == (True, 0)


def test_a_damaged_waiting_table_takes_no_newcomer_and_closes_when_it_is_due():
    code = buttons.quick_play(person(), NOW, teams=True)
    Room.objects.update(rules={"teams": True, "target": None})
    assert buttons.quick_play(person(), NOW, teams=True) != code
    api.start_if_due(code, later(seconds=8))
    assert Room.objects.get(code=code).damaged


def test_a_room_that_fails_for_any_other_reason_is_left_and_stops_no_sweep(monkeypatch, caplog):
    codes, close = sorted(waiting_room(1)[0] for _ in range(3)), sweep.lifecycle.close

    def close_all_but_the_first(room, *why):
        assert room.code != codes[0]
        close(room, *why)

    monkeypatch.setattr(sweep.lifecycle, "close", close_all_but_the_first)
    sweep.sweep(later(hours=2))
    assert [load_room(code).closed for code in codes] == [False, True, True]
    assert f"Sweeping room {codes[0]} failed" in caplog.text


@pytest.mark.parametrize(
    "change",
    [
        "play_move SET cards = CAST(x'33ff' AS TEXT)",
        "play_game SET turn_began_at = ''",
        "play_game SET turn_began_at = '2026-02-30 00:00:00'",
        "play_game SET turn_seconds = 'x'",
        "rooms_room SET active_at = '2026-02-30 00:00:00'",
        "rooms_roomseat SET seen_at = ''",
    ],
)
@pytest.mark.parametrize("found_by", ["sweep", "page", "leaving"])
def test_a_value_that_only_sqlite_would_store_is_damage_like_any_other(change, found_by):
    def spoil(game):
        connection.cursor().execute(
            f"UPDATE {change if connection.vendor == 'sqlite' else 'play_hand SET number = 9'}"
        )

    code, (ana, _) = damaged_table(spoil)
    other, _ = waiting_room(1)
    renew_clocks(NOW)
    if found_by == "sweep":
        sweep.sweep(later(hours=2))
        assert load_room(other).closed
    elif found_by == "leaving":
        assert press(browser_of(ana), "/play/", give_up=code) != code
    assert "data-set-aside" in browser_of(ana).get(f"/r/{code}/").text
    assert code not in [room.code for room in api.rooms_of(ana)]


def test_bad_ratings_and_results_break_no_shared_page_and_no_quick_play(client):
    ana, besnik = member("Ana"), member()
    code = table(ana, besnik, teams=False, target=1)
    play(code)
    besnik.ratings.all().delete()
    assert browser_of(ana).get(f"/r/{code}/").status_code == 200
    Settlement.objects.update(scores=[])
    assert client.get(f"/players/{besnik.name}/").status_code == 200
    ana.ratings.update(mu=inf, listed=True)
    ana.gains.update(gain=inf, listed=True)
    for path in ("/games/", "/leaderboard/?mode=solo", "/leaderboard/?mode=solo&period=month"):
        assert client.get(path).status_code == 200
    waiting = buttons.quick_play(ana, NOW, teams=False)
    assert buttons.quick_play(person(), NOW, teams=False) == waiting


def test_chat_in_a_damaged_room_leaves_it_closed():
    code, (ana, _) = damaged_table(LOGS["no card"])
    with pytest.raises(RoomError):
        messages.say(code, ana.pk, NOW, phrase="hello")
    assert Room.objects.get().damaged


def test_a_game_that_cannot_be_counted_still_ends_says_so_and_is_counted_later(monkeypatch, caplog):
    ana = member()
    code, browser = table(ana, member(), teams=False, target=1), browser_of(ana)
    api.leave(code, ana.pk, NOW)
    with monkeypatch.context() as patch:
        patch.setattr(settling, "add_game", lambda results: 1 / 0)
        ended_at = play(code).turn_began_at
        chores.run_due(ended_at + timedelta(minutes=1))
    assert caplog.text.count("The chore ratings") == 2
    assert (Game.objects.get().ending, Result.objects.count()) == (Ending.WON, 0)
    assert "data-set-aside" in browser.get(f"/r/{code}/").text
    chores.run_due(ended_at + timedelta(minutes=2))
    assert dict(Chore.objects.values_list("name", "failures")) == {"ratings": 2, "conduct": 2}
    chores.run_due(ended_at + timedelta(minutes=3))
    page = browser.get(f"/r/{code}/").text
    assert ("data-set-aside" in page, 'id="new-rating"' in page) == (False, True)
    assert ana.strikes.count() == 1


def test_a_failing_chore_holds_up_no_other():
    game = Game.objects.get(pk=play(table(member(), teams=False, target=1)).id)
    for name in ("of a later version", "conduct"):
        game.chores.create(name=name, due_at=NOW)
    chores.run_due(NOW)
    assert list(Chore.objects.values_list("name", "failures")) == [("of a later version", 1)]


@pytest.mark.parametrize("spoil", LOGS.values(), ids=LOGS)
def test_an_ended_game_that_is_damaged_stops_no_download_review_or_rebuild(spoil, client):
    ana, besnik = member(), member()
    bad, good = (play(table(ana, besnik, teams=False, target=1)) for _ in range(2))
    before = numbers()
    spoil(bad.id)
    assert json.loads(list(record_lines(ana))[-1])["id"] == good.public_id
    assert json.loads("".join(export.everything_of(ana)))["games"][-1]["id"] == good.public_id
    review = Review.objects.create(game_id=bad.id, asked_at=NOW, decisions=1, finished_at=NOW)
    assert unjudged(review) == []
    assert "The log is damaged" in client.get(f"/games/{bad.public_id}/review/", follow=True).text
    assert client.get("/games/").status_code == 200
    assert (rebuild(), numbers()) == (2, before)


def test_a_failing_part_of_the_cleaning_stops_no_other(monkeypatch, client):
    client.post("/name/", {"name": "Ylli"})
    monkeypatch.setattr(dossiers.registered[0], "clean", lambda now, batch: 1 / 0)
    retention.clean(timezone.now() + timedelta(days=400))
    assert (Player.objects.count(), Session.objects.count()) == (0, 0)
