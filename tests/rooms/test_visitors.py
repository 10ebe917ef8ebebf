"""Who reads the chat of a room that is not public."""

import re

import pytest

from games.chat import audience
from games.chat import messages as chat
from games.live.sockets.admission import load_viewer
from games.live.sockets.conversation import Conversation
from games.membership import guests
from games.moderation.audit import Warrant
from games.moderation.room_acts import remove_player
from games.rooms import api
from games.rooms.snapshots import load_room
from games.rooms.sweep import sweep
from games.table.problems import Problem
from tests.moderation.desk import Desk
from tests.play.games import NOW, later, person
from tests.ratings.tables import member, table
from tests.rooms.rooms import refused, waiting_room

pytestmark = pytest.mark.django_db


def shown(code, player):
    """All that a new socket of theirs is sent of the chat and its people, once the room knows."""
    audience.watch(code, "socket", player.pk, NOW)
    conversation = Conversation("en", "socket")
    conversation.lists_people = True
    return conversation.frame(load_room(code), load_viewer(player.pk, NOW))


def read(code, player):
    return re.findall(r'class="words">(\w+)', shown(code, player))


def test_a_socket_that_the_room_does_not_know_of_reads_nothing():
    code, (ana, besnik) = waiting_room(2)
    chat.say(code, ana.pk, NOW, text="secret")
    audience.watch(code, "another tab", besnik.pk, NOW)
    api.leave(code, besnik.pk, NOW)
    unseen = Conversation("en", "unseen").frame(load_room(code), load_viewer(besnik.pk, NOW))
    assert ("secret" in unseen, read(code, besnik)) == (False, ["secret"])


def test_a_newcomer_learns_neither_what_was_said_nor_who_said_it():
    code, (_, besnik) = waiting_room(2)
    chat.say(code, besnik.pk, NOW, text="secret")
    api.leave(code, besnik.pk, NOW)
    assert not re.search(f"secret|{besnik.name}", shown(code, person("Zana")))


def test_at_a_public_table_anyone_reads_what_was_said():
    ana = member()
    code = table(ana)
    chat.say(code, ana.pk, NOW, text="hello")
    assert "hello" in Conversation("en", "socket").frame(load_room(code), None)


def test_someone_removed_who_sits_down_again_never_reads_what_was_said_meanwhile():
    code, (ana, besnik) = waiting_room(2)
    api.remove(code, ana.pk, load_room(code).seats[1].player_id, NOW)
    chat.say(code, ana.pk, NOW, text="meanwhile")
    with refused(Problem.SHUT_OUT, code):
        chat.say(code, besnik.pk, later(hours=1), text="still")
    assert read(code, besnik) == []
    api.join(code, besnik, later(minutes=1))
    chat.say(code, besnik.pk, NOW, text="back")
    assert read(code, besnik) == ["back"]


def test_a_moderators_removal_ends_reading_too_and_no_host_can_undo_it():
    code, (ana, besnik) = waiting_room(2)
    remove_player(Warrant(Desk().user, "Rude", NOW), code, besnik)
    chat.say(code, ana.pk, NOW, text="afterwards")
    with refused(Problem.NOBODY, code):
        audience.set_welcome(code, ana.pk, besnik.pk, NOW, welcome=True)
    assert read(code, besnik) == []


def test_a_second_tap_removes_a_watcher_once_and_never_someone_who_has_sat_down():
    code, (ana, besnik) = waiting_room(2)
    read(code, zana := person("Zana"))
    for _ in range(2):
        audience.set_welcome(code, ana.pk, zana.pk, NOW, welcome=False)
    with refused(Problem.HAS_SAT_DOWN, code):
        audience.set_welcome(code, ana.pk, besnik.pk, NOW, welcome=False)
    assert load_room(code).removed == {zana.pk: "Zana"}


@pytest.mark.parametrize(("removed", "reads"), [(False, ["hello"]), (True, [])])
def test_logging_in_keeps_what_a_guest_could_read_and_what_they_could_not(removed, reads):
    (code, (ana, guest)), account = waiting_room(2), member()
    chat.say(code, ana.pk, NOW, text="hello")
    read(code, account)
    if removed:
        api.remove(code, ana.pk, load_room(code).seats[1].player_id, NOW)
    guests.adopt(guest, account.user, NOW)
    assert read(code, account) == reads


def test_a_watcher_reads_only_what_was_said_while_the_room_showed_them():
    (code, (ana,)), zana = waiting_room(1), person("Zana")
    read(code, zana)
    audience.stop_watching(code, "socket")
    chat.say(code, ana.pk, NOW, text="shown")
    assert [watcher.name for watcher in load_room(code).watchers] == ["Zana"]
    assert read(code, zana) == ["shown"]
    sweep(later(seconds=45))
    assert load_room(code).watchers == ()
    chat.say(code, ana.pk, NOW, text="alone")
    assert read(code, zana) == []


def test_after_a_removal_a_new_name_is_no_way_in_until_the_host_lets_it_in():
    code, (ana, besnik) = waiting_room(2)
    api.remove(code, ana.pk, load_room(code).seats[1].player_id, NOW)
    read(code, stranger := person("Zana"))
    chat.say(code, ana.pk, NOW, text="private")
    with refused(Problem.NOT_LET_IN, code):
        chat.say(code, stranger.pk, NOW, text="back")
    assert read(code, stranger) == []
    audience.set_welcome(code, ana.pk, stranger.pk, NOW, welcome=True)
    chat.say(code, stranger.pk, NOW, text="thanks")
    assert read(code, stranger) == ["thanks"]
    assert re.search(f"{besnik.name}.*Let into chat", shown(code, ana))


def test_a_stranger_who_waited_is_let_in_when_the_last_removal_ends():
    code, (ana, besnik) = waiting_room(2)
    api.remove(code, ana.pk, load_room(code).seats[1].player_id, NOW)
    read(code, stranger := person("Zana"))
    assert not load_room(code).overlooks("socket", stranger.pk)
    audience.set_welcome(code, ana.pk, besnik.pk, NOW, welcome=True)
    assert load_room(code).overlooks("socket", stranger.pk)
    read(code, stranger)
    assert stranger.pk in load_room(code).visits


def test_a_closed_rooms_chat_is_for_nobody():
    code, (ana,) = waiting_room(1)
    chat.say(code, ana.pk, NOW, text="secret")
    sweep(later(hours=1))
    assert load_room(code).closed
    assert read(code, person("Zana")) == []


def test_a_watcher_whose_server_has_died_is_forgotten():
    code, _ = waiting_room(1)
    for socket in ("alive", "dead"):
        audience.watch(code, socket, None, NOW)
    audience.confirm(["alive"], later(seconds=40))
    sweep(later(seconds=45))
    assert list(load_room(code).watching) == ["alive"]
