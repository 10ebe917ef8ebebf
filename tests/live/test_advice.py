import re

import pytest

from games.live.sockets.advice import Advice
from games.rules import positions
from games.table.hints import hints
from games.table.scene import Label, Scene
from tests.browser.positions import a_bot_would_pass, first_where
from tests.rules.tables import after, endgame

LABELS = tuple(map(Label, "ABCD"))


def hinted(game, *, rated, times):
    advice, scene = Advice(), Scene(game.view(game.turn), LABELS, seq=1)
    frames = (advice.hint(scene, "en", contest=rated) for _ in range(times))
    return [re.search(r'data-(?:cards|reason)="([^"]*)"', frame)[1] for frame in frames]


@pytest.mark.parametrize(
    ("rated", "expected"), [(False, ["9S 9H", "9S", "9S 9H"]), (True, ["9S", "9S 9H", "9S"])]
)
def test_hints_start_with_a_bots_choice_unless_the_game_is_rated(rated, expected):
    assert hinted(endgame("9S 9H", "3S", "3H", "3D"), rated=rated, times=3) == expected


def test_a_bots_pass_is_the_first_hint_and_the_plays_follow():
    *_, game = positions(first_where(a_bot_would_pass)[0])
    plays = hinted(game, rated=True, times=len(hints(game.view(0))))
    assert all(plays)
    assert hinted(game, rated=False, times=len(plays) + 2) == ["", *plays, ""]


def test_a_hint_says_so_when_nothing_beats_the_pile():
    game = after(endgame("RJ 4S", "3S", "3H", "3D"), "RJ")
    assert hinted(game, rated=False, times=1) == ["nothing_beats"]


def test_a_spectator_learns_nothing_by_selecting_and_gets_no_hint(visit):
    player = visit().post("/practice/")
    line = player.connect()
    line.wait_for(lambda: line.my_turn)
    spectator = visit().connect(player.code)
    spectator.send("select", cards=line.hand[:1])
    spectator.send("hint")
    assert spectator.refusal() == "not_seated"
    assert "data-ok" not in "".join(spectator.frames)
    line.send("select", cards=line.hand[:1])
    assert 'id="verdict"' in line.until("data-ok")
