from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
