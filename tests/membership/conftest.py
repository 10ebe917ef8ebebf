import pytest

from accounts.models import Player
from tests.accounts.forms import sign_up
from tests.live.conftest import in_database, table  # noqa: F401
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401


@pytest.fixture
def zana(client, db):
    """The player who is logged in to `client`."""
    sign_up(client, "Zana")
    return Player.objects.get()
