import re

import pytest
from django.db import connection

from accounts.models import User
from games.membership.deleting import delete_player
from games.play.attendance import wait_for_deal
from games.play.models import Seat
from games.replays.listing import public_games
from games.rooms import api
from tests.play.games import NOW, person, play_until, row, stored
from tests.play.latecomers import begun_by, changed_hands, into_hand, sit
from tests.profiles.pages import browser_of, html_of, member, words
from tests.ratings.tables import table

pytestmark = pytest.mark.django_db(transaction=True)


def replay(game, viewer=None, **query):
    return browser_of(viewer).get(f"/games/{game.public_id}/", query)


def part(page, name, tag):
    return words(re.search(rf'<{tag} id="{name}".*?</{tag}>', page.text, re.DOTALL)[0])


def test_a_replay_names_whoever_held_the_seat_at_its_position_and_tells_the_change():
    game = changed_hands(person(), person("Ben"))
    bot = game.seats.get(replaced=True).name
    told = f"Ben takes over from {bot} ."
    before, at, after = (replay(game, hand=2, move=move) for move in (7, 8, 20))
    assert [page.context["sitting"][1] for page in (before, at, after)] == [bot, "Ben", "Ben"]
    assert [len(page.context["arrivals"]) for page in (before, at, after)] == [0, 1, 0]
    for name, tag in (("sheet", "table"), ("chart", "figure")):
        assert "Ben" not in part(before, name, tag)
        assert "Ben" in part(after, name, tag)
    assert f"Hand 2: {told}" in part(after, "sheet", "table")
    earlier, later = part(after, "move-list", "ol").split(told)
    assert (bot in earlier, "Ben" in earlier, "Stand-in" in earlier) == (True, False, False)
    assert (bot in later, "Ben" in later) == (False, True)
    assert f"Murlan: Ana, {bot} → Ben, " in before.text


def test_a_play_on_the_table_stays_its_makers():
    game = play_until(begun_by(person()), lambda game: game.state.view(None).pile_seat == 1)
    bot, move = game.seats[1].name, game.seq
    page = replay(row(play_until(sit(game, person("Ben")))), hand=1, move=move)
    assert page.context["sitting"][1] == "Ben"
    for name in ("pile", "status"):
        assert bot in page.context["r"][name]


def test_someone_who_waited_appears_with_the_next_deal():
    ben = person("Ben")
    game = sit(into_hand(begun_by(person()), 1), ben)
    wait_for_deal(game.id, ben.pk, NOW)
    game = row(play_until(stored(game)))
    assert "Ben" not in replay(game, hand=1, move=999).context["sitting"]
    assert [one.name for one in replay(game, hand=2, move=0).context["arrivals"]] == ["Ben"]


def test_an_earlier_holder_has_their_seat_at_the_bottom_and_can_be_reported():
    ana, ben, cen = person(), person("Ben"), person("Cen")
    game = changed_hands(ana, ben, cen)
    assert "Ben" in replay(game, ben).context["r"]["who_0"]
    assert replay(game, cen).context["others"] == [ana, ben]


def test_a_seat_that_changed_hands_adds_none_to_try():
    game = changed_hands(person(), person("Ben"))
    tried = browser_of(person()).post(f"/games/{game}/try/", {"hand": 1, "move": 3, "seat": 4})
    assert tried.url.startswith("/r/")


def test_the_list_names_every_holder_unless_one_of_them_hides_their_history():
    changed_hands(person(), member("Ben"), person("Cen"))
    assert "Ben → then Cen + Bot" in words(html_of("/games/"))
    User.objects.update(history_for="nobody")
    assert public_games(None) == ([], [])


def test_history_and_figures_show_a_joined_game_apart():
    ben = member("Ben")
    game = changed_hands(person(), ben)
    fate = {(1, 3): "On the winning side", (0, 2): "Another side won"}
    page = words(html_of("/players/Ben/"))
    assert f"Joined under way {fate.get(tuple(game.settlement.winners), 'Draw')} ·" in page
    assert "Joined under way 1 Points a hand" in page
    assert "Wins ·" not in page
    listed = {
        result: game.public_id in html_of("/players/Ben/", result=result)
        for result in ("won", "drawn", "lost", "abandoned", "joined")
    }
    assert [result for result, found in listed.items() if found] == ["joined"]


def test_a_deleted_earlier_holder_is_named_nowhere():
    ben = member("Benedikt")
    game = changed_hands(person(), ben, person("Cen"))
    delete_player(ben, NOW)
    for path in ("/games/", f"/games/{game}/?hand=2&move=8", f"/games/{game}/record.json"):
        assert "Benedikt" not in html_of(path)


def test_a_change_that_cannot_be_read_leaves_the_moves_to_be_seen():
    game = changed_hands(person(), person("Ben"))
    if connection.vendor == "sqlite":  # No other keeps text where a number belongs.
        with connection.cursor() as cursor:
            cursor.execute(f"UPDATE {Seat._meta.db_table} SET after_seq = 'x' WHERE after_seq > 0")
        assert browser_of(None).get(f"/games/{game}/record.json").status_code == 409
    assert replay(game, hand=3).context["sitting"][1] == "Ben"


def test_a_live_table_is_listed_by_who_sits_there_now():
    ana, ben = person(), member("Ben")
    code = table(ana, ben)
    api.leave_for_good(code, ben, NOW)
    api.join(code, person("Cen"), NOW, number=1)
    User.objects.update(shows_online=False)
    page = words(html_of("/games/"))
    assert ("Cen + Bot" in page, "Ben" in page) == (True, False)
