import re
from html import unescape

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Avoidance, Player, User
from games.chat import messages as chat
from games.membership import retention
from games.membership.deleting import delete_player
from games.moderation.models import Report
from games.moderation.public import reports
from games.moderation.public.dossier import EVIDENCE_KEPT_FOR
from games.moderation.public.reports import REPORTS
from games.replays.timeline import timeline_of
from games.rooms import api
from games.rooms.api import change_likeness
from games.rooms.models import ChatMessage, Room
from games.rooms.snapshots import load_room
from tests.moderation.desk import Desk
from tests.moderation.public import report_by, report_path
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
from tests.play.games import NOW, later, person, play_until
from tests.profiles.pages import browser_of, html_of, member, words
from tests.ratings.tables import table
from tests.rooms.rooms import finished_room, playing_room, waiting_room

pytestmark = pytest.mark.django_db
HTMX = {"HX-Request": "true"}
INSULT = {"complaint": "insult"}


def texts(report):
    return [line["text"] for line in report.chat]


def rematch(code, players):
    for player in players:
        api.ask_rematch(code, player.pk, later(hours=1))


def test_a_report_from_the_table_holds_the_replays_position_and_the_chat():
    code, (ana, rude, *_) = playing_room()
    Room.objects.filter(code=code).update(turn_seconds=None)
    game = play_until(load_room(code).game, lambda g: g.state.hand_number == 2 and g.seq % 7 == 3)
    chat.say(code, rude.pk, NOW, text="Idiot")
    form = {**INSULT, "details": " so\u202e  rude ", "block": "on"}
    browser_of(ana).post(report_path(rude, f"?room={code}"), form)
    report = Report.objects.get()
    assert (report.reporter, report.player, report.details) == (ana, rude, "so rude")
    assert (report.room.code, report.game_id) == (code, game.id)
    said = {"player": rude.pk, "name": rude.name, "phrase": "", "text": "Idiot"}
    assert report.chat == [said | {"sent_at": NOW.isoformat()}]
    assert Avoidance.objects.get(player=ana, avoided=rude).blocked
    play_until(game)
    timeline = timeline_of(game.public_id)
    assert timeline.at(timeline.nearest(report.hand, report.move)) == game.state


def test_a_form_keeps_its_game_when_a_rematch_starts():
    code, players = finished_room()
    ended, client = load_room(code).game, browser_of(players[0])
    path = report_path(players[1], f"?room={code}")
    sealed = re.search(r'name="sealed" value="(.*?)"', client.get(path).text)[1]
    rematch(code, players)
    client.post(path, {**INSULT, "sealed": sealed})
    assert Report.objects.get().game_id == ended.id != load_room(code).game.id
    outsider = report_path(person(), f"?room={code}")
    assert client.post(outsider, {**INSULT, "sealed": sealed}).status_code == 404


def test_a_replays_link_reports_that_move_with_the_chat_of_that_game():
    code, players = finished_room()
    ana, rude = players[:2]
    game = Room.objects.get(code=code).game
    chat.say(code, rude.pk, game.ended_at, text="Then")
    rematch(code, players)
    chat.say(code, rude.pk, later(hours=2), text="Much later")
    page = html_of(f"/games/{game.public_id}/", ana, hand=1, move=5)
    links = [unescape(link) for link in re.findall(r'href="(/report/.*?)"', page)]
    assert len(links) == 3
    browser_of(ana).post(links[0], INSULT)
    report = Report.objects.get()
    assert (report.player, report.game, report.hand, report.move) == (rude, game, 1, 5)
    assert texts(report) == ["Then"]


def test_a_report_from_a_profile_takes_the_last_shared_room_if_there_is_one():
    ana, rude, stranger = member("Ana"), member("Rude"), member("Stranger")
    code = table(ana, rude)
    chat.say(code, rude.pk, NOW, phrase="waiting")
    assert report_path(rude) in html_of("/players/Rude/", ana)
    for reporter in (ana, stranger):
        browser_of(reporter).post(report_path(rude), INSULT)
    met, unmet = Report.objects.order_by("pk")
    assert (met.room.code, met.chat[0]["phrase"]) == (code, "waiting")
    assert (unmet.room, unmet.game, unmet.chat) == (None, None, [])


def test_a_flood_does_not_push_the_reported_players_words_out():
    code, (ana, rude) = waiting_room(2)
    chat.say(code, rude.pk, NOW, text="Idiot")
    flood = {"room": Room.objects.get(), "player": ana, "text": "la", "sent_at": NOW}
    ChatMessage.objects.bulk_create(ChatMessage(**flood) for _ in range(reports.LINES + 5))
    browser_of(ana).post(report_path(rude, f"?room={code}"), INSULT)
    assert texts(Report.objects.get()) == ["Idiot", *["la"] * reports.LINES]


def test_nobody_reports_themselves_or_someone_who_was_not_there():
    code, (ana, other) = playing_room(2)
    client, game = browser_of(ana), load_room(code).game.public_id
    assert client.post(report_path(ana, f"?room={code}"), INSULT).status_code == 403
    for path in (
        report_path(person(), f"?room={code}"),
        report_path(person(), f"?game={game}"),
        report_path(other, "?room=ZZZZZZ"),
        report_path(other, "?game=%00"),
        f"/report/{other.pk:x}-000000000000/",
    ):
        assert client.post(path, INSULT).status_code == 404
    assert not Report.objects.exists()


def test_two_reports_on_one_player_both_reach_the_moderator():
    code, (ana, rude) = waiting_room(2)
    client, path = browser_of(ana), report_path(rude, f"?room={code}")
    told = ["a" * 173, "b" * 150]
    for details in told:
        client.post(path, {**INSULT, "details": details})
    page = Desk().read("person", rude.pk)
    assert [details in page for details in told] == [True, True]


def test_a_repeat_is_a_new_report_only_with_new_evidence_or_once_the_first_is_closed():
    code, (ana, rude) = waiting_room(2)
    client, path = browser_of(ana), report_path(rude, f"?room={code}")
    for speaker, word in (rude, "One"), (ana, "Stop"), (rude, "Two"):
        chat.say(code, speaker.pk, NOW, text=word)
        client.post(path, INSULT)
    assert [texts(one) for one in Report.objects.order_by("pk")] == [
        ["One"],
        ["One", "Stop", "Two"],
    ]
    Report.objects.update(closed_at=NOW, upheld=False)
    client.post(path, INSULT)
    assert Report.objects.count() == 3


def test_a_report_keeps_the_name_and_bio_that_were_seen_and_search_finds_them():
    desk, rude, client = Desk(), member("Sharës"), browser_of(member("Ana"))
    User.objects.filter(player=rude).update(bio="Vile words")
    sealed = re.search(r'name="sealed" value="(.*?)"', client.get(report_path(rude)).text)[1]
    User.objects.filter(player=rude).update(bio="Kind words")
    change_likeness(rude, name="Polite")
    client.post(report_path(rude), {"complaint": "name", "sealed": sealed})
    delete_player(rude, NOW)

    def found():
        return [list(desk.get("search", q=q).context["people"]) for q in ("shares", "vile")]

    assert "Sharës Vile words" in words(desk.read("person", rude.pk))
    assert found() == [[rude], [rude]]
    desk.do("dismiss", Report.objects.get().pk)
    retention.clean(timezone.now() + EVIDENCE_KEPT_FOR)
    assert list(Report.objects.values_list("name", "bio")) == [("", "")]
    assert found() == [[], []]


def test_search_does_not_show_a_moderator_the_reports_about_them():
    desk = Desk()
    report_by(person(), desk.player, name="Mira", bio="Vile words")
    assert not desk.get("search", q="vile").context["people"]


def test_a_stranger_becomes_a_guest_only_by_sending_and_is_limited():
    rude, client = member("Rude"), Client()
    client.get(report_path(rude))
    assert client.post(report_path(rude), {}).status_code == 422
    assert Player.objects.count() == 1
    for _ in range(REPORTS.most):
        assert client.post(report_path(rude), INSULT).status_code == 200
    assert Report.objects.get().reporter.is_guest
    refused = client.post(report_path(rude), {**INSULT, "details": "Still here"})
    assert (refused.status_code, "Still here" in refused.text) == (429, True)


def test_the_fragment_answers_a_mistake_with_a_status_that_htmx_swaps():
    path = report_path(member("Rude"))
    answer = Client().post(path, {**INSULT, "details": "x" * 301}, headers=HTMX)
    assert answer.status_code == 200
    assert answer.text.strip().startswith('<div id="report-form"')
    assert "at most 300" in answer.text
    assert "x" * 301 in answer.text
    assert "HX-Request" in answer["Vary"]
