"""Nothing happens at a table without a lasting line."""

import re

import pytest
from django.utils.html import strip_tags

from accounts.models import User
from games.chat import audience
from games.chat import messages as chat
from games.live import presence
from games.live.sockets.admission import load_viewer
from games.live.sockets.conversation import Conversation
from games.membership.guests import adopt
from games.membership.retention import clean
from games.moderation import room_acts
from games.moderation.audit import Warrant
from games.play.attendance import refresh_seats
from games.play.deadlines import serve_deadline
from games.play.models import Ending
from games.ratings.models import Outcome
from games.rooms import api
from games.rooms.models import Event, Happening
from games.rooms.snapshots import load_room
from games.table.problems import Problem
from games.table.wording import LOG_LINES
from tests.moderation.desk import Desk
from tests.play.games import NOW, later, person, play_until
from tests.ratings.tables import member, play, result_of, table
from tests.rooms.rooms import finished_room, names, playing_room, refused, stage, waiting_room

pytestmark = pytest.mark.django_db


def lines(code, player, conversation=None):
    """What a socket is sent; by default a new one, as after a lost line."""
    conversation = conversation or Conversation("en", "socket")
    frame = conversation.frame(load_room(code), load_viewer(player.pk, NOW))
    return [strip_tags(line) for line in re.findall(r"<li .*?</li>", frame)]


def warrant(seconds=1):
    return Warrant(Desk().user, "Rude", later(seconds=seconds))


def test_every_happening_has_words():
    assert set(Happening.values) <= LOG_LINES.keys()


def test_timeouts_a_stand_in_and_a_return_are_told_also_by_another_process():
    code, players = playing_room()
    game = load_room(code).game
    late = players[game.state.turn]
    while game.seats[players.index(late)].person_plays:
        if game.state.turn == players.index(late):
            game = serve_deadline(game.id, game.deadline)
        else:
            game = play(code, lambda game: game.state.turn == players.index(late))
    assert 'data-absence="away"' in stage(code, players[0])
    presence.take_over(code, late.pk, later(minutes=1))
    told = ["ran out of time.", "ran out of time.", "is away, so a bot plays.", "is back."]
    assert lines(code, players[0]) == [f"{late.name} {words}" for words in told]
    refresh_seats(game.id)
    assert lines(code, players[0]) == [f"{late.name} {words}" for words in told]


def test_lines_and_chat_are_in_order_and_only_new_ones_travel():
    code, (ana, besnik, celik) = playing_room(3)
    socket = Conversation("en", "socket")
    api.leave(code, besnik.pk, later(seconds=1))
    chat.say(code, celik.pk, later(seconds=2), text="oh")
    first = ["Besnik left for now, so a bot plays.", "Çelikoh"]
    assert lines(code, celik, socket) == first
    api.leave_for_good(code, ana, later(seconds=3))
    then = ["Ana left the table for good.", "Besnik is now the host."]
    assert (lines(code, celik, socket), lines(code, celik)) == (then, first + then)


def test_the_result_marks_who_left_and_for_whom_a_bot_stood_in():
    code, (ana, besnik, celik) = playing_room(3, rules={"target": 3})
    api.leave_for_good(code, besnik, NOW)
    api.leave(code, celik.pk, NOW)
    presence.take_over(code, celik.pk, NOW)
    play_until(load_room(code).game)
    marks = re.findall(r'<bdi>(\w+)</bdi><small class="absence">(.*?)<', stage(code, ana))
    assert sorted(marks) == [("Besnik", "Left"), ("Çelik", "A bot stood in")]


def test_a_newcomer_to_a_private_room_does_not_learn_who_was_there():
    code, (ana, besnik) = waiting_room(2)
    api.remove(code, ana.pk, besnik.pk, later(seconds=1))
    audience.set_welcome(code, ana.pk, besnik.pk, later(seconds=2), welcome=True)
    zana = person("Zana")
    api.join(code, zana, later(seconds=3))
    assert (lines(code, ana), lines(code, zana)) == (["The host removed Besnik."], [])


def test_a_locked_room_shows_it_and_offers_no_seat_or_invitation():
    code, (ana,) = waiting_room(1)
    offers = ('data-action="join"', 'form="join"', "invite-link")
    assert all(offer in stage(code, None) + stage(code, ana) for offer in offers)
    room_acts.set_lock(warrant(), code, locked=True)
    assert not any(offer in stage(code, one) for offer in offers for one in (None, ana))
    assert all("has locked this room" in stage(code, one) for one in (None, ana))
    assert lines(code, ana) == ["A moderator locked this room."]


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (Ending.MODERATED, "A moderator closed it."),
        (Ending.IDLE, "Nothing had happened"),
        (Ending.DESERTED, "Everyone had left"),
    ],
)
def test_a_closed_waiting_room_names_the_one_cause(ending, words):
    code, (ana,) = waiting_room(1)
    api.close(code, ending, NOW)
    assert words in stage(code, ana)


@pytest.mark.parametrize("act", ["remove", "ban"])
def test_a_moderators_removal_is_told_and_is_not_abandoning(act):
    stays, removed = member("Ana"), member("Besnik")
    code = table(stays, removed)
    arguments = (code, removed.pk) if act == "remove" else (removed.pk,)
    Desk().do(act, *arguments, **({"term": "day"} if act == "ban" else {}))
    assert lines(code, stays) == ["A moderator removed Besnik."]
    assert 'data-absence="removed"' in stage(code, stays)
    play(code)
    assert result_of(removed).outcome in (Outcome.WON, Outcome.LOST)
    assert not removed.strikes.exists()


def test_without_a_clock_the_others_can_hand_a_seat_to_a_bot_after_a_minute():
    code, players = playing_room(turn_seconds=None)
    turn = load_room(code).game.state.turn
    other = players[turn - 1].pk
    with refused(Problem.THEIR_TIME, code):
        api.hand_to_bot(code, other, 0, later(seconds=59))
    with refused(Problem.MOVED_ON, code):
        api.hand_to_bot(code, other, 1, later(seconds=60))
    with refused(Problem.NOT_SEATED, code):
        api.hand_to_bot(code, person("Zana").pk, 0, later(seconds=60))
    api.hand_to_bot(code, other, 0, later(seconds=60))
    game = load_room(code).game
    assert serve_deadline(game.id, later(seconds=60)).seq == 1


def test_with_a_clock_nobody_is_handed_to_a_bot():
    code, players = playing_room(turn_seconds=60)
    with refused(Problem.THEIR_TIME, code):
        api.hand_to_bot(code, players[load_room(code).game.state.turn - 1].pk, 0, later(hours=1))


def test_the_result_says_why_someone_who_signed_up_in_a_rated_game_has_no_rating():
    ana, guest = member(), person("Zana")
    code = table(ana, member(), guest)
    adopt(guest, User.objects.create_user("Zana"), NOW)
    assert play(code).rated
    assert ["you began this game as a guest" in stage(code, one) for one in (guest, ana)] == [
        True,
        False,
    ]


def test_the_log_is_kept_for_thirty_days():
    code, (_, besnik) = waiting_room(2)
    api.leave(code, besnik.pk, NOW)
    Event.objects.update(player=None)  # Or it would go with the guest, who never played.
    clean(later(days=29))
    assert Event.objects.count() == 1
    clean(later(days=30))
    assert Event.objects.count() == 0


def test_a_host_who_calls_a_rematch_off_is_named():
    code, (ana, besnik) = finished_room(2)
    api.ask_rematch(code, besnik.pk, NOW)
    for _ in range(2):
        api.reopen(code, ana.pk, later(seconds=1))
    assert lines(code, besnik) == ["Ana took everyone back to the waiting room."]


def test_a_seat_that_a_log_in_costs_has_its_reason():
    account = member("Zana")
    table(account)
    code, (_, guest) = playing_room(2)
    adopt(guest, account.user, NOW)
    assert "Your account has another seat" in stage(code, account)


def test_logging_in_to_a_neighbours_name_gives_them_a_number():
    code, (_, guest) = waiting_room(2)
    adopt(guest, member("Ana").user, NOW)
    assert names(code)[:2] == ["Ana 2", "Ana"]


def test_nobody_leaves_the_list_of_people_while_it_is_open():
    code, (ana, besnik, _) = waiting_room(3)
    socket = Conversation("en", "socket")
    socket.lists_people = True
    socket.frame(load_room(code), load_viewer(ana.pk, NOW))
    api.leave(code, besnik.pk, NOW)
    api.join(code, person("Zana"), NOW)
    listed = socket.frame(load_room(code), load_viewer(ana.pk, NOW)).partition("people-list")[2]
    assert re.findall("<bdi>(.*?)</bdi>", listed) == ["Besnik", "Çelik", "Zana"]
