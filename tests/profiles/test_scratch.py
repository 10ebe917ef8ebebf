import pytest
from django.db import transaction
from django.db.models import Sum

from accounts.models import Player, User
from games.play.models import Game
from games.ratings.models import Rating, Result, Tally
from scripts.scratch import pool
from scripts.scratch.__main__ import main
from scripts.scratch.filling import fill
from tests.play.games import NOW, person
from tests.profiles.pages import html_of, replays


@pytest.fixture(autouse=True)
def _small_pool(monkeypatch):
    monkeypatch.setattr(pool, "POOL", 2)


def test_a_database_with_even_one_guest_is_refused():
    person()
    with pytest.raises(SystemExit, match="already holds"):
        main(["--games=5"])
    assert (Player.objects.count(), Game.objects.count()) == (1, 0)


def test_simulated_players_are_named_so_and_their_totals_add_up():
    main(["--games=60"])
    assert Game.objects.count() == 60
    for user in User.objects.all():
        assert user.username.startswith("Simulated-")
        assert not user.has_usable_password()
    assert Tally.objects.aggregate(n=Sum("games"))["n"] == Result.objects.count()
    rated = Result.objects.exclude(rating=None).count()
    assert Rating.objects.aggregate(n=Sum("games"))["n"] == rated
    assert replays(html_of("/players/Simulated-5/"))


def test_the_seed_decides_the_games():
    def filled(seed):
        with transaction.atomic():
            fill(10, seed, NOW, lambda done: None)
            results = list(Result.objects.order_by("pk").values_list("player__name", "rating"))
            transaction.set_rollback(True)
        return results

    assert filled(1) == filled(1) != filled(2)
