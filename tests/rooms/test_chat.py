from datetime import timedelta

import pytest

from accounts.models import Sanction
from games.chat import messages as chat
from games.live.sockets.admission import load_viewer
from games.live.sockets.conversation import Conversation
from games.rooms.models import ChatMessage, Room
from games.rooms.snapshots import CHAT_SHOWN, load_room
from games.table import broadcast
from games.table.problems import Problem
from tests.play.games import NOW, person
from tests.ratings.tables import member, play, table
from tests.rooms.rooms import playing_room, refused, waiting_room

pytestmark = pytest.mark.django_db


def said(code):
    return [line.text or line.phrase for line in load_room(code).chat]


def test_a_guest_types_in_a_private_room_but_has_phrases_at_a_public_table():
    private, (ana,) = waiting_room(1)
    chat.say(private, ana.pk, NOW, text="hi")
    guest = person("Ylli")
    public = table(guest, teams=False)
    with refused(Problem.PHRASES_FOR_GUESTS, public):
        chat.say(public, guest.pk, NOW, text="hi")
    chat.say(public, guest.pk, NOW, phrase="hello", text="smuggled")
    assert (said(private), said(public)) == (["hi"], ["hello"])


def test_partners_in_a_rated_game_type_only_between_hands():
    ana, ben = member(), member()
    code = table(ana, ben)
    with refused(Problem.PHRASES_IN_HAND, code):
        chat.say(code, ana.pk, NOW, text="I hold the bomb")
    chat.say(code, ana.pk, NOW, phrase="luck")
    play(code, until=lambda game: game.state.turn is None)
    chat.say(code, ana.pk, NOW, text="close one")
    assert said(code) == ["luck", "close one"]


def test_a_rated_free_for_all_has_no_partners_to_keep_quiet():
    ana = member()
    code = table(ana, member(), teams=False)
    chat.say(code, ana.pk, NOW, text="anything")
    assert said(code) == ["anything"]


def test_players_read_what_spectators_said_once_the_game_is_over():
    code, (ana,) = playing_room(1, rules={"target": 3})
    chat.say(code, person("Ylli").pk, NOW, text="what a blunder")
    conversation, viewer = Conversation("en", "socket"), load_viewer(ana.pk, NOW)
    assert "blunder" not in conversation.frame(load_room(code), viewer)
    play(code)
    assert "blunder" in conversation.frame(load_room(code), viewer)


@pytest.mark.parametrize(("kind", "problem"), [("mute", Problem.MUTED), ("ban", Problem.BANNED)])
def test_a_sanction_silences_phrases_too_until_it_ends(kind, problem):
    code, (ana,) = waiting_room(1)
    until = NOW + timedelta(hours=1)
    Sanction.objects.create(player=ana, kind=kind, given_at=NOW, until=until)
    with refused(problem, code):
        chat.say(code, ana.pk, NOW, phrase="hello")
    chat.say(code, ana.pk, until, phrase="hello")
    assert said(code) == ["hello"]


def test_a_locked_room_takes_only_notices():
    code, (ana,) = waiting_room(1)
    Room.objects.filter(code=code).update(locked=True)
    with refused(Problem.LOCKED, code):
        chat.say(code, ana.pk, NOW, phrase="hello")
    chat.post_notice(code, "Calm down", NOW)
    assert said(code) == ["Calm down"]


def test_a_burst_of_messages_is_cut_short():
    code, (ana,) = waiting_room(1)
    for _ in range(chat.LIMITS[0].most):
        chat.say(code, ana.pk, NOW, phrase="smile")
    with refused(Problem.CHAT_TOO_FAST, code):
        chat.say(code, ana.pk, NOW, phrase="smile")


def test_a_long_chat_still_sends_only_the_new_line():
    code, (ana,) = waiting_room(1)
    room = Room.objects.get(code=code)
    ChatMessage.objects.bulk_create(
        ChatMessage(room=room, player=ana, text="old", sent_at=NOW) for _ in range(CHAT_SHOWN + 5)
    )
    conversation, viewer = Conversation("en", "socket"), load_viewer(ana.pk, NOW)
    assert conversation.frame(load_room(code), viewer).count("<li") == CHAT_SHOWN
    chat.say(code, ana.pk, NOW, text="new")
    assert conversation.frame(load_room(code), viewer).count("<li") == 1


def test_a_message_needs_no_reading_of_the_room_and_brings_its_snapshot_up_to_date(
    monkeypatch, django_capture_on_commit_callbacks
):
    code, (ana, _) = playing_room(2)
    room, heard = load_room(code), []
    monkeypatch.setattr(broadcast, "_listeners", [heard.append])
    for number in range(3):
        with monkeypatch.context() as patch, django_capture_on_commit_callbacks(execute=True):
            patch.delattr("games.rooms.snapshots.load_room")
            chat.say(code, ana.pk, NOW, text=str(number), known=room)
        room = room.with_message(heard[-1].spoken)
    assert room == load_room(code)


def test_a_message_is_judged_by_the_room_as_it_is_and_not_as_it_was_known():
    code, (ana, _) = playing_room(2)
    known = load_room(code)
    Room.objects.filter(code=code).update(locked=True, revision=known.revision + 1)
    with refused(Problem.LOCKED, code):
        chat.say(code, ana.pk, NOW, text="hi", known=known)
