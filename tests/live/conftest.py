from functools import partial

import pytest

from games.rules import STANDARD, HandRecord, Record
from tests.live.tables import gather, start
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
from tests.rules.strategies import PLAYERS
from tests.rules.tables import deal_with
from tests.staging import database_of, game_in, write_log


@pytest.fixture
def in_database(server, django_db_blocker):
    return partial(database_of, server, django_db_blocker)


@pytest.fixture
def table(visit, in_database):
    """Four people and no clock. Seat 0 opens, and each seat holds the cards named here."""
    people = gather(visit, 4)
    start(people[0], clock=0).socket.close()
    deal = deal_with("3S 4S 9S", "4H KS", "AS", "2S")
    with in_database():
        write_log(game_in(people[0].code), Record(STANDARD, PLAYERS, (HandRecord(deal),)))
    return people
