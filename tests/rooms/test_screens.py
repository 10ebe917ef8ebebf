import pytest

from games.rooms.screens import BESIDE_THE_STAGE, render_stage, screen_for
from games.rooms.snapshots import load_room
from games.table.fragments import region, render
from tests.play.games import step
from tests.rooms.rooms import finished_room, playing_room, waiting_room


@pytest.mark.django_db
@pytest.mark.parametrize("every", [1, 3])
def test_a_screen_worked_out_from_an_earlier_one_is_the_same_as_a_fresh_one(every):
    code, (ana, _) = playing_room(2, rules={"target": 7})
    room = load_room(code)
    screens = {ana.pk: None, None: None}
    while not room.game.ending:
        room = room.with_game(step(room.game))
        for viewer, before in screens.items() if room.game.seq % every == 0 else ():
            screens[viewer] = screen_for(room, viewer, before)
            assert screens[viewer] == screen_for(room, viewer)
    assert room.game.state.hand_number > 1


@pytest.mark.django_db
@pytest.mark.parametrize("make", [waiting_room, playing_room, finished_room])
def test_no_region_is_sent_that_has_no_place_on_the_page(make):
    code, (host, friend) = make(2)
    room = load_room(code)
    for viewer in (host.pk, friend.pk, None):
        screen = screen_for(room, viewer)
        stage = render_stage(screen, room, "", "en")
        roots = {name: render(part, "en").split(">")[0] for name, part in screen.regions.items()}
        assert {name for name, root in roots.items() if root not in stage} <= {*BESIDE_THE_STAGE}


def test_what_fills_a_blank_is_text_and_fills_no_other_blank():
    told = region("table/deed.html", action="play").filled(name="<b>\ue000play\ue000", play="Pair")
    assert "&lt;b&gt;\ue000play\ue000:</bdi> Pair." in render(told, "en")
