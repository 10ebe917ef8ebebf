import pytest

from tests.daily.deals import NOON, at


@pytest.fixture(autouse=True)
def _noon():
    """So that no test runs across a real midnight."""
    with at(NOON):
        yield
