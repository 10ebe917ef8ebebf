"""A kind of table that the site does not have, made from outside `games.rooms`."""

from datetime import timedelta
from unittest import mock

import pytest
from django.utils import timezone

from games.play import chores, policies
from games.play.models import Game
from games.rooms import api
from games.rooms.snapshots import load_room
from games.rules import DealProof, Rules
from games.table.problems import Problem
from tests.play.games import NOW, person, play_until
from tests.profiles.pages import browser_of
from tests.ratings.tables import member, result_of
from tests.rooms import buttons
from tests.rooms.rooms import refused

DUEL = policies.register(policies.Policy(kind="duel", label="Duel", slot="duel", watchable=False))
PROOF = DealProof(secret="the same for everyone", seeds=("today",))


@chores.after_game("congratulate", DUEL)
def congratulate(game):
    for result in game.settlement.results.filter(outcome="won"):
        result.player.user.bio += "Won a duel."
        result.player.user.save()


def open_duel(one, other, reveal_at):
    spec = api.TableSpec(
        policy=DUEL,
        rules=Rules(teams=True, target=7),
        reserved={0: one, 3: other},
        proof=PROOF,
        reveal_at=reveal_at,
        wait=timedelta(seconds=5),
    )
    return api.open_table(spec, NOW)


@pytest.mark.django_db(transaction=True)
def test_a_new_kind_of_table_is_played_to_its_end(client):
    rivals, tomorrow = (member(), member()), timezone.now() + timedelta(days=1)
    kept = buttons.create_room(rivals[0], NOW, teams=True)
    code, browser = open_duel(*rivals, tomorrow), browser_of(rivals[0])
    with refused(Problem.RESERVED, code):
        api.join(code, person(), NOW)
    api.add_seed(code, rivals[0].pk, PROOF.commitment, "5" * 32)
    api.start_if_due(code, NOW + timedelta(seconds=5))
    assert [one.get(f"/r/{code}/").status_code for one in (browser, client)] == [200, 404]

    game = play_until(load_room(code).game)
    assert (game.proof, game.seat_of(rivals[1].pk), game.ending) == (PROOF, 3, "won")
    assert {room.code for room in api.rooms_of(rivals[0])} == {kept, code}

    for _ in range(2):
        chores.run_due(timezone.now())
    for rival in rivals:
        rival.user.refresh_from_db()
        assert rival.user.bio == ("Won a duel." if result_of(rival).outcome == "won" else "")

    def doors():
        path = f"/games/{game.public_id}/"
        pages = [browser.get(path + page) for page in ("", "record.json", "review/")]
        pages.append(browser.post(f"{path}try/", {"hand": 1, "move": 0}))
        return [page.status_code != 404 for page in pages] + [
            browser.get("/games/mine.jsonl").status_code == 200,
            Game.objects.get(pk=game.id).is_revealed,
        ]

    assert not any(doors())
    with mock.patch.object(timezone, "now", return_value=tomorrow):
        assert all(doors())
