import pytest

from accounts.handles import handle_of
from accounts.models import Avoidance, Follow
from games.conduct.blocks import Distance, distance_kept, keep_distance
from games.rooms import api
from games.rooms.models import Removal, Room
from games.table.problems import Problem
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
from tests.play.games import NOW, person
from tests.profiles.pages import browser_of, html_of, member, words
from tests.ratings.tables import play, table
from tests.rooms import buttons
from tests.rooms.rooms import names, refused

pytestmark = pytest.mark.django_db


def block(player, other):
    keep_distance(player.pk, other.pk, Distance.BLOCK)


def quick(player):
    return buttons.quick_play(player, NOW, teams=True)


def test_a_guest_mutes_blocks_and_undoes_it_from_the_list():
    ana, rude = person(), member("Rude")
    client, path = browser_of(ana), f"/avoided/{handle_of(rude.pk)}/"
    assert path in html_of("/players/Rude/", ana)
    assert client.post(path, {"distance": "mute", "back": "profile"}).url == "/players/Rude/"
    assert "Unmute" in html_of("/avoided/", ana)
    client.post(path, {"distance": "block"})
    assert "Unblock" in html_of("/avoided/", ana)
    assert "/avoided/" in html_of("/", ana)
    assert client.post(path, {"distance": "far"}).status_code == 400
    client.post(path, {"distance": "none"})
    assert not Avoidance.objects.exists()


@pytest.mark.parametrize("blocker", [0, 1])
def test_quick_play_keeps_a_block_in_either_direction(blocker):
    pair = [person("Ana"), person("Besa")]
    block(pair[blocker], pair[1 - blocker])
    code = quick(pair[0])
    with refused(Problem.NO_SEAT, code):
        api.join(code, pair[1], NOW)
    assert quick(pair[1]) != code


def test_a_mute_keeps_nobody_apart_and_a_block_not_from_a_private_room():
    ana, besa, cim, dea = map(person, ("Ana", "Besa", "Cim", "Dea"))
    keep_distance(ana.pk, besa.pk, Distance.MUTE)
    assert quick(ana) == quick(besa)
    block(cim, dea)
    code = buttons.create_room(cim, NOW, teams=True)
    api.join(code, dea, NOW)
    api.start(code, cim.pk, NOW)
    assert names(code)[:2] == ["Cim", "Dea"]


def test_a_quick_rematch_goes_on_without_the_blocked_player():
    players = [person("Ana"), person("Rude"), person("Cim")]
    code = table(*players, target=3)
    play(code)
    block(players[0], players[1])
    block(players[1], players[0])
    for player in players:
        api.ask_rematch(code, player.pk, NOW)
    assert names(code) == ["Ana", None, "Cim", None]
    assert not Room.objects.get().game.seats.filter(player=players[1]).exists()


def test_quick_play_skips_a_locked_room_and_one_that_removed_the_player():
    locked = quick(person())
    Room.objects.update(locked=True)
    other = quick(person())
    rude = person()
    Removal.objects.create(
        room=Room.objects.get(code=other), player=rude, at=NOW, by_moderator=True
    )
    assert len({locked, other, quick(rude)}) == 3


def test_a_block_ends_the_blockers_follow_and_allows_them_no_new_one():
    ana, rude = member("Ana"), member("Rude")
    Follow.objects.create(follower=ana, followed=rude)
    Follow.objects.create(follower=rude, followed=ana)
    block(ana, rude)
    page = browser_of(ana).post("/players/Rude/follow/", follow=True)
    assert list(map(str, page.context["messages"])) == ["You have blocked this player."]
    assert Follow.objects.get().follower == rude


def test_following_someone_who_blocked_you_goes_as_it_does_with_anyone():
    rude = member("Rude")
    block(member("Ana"), rude), member("Eda")
    client = browser_of(rude)
    ana, eda = (
        words(client.post(f"/players/{name}/follow/", follow=True).text) for name in ("Ana", "Eda")
    )
    assert "You follow Ana." in ana
    assert ana.replace("A Ana", "E Eda").replace("Ana", "Eda") == eda


@pytest.mark.parametrize(
    ("taps", "kept", "said"),
    [
        ("block block", Distance.BLOCK, "You have blocked Rude."),
        ("block mute", Distance.BLOCK, "You have blocked Rude."),
        ("mute block", Distance.BLOCK, "You have blocked Rude."),
        ("mute mute", Distance.MUTE, "You have muted Rude."),
        ("block none none", Distance.NONE, "Rude is no longer muted or blocked."),
    ],
)
def test_each_tap_sets_a_state_and_words_say_which(taps, kept, said):
    ana, rude = person(), member("Rude")
    client = browser_of(ana)
    for tap in taps.split():
        page = client.post(f"/avoided/{handle_of(rude.pk)}/", {"distance": tap}, follow=True)
    assert distance_kept(ana.pk, rude.pk) is kept
    assert list(map(str, page.context["messages"])) == [said]
