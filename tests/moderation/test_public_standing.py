import re
from datetime import UTC, datetime

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import Player, Sanction, User
from accounts.standing import Standing, standing_of
from games.moderation.audit import Warrant
from games.moderation.models import Act, Appeal, Report
from games.rooms import api
from games.rooms.api import change_likeness
from games.rooms.models import RoomSeat
from games.table.problems import Problem, RoomError
from tests.accounts.forms import PASSWORD, log_in, logged_in_as, sign_up
from tests.moderation.desk import Desk
from tests.moderation.public import report_by, report_path, sanction
from tests.play.conftest import _seeded_deals_and_real_pauses  # noqa: F401
from tests.play.games import NOW, person
from tests.profiles.pages import browser_of, html_of, member, words
from tests.rooms import buttons
from tests.rooms.rooms import finished_room, refused, waiting_room

pytestmark = pytest.mark.django_db


@pytest.fixture
def zana(client):
    sign_up(client, "Zana")
    return Player.objects.get()


def has_notice(player):
    return "standing-notice" in html_of("/", player)


def read_form(player):
    fields = re.findall(
        r'name="(sanction|appeal|report)" value="(\d+)"', html_of("/standing/", player)
    )
    return {name: [pk for kind, pk in fields if kind == name] for name, _ in fields}


def test_a_sanction_says_why_and_until_when_as_plain_text():
    ana = person()
    sanction(ana, "mute", until=datetime(2099, 5, 4, 18, 30, tzinfo=UTC))
    for path in ("/", "/standing/"):
        page = html_of(path, ana)
        assert "Called &lt;b&gt;names" in page
        assert re.search(r"Ends in \d+ years \( 4 May 2099, 18:30 UTC \)", words(page))
    assert not has_notice(person())


def test_reading_marks_only_what_was_shown_and_only_ones_own(monkeypatch):
    announced = []
    monkeypatch.setattr("games.moderation.public.news.announce_player", announced.append)
    ana = person()
    shown, others = sanction(ana, "warning"), sanction(person(), "warning")
    form = read_form(ana)
    sanction(ana, "warning")
    browser_of(ana).post("/standing/read/", {"sanction": [*form["sanction"], others.pk, "x"]})
    assert list(Sanction.objects.exclude(seen_at=None)) == [shown]
    assert announced == [ana.pk]
    assert has_notice(ana)
    browser_of(ana).post("/standing/read/", read_form(ana))
    assert not has_notice(ana)


def test_a_banned_guest_appeals_once_and_reads_the_answer():
    ana = person()
    ban = sanction(ana, "ban")
    client, path = browser_of(ana), f"/standing/{ban.pk}/appeal/"
    assert browser_of(person()).post(path, {"text": "Not mine"}).status_code == 404
    too_long = client.post(path, {"text": "x" * 1001})
    assert (too_long.status_code, "x" * 1001 in too_long.text) == (422, True)
    for text in ("Sorry", "Again"):
        client.post(path, {"text": text})
    assert Appeal.objects.get().text == "Sorry"
    Appeal.objects.update(decided_at=NOW, granted=True, answer="Behave now")
    Sanction.objects.update(lifted_at=NOW)
    assert has_notice(ana)
    assert "Behave now" in html_of("/standing/", ana)
    client.post("/standing/read/", read_form(ana))
    assert not has_notice(ana)


def test_only_the_reporter_is_told_the_outcome():
    ana, rude = person(), person("Rude")
    report_by(ana, rude)
    assert not has_notice(ana)
    Report.objects.update(closed_at=NOW, upheld=True)
    assert (has_notice(ana), has_notice(rude)) == (True, False)
    assert "agreed with your report" in html_of("/standing/", ana)
    assert "Ana" not in html_of("/standing/", rude)
    assert Report.objects.get().told_at is None
    browser_of(ana).post("/standing/read/", read_form(ana))
    assert not has_notice(ana)


def test_a_ban_refuses_changes_with_the_reason_and_leaves_the_rest(client, zana):
    sanction(zana, "ban", hours=5)
    rude = member("Rude")
    closed = ("/play/", "/practice/", "/games/import/", "/accounts/settings/", report_path(rude))
    for path in (*closed, "/players/Rude/follow/"):
        answer = client.post(path)
        assert answer.status_code == 403
        assert re.search("Called <b>names</b> Ends in 5 hours", words(answer.text))
    assert (
        client.post(report_path(rude), headers={"HX-Request": "true"})["HX-Redirect"]
        == "/standing/"
    )
    assert client.get("/players/Rude/").status_code == 200
    assert client.post("/language/", {"language": "en"}).status_code == 302
    assert client.post("/accounts/settings/data/").status_code == 200
    client.post("/accounts/settings/delete/", {"password": PASSWORD})
    assert not User.objects.filter(username="Zana").exists()
    assert client.post("/practice/").status_code == 403


def test_logging_out_does_not_end_a_ban_in_that_browser(client, zana):
    sign_up(Client(), "Sister")
    sanction(zana, "ban")
    client.post("/accounts/logout/")
    answer = client.post("/play/")
    assert (answer.status_code, "Called" in answer.text) == (403, False)
    assert sign_up(client, "Zana2").status_code == 403
    log_in(client, "Sister")
    assert client.post("/practice/").status_code == 302
    client.post("/accounts/logout/")
    assert client.post("/play/").status_code == 403
    Sanction.objects.update(lifted_at=timezone.now())
    assert client.post("/play/").status_code == 302


def test_a_typed_code_lets_the_banned_watch_and_seats_nobody(client, zana):
    code, _ = waiting_room(1)
    sanction(zana, "ban")
    assert client.post("/join/", {"code": code.lower()}).url == f"/r/{code}/"
    assert client.post("/join/", {"code": "?"}).url == "/"
    client.post("/accounts/logout/")
    assert client.post("/join/", {"code": code}).url == f"/r/{code}/"
    assert RoomSeat.objects.count() == 1


def test_seating_itself_refuses_the_banned():
    banned, (code, _) = person(), waiting_room(1)
    sanction(banned, "ban")
    with refused(Problem.BANNED, code):
        api.join(code, banned, NOW)
    for opener in (buttons.quick_play, buttons.practise, buttons.create_room):
        with pytest.raises(RoomError, match="BANNED"):
            opener(banned, NOW, teams=True)
    code, players = finished_room()
    sanction(players[0], "ban")
    with refused(Problem.BANNED, code):
        api.ask_rematch(code, players[0].pk, NOW)


def test_the_muted_change_neither_name_nor_bio(client, zana):
    guest = person()
    sanction(guest, "mute")
    sanction(zana, "mute")
    assert "while you are muted" in browser_of(guest).post("/name/", {"name": "Loud"}).text
    assert "while you are muted" in client.post("/accounts/settings/", {"bio": "Loud"}).text
    client.post("/accounts/settings/", {"country": "AL"})
    assert list(User.objects.values_list("country", "bio")) == [("AL", "")]
    assert not Player.objects.filter(name="Loud").exists()


def test_after_a_name_reset_the_old_name_still_logs_in_and_is_nobodys(zana):
    User.objects.filter(pk=zana.user_id).update(username="Ariu12", name_key="arlul2")
    change_likeness(zana, name="Ariu12")
    sanction(zana, "name", removed="Zana")
    assert "is taken" in sign_up(Client(), "zana").text
    client = Client()
    log_in(client, "Zana", "not the password")
    assert logged_in_as(client) is None
    log_in(client, "zana")
    assert "Your name is now Ariu12" in words(client.get("/standing/").text)


def test_the_freeze_holds_through_sign_up_and_the_reset_account_then_chooses_a_name():
    desk, guest = Desk(), person("Rude")
    desk.do("reset_name", guest.pk)
    desk.do("mute", guest.pk, term="day")
    client, neutral = browser_of(guest), Player.objects.get(pk=guest.pk).name.replace(" ", "")
    assert f"Sign up as {neutral}" in sign_up(client, "Ruder").text
    sign_up(client, neutral)
    assert "once your mute has ended" in client.get("/standing/").text
    assert "while you are muted" in client.post("/standing/name/", {"name": "Ruder"}).text
    guest.sanctions.filter(kind="mute").update(until=timezone.now())
    for bad in ("Rude", "mira", "Two words", "x" * 21, ""):
        assert client.post("/standing/name/", {"name": bad}).status_code == 422
    for name in ("Polite", "Again"):
        assert (
            "Your name is Polite"
            in client.post("/standing/name/", {"name": name}, follow=True).text
        )
    other = Client()
    log_in(other, "Polite")
    assert logged_in_as(other) == Player.objects.get(pk=guest.pk).name == "Polite"


def test_an_account_whose_name_was_not_reset_keeps_it(client, zana):
    client.post("/standing/name/", {"name": "Other"})
    assert logged_in_as(client) == "Zana"


def test_a_removed_player_reads_the_reason_and_a_granted_appeal_lets_them_back():
    desk, (code, (_, rude)) = Desk(), waiting_room(2)
    assert "The player will read it" in desk.read("remove", code, rude.pk)
    desk.do("remove", code, rude.pk, reason="Stalling on purpose")
    removal = standing_of(rude.pk, timezone.now()).unseen
    assert (removal.reason, has_notice(rude)) == ("Stalling on purpose", True)
    browser_of(rude).post(f"/standing/{removal.pk}/appeal/", {"text": "My line was slow"})
    page = html_of("/standing/", rude)
    assert all(text in page for text in ("Stalling on purpose", code, "/help/#moderation"))
    desk.do("grant", Appeal.objects.get().pk)
    api.join(code, rude, NOW)
    assert buttons.room_of(rude).code == code


def test_the_reason_of_a_removal_that_was_only_for_the_log_stays_there():
    code, (_, rude) = waiting_room(2)
    with api.editing(code) as room:
        room.shut_out(rude.pk, NOW, by_moderator=True)
        Warrant(None, "Ana reported him", NOW).log(Act.REMOVE, rude, room_code=code)
    for path in ("/", "/standing/", f"/r/{code}/"):
        assert "reported him" not in html_of(path, rude)


def test_a_mute_that_ran_out_unread_is_news_until_it_is_dismissed():
    ana = person()
    mute = sanction(ana, "mute", hours=-1)
    assert (standing_of(ana.pk, timezone.now()), has_notice(ana)) == (Standing(unseen=mute), True)
    browser_of(ana).post("/standing/read/", read_form(ana))
    assert (standing_of(ana.pk, timezone.now()), has_notice(ana)) == (Standing(), False)


@pytest.mark.parametrize("answer", ["grant", "refuse"])
def test_an_appeals_answer_is_news_at_the_table_until_it_is_dismissed(answer):
    ana = person()
    given, client = sanction(ana, "warning"), browser_of(ana)
    for _ in range(2):
        sent = client.post(f"/standing/{given.pk}/appeal/", {"text": "Sorry"}, follow=True)
        assert "Your appeal is sent" in sent.text
    assert standing_of(ana.pk, timezone.now()) == Standing()
    Desk().do(answer, Appeal.objects.get().pk)
    assert standing_of(ana.pk, timezone.now()) == Standing(unseen=given, answered=True)
    client.post("/standing/read/", read_form(ana))
    assert standing_of(ana.pk, timezone.now()) == Standing()
