import pytest
from django.utils.html import escape

from accounts.models import User
from games.chat import messages as chat
from games.moderation.models import Report
from games.rooms.models import ChatMessage, Room
from tests.moderation.desk import Desk, address, appeal, logged, report, sanction
from tests.play.games import NOW, later, person
from tests.ratings.tables import member
from tests.rooms.rooms import finished_room, playing_room, waiting_room

pytestmark = pytest.mark.django_db


def outcomes():
    return list(Report.objects.order_by("pk").values_list("upheld", flat=True))


def test_the_queue_merges_by_person_and_counts_each_reporter_once():
    grudge, pest, angry = person("Grudge"), person("Pest"), person("Angry")
    for _ in range(3):
        report(grudge, angry)
    report(pest, angry, created_at=later(hours=1))
    report(pest, grudge, "spam", created_at=later(hours=1))
    report(angry, pest, closed_at=NOW, upheld=False)
    suspects = Desk().get("reports").context["suspects"]
    assert [(one.player, one.reporters) for one in suspects] == [(pest, 2), (grudge, 1)]
    assert suspects[1].complaints == [("Insults or harassment", 3)]


def test_evidence_links_to_the_replay_once_the_game_has_ended():
    desk = Desk()
    said = {"player": None, "name": "", "phrase": "luck", "text": "", "sent_at": NOW.isoformat()}
    for (code, players), ended in (playing_room(), False), (finished_room(), True):
        room = Room.objects.get(code=code)
        report(players[0], room=room, game=room.game, hand=1, move=4, chat=[said])
        page = desk.read("person", players[0].pk)
        assert (f"/games/{room.game.public_id}/?hand=1&amp;move=4" in page) == ended
        assert address("room", code) in page
        assert "Good luck!" in page


@pytest.mark.parametrize(("route", "upheld"), [("resolve", True), ("dismiss", False)])
def test_a_report_is_closed_once(route, upheld):
    desk, culprit = Desk(), person()
    first, _ = report(culprit), report(culprit)
    desk.do(route, first.pk)
    assert desk.post("dismiss", first.pk).status_code == 409
    assert outcomes() == [upheld, None]
    assert logged() == [route]


def test_reports_close_together_but_not_one_that_came_after_the_page():
    desk, culprit = Desk(), person()
    first, _, _ = report(culprit), report(person("Other")), report(culprit)
    through = desk.get("dismiss", first.pk).context["form"]["through"].value()
    report(culprit)
    desk.do("dismiss", first.pk, reports="on", through=through)
    assert outcomes() == [False, None, False, None]


def test_a_sanction_resolves_the_reports_if_asked():
    desk, culprit = Desk(), person()
    through = report(culprit).pk
    desk.do("warn", culprit.pk, through=through)
    assert outcomes() == [None]
    desk.do("mute", culprit.pk, term="day", reports="on", through=through)
    assert outcomes() == [True]
    assert logged() == ["warning", "mute", "resolve"]


def test_markup_stays_text_on_every_page():
    markup = '<img src=x onerror="1">'
    desk, culprit = Desk(), member()
    User.objects.filter(player=culprit).update(bio=markup)
    code, (guest,) = waiting_room(1)
    guest.name = markup[:11]
    guest.save()
    chat.say(code, guest.pk, NOW, text=markup)
    said = {"player": 1, "name": markup, "phrase": "", "text": markup, "sent_at": NOW.isoformat()}
    filed = report(guest, guest, details=markup, chat=[said])
    plea = appeal(sanction(guest), markup)
    desk.do("warn", guest.pk, reason=f"\u202e{markup}")
    pages = [
        *(desk.read(route) for route in ("", "reports", "appeals", "log")),
        desk.read("search", q="<img src=x"),
        desk.read("room", code),
        desk.read("person", guest.pk),
        desk.read("person", culprit.pk),
        desk.read("delete", ChatMessage.objects.get().pk),
        desk.read("resolve", filed.pk),
        desk.read("grant", plea.pk),
    ]
    for page in pages:
        assert escape("<img src=x") in page
        assert "<img src=x" not in page
        assert "\u202e" not in page


def test_a_form_names_the_reports_that_it_would_close_and_how():
    desk, rude = Desk(), person()
    first, *_ = (report(rude, complaint=kind) for kind in ("cheating", "spam", "spam"))
    assert "Also uphold 3 open reports: Spam (2), Cheating" in desk.read("mute", rude.pk)
    assert "Also dismiss 2 open reports: Spam (2)" in desk.read("dismiss", first.pk)
