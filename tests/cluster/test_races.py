"""What SQLite's one lock prevents by itself, and PostgreSQL only through the site's own locks.

The races for a last seat, a move, a rematch and a settlement are with the tests of those.
"""

from functools import partial

import pytest

from accounts.models import Player, SanctionKind
from games.membership.guests import adopt
from games.moderation import sanctioning
from games.moderation.audit import Warrant
from games.ratings.models import Rating
from games.ratings.rebuilding import rebuild
from games.ratings.settling import settle
from games.rooms import api
from games.rooms.models import Room
from games.table.problems import Problem
from tests.moderation.desk import Desk
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
from tests.play.games import NOW, person, together
from tests.ratings.tables import member, play_unsettled, table
from tests.rooms import buttons
from tests.rooms.rooms import names, waiting_room

pytestmark = pytest.mark.django_db(transaction=True)


def test_one_person_who_presses_play_many_times_at_once_gets_one_room():
    codes = together(*[partial(buttons.quick_play, person("Ana"), NOW, teams=True)] * 4)
    assert codes == [Room.objects.get().code] * 4
    assert names(codes[0]) == ["Ana", None, None, None]


def test_two_who_move_into_each_others_rooms_do_not_deadlock():
    (one, (_, besnik)), (other, (_, ylli)) = waiting_room(2), waiting_room(2)
    outcomes = together(
        partial(api.join, other, besnik, NOW, give_up=one),
        partial(api.join, one, ylli, NOW, give_up=other),
    )
    assert outcomes == [other, one]
    assert (buttons.room_of(besnik).code, buttons.room_of(ylli).code) == (other, one)


def test_someone_who_is_banned_while_sitting_down_has_no_seat():
    (code, _), zana, warrant = waiting_room(1), person("Zana"), Warrant(Desk().user, "Rude", NOW)
    refusal, ban = together(
        partial(api.join, code, zana, NOW),
        partial(sanctioning.give, warrant, zana, SanctionKind.BAN),
    )
    assert refusal == code or refusal.problem is Problem.BANNED
    assert (ban.player, buttons.room_of(zana)) == (zana, None)


def test_a_guest_who_logs_in_twice_at_once_hands_over_the_seat_once():
    (code, (guest,)), zana = waiting_room(1), member("Zana")
    twins = [Player.objects.get(pk=guest.pk) for _ in range(2)]
    assert together(*(partial(adopt, twin, zana.user, NOW) for twin in twins)) == [None, None]
    assert names(code) == ["Zana", None, None, None]


def test_games_of_the_same_people_that_are_settled_during_a_rebuild_each_count_once():
    people = member(), member()
    games = [play_unsettled(table(*order, target=3)) for order in (people, people[::-1])]
    assert together(*(partial(settle, game) for game in games), rebuild) == [None, None, 2]
    assert list(Rating.objects.values_list("games", flat=True)) == [2, 2]
