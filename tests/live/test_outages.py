from datetime import timedelta

import pytest

from games.live.cluster import outages
from games.live.models import Server
from tests.play.games import NOW

pytestmark = pytest.mark.django_db


def ago(seconds):
    return NOW - timedelta(seconds=seconds)


@pytest.fixture(autouse=True)
def _one_of_several(settings, monkeypatch):
    settings.REDIS_URL = "redis://unused"
    monkeypatch.setattr(outages, "_own", outages._Own())


def test_the_site_is_vouched_for_only_up_to_its_slowest_servers_last_beat():
    Server.objects.create(name="other", beat_at=ago(1), troubled_at=ago(40))
    assert outages.calm(NOW) == (ago(40), ago(1))
    assert not outages.is_alone(NOW)


def test_a_server_that_has_gone_quiet_counts_as_trouble_when_it_did():
    Server.objects.create(name="other", beat_at=ago(8))
    assert outages.calm(NOW) == (ago(8 - outages.BEAT_SECONDS), NOW)
    assert outages.is_alone(NOW)


def test_a_server_that_was_itself_stalled_vouches_for_nothing():
    outages.beat(ago(8))
    assert outages.calm(NOW).since == NOW
    assert not outages.is_beating(NOW)
