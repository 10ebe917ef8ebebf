import re
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.models import Sanction
from games.chat import messages as chat
from games.live.hub import CROWD
from games.rooms.models import ChatMessage, RoomSeat
from tests.live.tables import gather


def say(line, **what):
    """The reason why it was not said, or None."""
    line.send("say", **what)
    result = re.search(r'<p id="chat-result"[^>]*>', line.until('id="chat-result"'))[0]
    return None if "data-said" in result else re.search(r'data-reason="(\w+)"', result)[1]


def test_each_reader_gets_a_phrase_in_their_language_at_the_speakers_seat(table):
    english, albanian = table[0].connect(), table[2].connect(language="sq")
    assert say(table[1].connect(), phrase="luck") is None
    assert 'data-at="1"' in english.until("Good luck!")
    assert 'data-at="3"' in albanian.until("Paç fat!")


def test_text_arrives_as_text_and_without_direction_overrides(table):
    reader = table[0].connect()
    say(table[1].connect(), text="<img src=x> \u202egnp.exe\n{{ 7 }}")
    frame = reader.until("gnp.exe")
    assert "&lt;img src=x&gt; gnp.exe {{ 7 }}</bdi>" in frame


def test_a_new_socket_gets_the_earlier_chat_without_bubbles_and_then_only_what_is_new(table):
    speaker = table[1].connect()
    say(speaker, text="first words")
    reader = table[0].connect()
    assert "first words" in reader.frames[0]
    assert "data-fresh" not in reader.frames[0]
    say(speaker, text="second words")
    assert "first words" not in reader.until("second words")


def test_spectators_chat_among_themselves_while_the_game_runs(table, visit):
    code = table[0].code
    player = table[0].connect()
    spectator, other = visit().post("/name/", name="Shikues").connect(code), visit().connect(code)
    say(spectator, text="he holds the ace")
    other.until("he holds the ace")
    say(table[1].connect(), text="my own words")
    player.until("my own words")
    pages = [*player.frames, *table[0].connect().frames, table[0].get(f"/r/{code}/").html]
    assert not any("holds the ace" in page for page in pages)


def test_someone_without_a_name_is_asked_for_one(table, visit):
    assert say(visit().connect(table[0].code), phrase="hello") == "nameless"


@pytest.mark.parametrize(
    ("text", "reason"), [("x" * 301, "chat_too_long"), (" \u202e\u200d ", "chat_empty")]
)
def test_a_refused_message_gets_its_reason(visit, text, reason):
    assert say(gather(visit, 1)[0].connect(), text=text) == reason


def test_a_phrase_must_be_one_of_the_sites(visit):
    assert say(gather(visit, 1)[0].connect(), phrase="I hold the red joker") == "malformed"


def test_muting_hides_what_was_said_and_what_is_said_until_it_is_undone(visit):
    me, pest, friend = (person.connect() for person in gather(visit, 3))
    say(pest, text="earlier noise")
    me.until("earlier noise")
    me.send("show-people")
    handle = re.search(r'id="mute-([\w-]+)"', me.until('id="people-list"'))[1]
    me.send("avoid", player=handle, distance="mute")
    assert '<ol id="chat-log"></ol>' in me.until('aria-disabled="true"')
    seen = len(me.frames)
    say(pest, text="later noise")
    say(friend, text="kind words")
    me.until("kind words")
    assert not any("noise" in frame for frame in me.frames[seen:])
    me.send("avoid", player=handle, distance="none")
    assert "data-fresh" not in me.until("later noise")


def test_a_deleted_message_leaves_open_screens(visit, in_database):
    host, guest = gather(visit, 2)
    reader = host.connect()
    say(guest.connect(), text="rude words")
    reader.until("rude words")
    with in_database():
        chat.delete_message(ChatMessage.objects.get(room__code=host.code), timezone.now())
    reader.until('<ol id="chat-log"></ol>')


def test_a_mute_holds_on_a_socket_that_was_never_told_and_ends_by_itself(visit, in_database):
    (host,) = gather(visit, 1)
    untold = host.connect()
    with in_database():
        now = timezone.now()
        player = RoomSeat.objects.get(room__code=host.code).player
        mute = Sanction.objects.create(
            player=player, kind="mute", given_at=now, until=now + timedelta(hours=1)
        )
    assert say(untold, phrase="hello") == "muted"
    with in_database():
        mute.until = timezone.now() + timedelta(seconds=1)
        mute.save()
    told = host.connect()
    told.wait_for(lambda: any('data-may="text"' in frame for frame in told.frames))
    assert say(told, phrase="hello") is None


def test_the_room_sees_who_watches_and_a_newcomer_reads_only_what_follows(visit):
    (host,) = gather(visit, 1)
    line = host.connect()
    say(line, text="before they came")
    named, nameless = visit().post("/name/", name="Shikues"), visit()
    watchers = [named.connect(host.code), nameless.connect(host.code)]
    line.until("<bdi>Shikues</bdi>, 1 visitor without a name")
    say(line, text="after they came")
    for watcher in watchers:
        watcher.until("after they came")
        assert not any("before they came" in frame for frame in watcher.frames)
    watchers[1].socket.close()
    line.until("<bdi>Shikues</bdi></small>")
    again = named.post(f"/r/{host.code}/join/").connect().frames[0]
    assert ("before they came" in again, "after they came" in again) == (False, True)


def handle_in(line):
    return re.findall(r'data-player="([^"]+)"', "".join(line.frames))[0]


def test_whoever_the_host_removes_is_out_of_the_chat_at_once_and_is_seen_watching(visit):
    host, pest = gather(visit, 2)
    pest.post("/name/", name="Bezdisur")
    line, removed = host.connect(), pest.connect(host.code)
    say(line, text="earlier words")
    removed.until("earlier words")
    line.send("remove", player=handle_in(line))
    assert "earlier words" not in removed.until('<ol id="chat-log"><li class="told"')
    line.until("Watching: <bdi>Bezdisur</bdi>")
    say(line, text="later words")
    assert say(removed, phrase="hello") == "shut_out"
    returned, logged_out = pest.connect(host.code), visit().connect(host.code)
    say(line, text="still later words")
    for outside in (removed, returned, logged_out):
        say(outside, phrase="hello")  # Its answer follows all that was sent before.
        assert not any("later words" in frame for frame in outside.frames)


def test_a_speaker_who_is_too_fast_is_told_the_wait(table):
    line = table[0].connect()
    assert "chat_too_fast" in [say(line, phrase="smile") for _ in range(2 * chat.LIMITS[0].most)]
    assert re.search(r"too fast\. Try again in \d+ seconds?\.", "".join(line.frames))


def test_someone_who_leaves_is_not_shown_as_watching_while_their_page_changes(visit):
    host, friend = gather(visit, 2)
    line, _still_open = host.connect(), friend.connect(host.code)
    friend.post(f"/r/{host.code}/leave/")
    line.until("left the table")
    say(line, text="gone?")
    assert "Watching: <bdi>" not in "".join(line.frames)


def test_a_crowd_hears_each_message_once_and_the_players_hear_no_spectator(table, visit):
    code, player = table[0].code, table[0].connect()
    crowd = [visit().connect(code) for _ in range(CROWD)]
    speaker = visit().post("/name/", name="Shikues").connect(code)
    for words in ("first whisper", "second whisper"):
        assert say(speaker, text=words) is None
    say(table[1].connect(), text="my own words")
    for line in (player, *crowd):
        line.until("my own words")
    for line in crowd:
        assert re.findall(r"(\w+) whisper", "".join(line.frames)) == ["first", "second"]
    assert "whisper" not in "".join(player.frames)
