"""A site that was stopped, asleep or in trouble, and one whose clock was set."""

from datetime import timedelta

import pytest
from django.db import OperationalError

from games.chat import messages as chat
from games.live import presence
from games.live.cluster import outages
from games.live.models import Server
from games.play.deadlines import serve_deadline
from games.rooms import api
from games.rooms.models import Room
from games.rooms.snapshots import load_room
from games.rooms.sweep import sweep
from tests.play.games import NOW, later, person, step
from tests.rooms import buttons
from tests.rooms.rooms import playing_room, waiting_room

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _a_new_process(monkeypatch):
    monkeypatch.setattr(outages, "_own", outages._Own())


def restart(now):
    outages._own = outages._Own()
    outages.resume(now, now)


def wake(now):
    outages.beat(NOW)
    outages.beat(now)


def recover(now):
    """It beat all along, but nothing could be stored."""

    def fail(*_):
        raise OperationalError

    outages.beat(NOW)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(outages, "excuse", fail)
        for second in range(2, 32, 2):
            outages.note_trouble(later(seconds=second))
            outages.beat(later(seconds=second))
        with pytest.raises(OperationalError):
            outages.beat(later(seconds=32))
    outages._own.beat_at = now
    outages.beat(now)


@pytest.mark.parametrize("come_back", [restart, wake, recover])
def test_downtime_closes_no_room_and_costs_nobody_a_seat_or_a_role(come_back):
    waiting, (host, _) = waiting_room(2)
    clockless, _ = playing_room(2, turn_seconds=None)
    deserted, (leaver,) = playing_room(1)
    api.leave(deserted, leaver.pk, NOW)
    practice = buttons.practise(person(), NOW, teams=True)

    come_back(later(days=2))
    sweep(later(days=2, seconds=40))

    rooms = [load_room(code) for code in (waiting, clockless, deserted, practice)]
    assert [room.closed for room in rooms] == [False] * 4
    assert (rooms[0].host_id, rooms[0].people[0].online) == (host.pk, True)
    assert [seat.person_plays for seat in rooms[1].game.seats[:2]] == [True, True]


def test_idleness_from_before_the_downtime_still_counts():
    code, (ana,) = waiting_room(1)
    presence.confirm([(code, ana.pk)], later(minutes=40))
    restart(later(hours=5))
    sweep(later(hours=5, minutes=19))
    assert not load_room(code).closed
    sweep(later(hours=5, minutes=20))
    assert load_room(code).closed


def test_a_game_is_idle_from_its_last_move_and_not_from_its_start():
    code, _ = playing_room(4, turn_seconds=None)
    Room.objects.update(active_at=later(hours=-3))
    restart(later(hours=5))
    sweep(later(hours=5, minutes=1))
    assert not load_room(code).closed


def test_someone_who_is_quicker_than_the_restart_does_not_hide_the_downtime():
    code, _ = waiting_room(1)
    buttons.create_room(person(), later(hours=2, seconds=1), teams=True)
    outages.resume(later(hours=2), later(hours=2, seconds=2))
    sweep(later(hours=2, minutes=1))
    assert not load_room(code).closed


def test_a_wait_for_a_start_does_not_run_out_while_the_machine_sleeps():
    code = buttons.quick_play(person(), NOW, teams=True)
    wake(later(hours=2))
    assert load_room(code).starts_at == later(hours=2, seconds=1)


@pytest.mark.parametrize("come_back", [restart, wake])
@pytest.mark.parametrize("redis", ["", "redis://unused"])
def test_a_clock_set_back_freezes_no_table(come_back, settings, redis):
    settings.REDIS_URL = redis
    Server.objects.create(name="dead", beat_at=NOW, troubled_at=NOW)
    timed, _ = playing_room(4)
    clockless, players = playing_room(4, turn_seconds=None)
    quick = buttons.quick_play(person(), NOW, teams=True)
    outages.note_trouble(NOW)

    come_back(now := later(hours=-1))

    assert load_room(quick).starts_at <= now + timedelta(seconds=20)
    api.leave(clockless, players[load_room(clockless).game.state.turn].pk, now)
    assert step(load_room(clockless).game).turn_began_at <= now + timedelta(seconds=3)
    game = load_room(timed).game
    assert game.deadline == now + timedelta(seconds=15)
    for second in range(16):
        outages.beat(now + timedelta(seconds=second))
    assert serve_deadline(game.id, game.deadline, calm=outages.calm).seq == 1


def test_a_clock_set_back_does_not_make_a_short_limit_last():
    code, (ana,) = waiting_room(1)
    for _ in range(chat.LIMITS[0].most):
        chat.say(code, ana.pk, NOW, phrase="smile")
    wake(later(hours=-1))
    chat.say(code, ana.pk, later(hours=-1), phrase="hello")
    assert load_room(code).chat[-1].phrase == "hello"
