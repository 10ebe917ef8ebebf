"""The time from pressing Play to cards."""

import pytest
from prometheus_client import REGISTRY

from games.live import presence
from games.rooms import api
from games.rooms.models import RoomSeat
from tests.play.games import NOW, later, person
from tests.rooms import buttons, strangers

pytestmark = pytest.mark.django_db


@pytest.fixture
def timed(django_capture_on_commit_callbacks):
    """How many waits an act ends, and their seconds together."""

    def totals():
        return [REGISTRY.get_sample_value(f"murlan_wait_seconds_{of}") for of in ("count", "sum")]

    def run(act):
        before = totals()
        with django_capture_on_commit_callbacks(execute=True):
            act()
        return tuple(round(now - then, 3) for now, then in zip(totals(), before, strict=True))

    return run


def test_each_wait_runs_from_its_own_press_to_the_deal_and_counts_once(timed):
    ana, besa = person("Ana"), person("Besa")
    code = strangers.press(ana, NOW)
    assert timed(lambda: strangers.press(besa, later(seconds=1))) == (0, 0)
    assert timed(lambda: strangers.press(besa, later(seconds=2))) == (0, 0)
    for one in (ana, besa):
        presence.connect(code, one.pk, later(seconds=4))
    assert timed(lambda: api.start_if_due(code, later(seconds=4))) == (2, 4 + 3)
    assert not RoomSeat.objects.filter(pressed_at__isnull=False)


def test_taking_a_bots_seat_is_a_wait_of_no_time(timed):
    strangers.running()
    assert timed(strangers.press) == (1, 0)
    assert not RoomSeat.objects.filter(pressed_at__isnull=False)


def test_no_other_way_to_a_table_is_timed(timed):
    host = person()
    assert timed(lambda: buttons.practise(host, NOW, teams=True)) == (0, 0)
    code = buttons.create_room(host, NOW, teams=True)
    assert timed(lambda: api.start(code, host.pk, later(seconds=9))) == (0, 0)
