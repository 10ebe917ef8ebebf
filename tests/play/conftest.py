import random
import secrets

import pytest


@pytest.fixture(autouse=True)
def _seeded_deals_and_real_pauses(monkeypatch, settings):
    """The same deals on every run. Pauses cost nothing where time is passed in."""
    rng = random.Random(1)
    monkeypatch.setattr(secrets, "token_hex", lambda size: rng.randbytes(size).hex())
    settings.MURLAN_PACE = 1
