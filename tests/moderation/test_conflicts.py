import pytest
from django.contrib.auth.models import Permission
from django.test import Client

from accounts.models import Sanction, SanctionKind
from games.chat import messages as chat
from games.moderation import report_acts, roles, room_acts, sanctioning
from games.moderation.audit import Warrant
from games.moderation.models import Report
from games.moderation.refusals import ActRefusedError
from games.rooms import api
from games.rooms.models import ChatMessage, Room
from tests.moderation.desk import Desk, address, appeal, logged, report, sanction
from tests.play.games import NOW, person
from tests.ratings.tables import member, table
from tests.rooms import buttons

pytestmark = pytest.mark.django_db

FIELDS = {"term": "day", "text": "Hello"}


def acts_on(player):
    given = sanction(player)
    plea = appeal(given)
    direct = [(route, player.pk) for route in ("warn", "mute", "ban", "reset_name", "reset_bio")]
    return [*direct, ("lift", given.pk), ("grant", plea.pk), ("refuse", plea.pk)]


def acts_at(code, player):
    chat.say(code, player.pk, NOW, phrase="hello")
    filed = report(player, game=Room.objects.get(code=code).game)
    return [
        *((route, code) for route in ("notice", "lock", "unlock", "close")),
        ("remove", code, player.pk),
        ("delete", ChatMessage.objects.latest("pk").pk),
        ("resolve", filed.pk),
        ("dismiss", filed.pk),
    ]


def assert_forbidden(desk, acts):
    assert {act: desk.post(*act, **FIELDS).status_code for act in acts} == dict.fromkeys(acts, 403)
    assert logged() == []


def test_no_act_happens_on_a_get_or_without_a_reason():
    desk, player = Desk(admin=True), member()
    for act in [*acts_at(table(player), player), *acts_on(player), ("reset_link", player.pk)]:
        assert 'name="reason"' in desk.read(*act, reason="Rude", **FIELDS)
        assert "Give a reason" in desk.post(*act, reason=" \u200b", **FIELDS).text
    assert logged() == []


def test_nobody_acts_at_their_own_table_or_on_its_people():
    desk, opponent = Desk(), member()
    code = table(desk.player, opponent)
    assert_forbidden(desk, [*acts_at(code, opponent), *acts_on(opponent)])


def test_giving_up_the_seat_does_not_free_a_moderators_hands():
    desk, opponent = Desk(), member()
    code = table(desk.player, opponent)
    api.unseat(code, desk.player.pk, NOW)
    assert_forbidden(desk, [*acts_at(code, opponent), *acts_on(opponent)])


def test_not_even_an_admin_acts_on_themselves_or_a_moderator():
    admin, colleague = Desk(admin=True), Desk("Genti")
    code = buttons.create_room(colleague.player, NOW, teams=False)
    chat.say(code, colleague.player.pk, NOW, text="Hello")
    acts = [("remove", code, colleague.player.pk), ("delete", ChatMessage.objects.get().pk)]
    for player in (admin.player, colleague.player):
        acts += [*acts_on(player), ("reset_link", player.pk)]
    assert_forbidden(admin, acts)


def test_a_report_about_a_moderator_is_for_an_admin_alone():
    accused, colleague, admin = Desk(), Desk("Genti"), Desk("Arta", admin=True)
    filed = report(accused.player, person("Whistler"), details="Abuses power")
    for desk in (accused, colleague):
        assert "waits for someone else" in desk.read("reports")
        seen = desk.read("person", accused.player.pk) + desk.get("dismiss", filed.pk).text
        assert "Whistler" not in seen
        assert "Abuses power" not in seen
        assert_forbidden(desk, [("dismiss", filed.pk)])
    admin.do("dismiss", filed.pk)


def test_closing_all_reports_passes_over_those_about_ones_own_game():
    desk, opponent = Desk(), member()
    code = table(desk.player, opponent)
    own = report(opponent, game=Room.objects.get(code=code).game)
    report(opponent)
    other = report(opponent)
    desk.do("dismiss", other.pk, reports="on", through=other.pk)
    assert list(Report.objects.filter(closed_at=None)) == [own]


def test_the_acts_check_for_conflicts_themselves():
    desk, opponent = Desk(), member()
    code = table(desk.player, opponent)
    chat.say(code, opponent.pk, NOW, phrase="hello")
    room, warrant = Room.objects.get(code=code), Warrant(desk.user, "Losing", NOW)
    for act in (
        lambda: room_acts.close_room(warrant, code),
        lambda: room_acts.send_notice(warrant, room, "Hello"),
        lambda: room_acts.delete_message(warrant, ChatMessage.objects.get()),
        lambda: sanctioning.give(warrant, opponent, SanctionKind.BAN),
        lambda: sanctioning.lift(warrant, sanction(opponent)),
        lambda: report_acts.close_report(warrant, report(opponent, room=room), upheld=True),
    ):
        with pytest.raises(ActRefusedError):
            act()


def test_each_kind_of_act_needs_its_own_permission():
    desk, player = Desk(), member()
    roles.moderators_group().permissions.set(Permission.objects.filter(codename="oversee"))
    code = table(player)
    assert_forbidden(desk, [*acts_at(code, player), *acts_on(player)])
    assert desk.get("log").status_code == 403
    assert "data-act=" not in desk.read("room", code) + desk.read("person", player.pk)


def test_the_pages_are_closed_to_everyone_else():
    browser, banned = Client(), Desk()
    assert browser.get(address("")).url == "/accounts/login/?next=/moderation/"
    browser.force_login(member().user)
    assert browser.get(address("")).status_code == 403
    Sanction.objects.create(player=banned.player, kind="ban", given_at=NOW)
    assert banned.get("").status_code == 403
