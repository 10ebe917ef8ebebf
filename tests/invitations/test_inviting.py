"""Who may invite whom, what each side is shown, and when an invitation is over."""

import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from accounts import online
from accounts.handles import handle_of
from accounts.models import Player, Sanction, User
from games.conduct.blocks import Distance, keep_distance
from games.invitations import api, validity
from games.invitations.acquaintances import LATELY, acquaintances_of
from games.invitations.dossier import KEPT_FOR, Invitations
from games.invitations.invitees import OFFERED, invitees_for
from games.invitations.models import Invitation
from games.invitations.notices import waiting_for
from games.membership.deleting import delete_player
from games.membership.guests import adopt
from games.play.models import Ending, Game, Seat
from games.play.policies import PRIVATE
from games.rooms import api as rooms
from games.rooms.models import RoomSeat
from games.rooms.snapshots import load_room
from tests.play.games import person
from tests.profiles.pages import browser_of, ended, html_of, member, words
from tests.rooms import buttons

pytestmark = pytest.mark.django_db

now = timezone.now


@pytest.fixture
def besa():
    return member("Besa")


@pytest.fixture
def ana(besa):
    return follower_of(besa, "Ana")


@pytest.fixture
def code(ana, besa):
    """Ana's room, to which she has invited Besa."""
    return api.invite(ana, besa, now())


def follower_of(followed, name):
    follower = member(name)
    follower.follows.create(followed=followed)
    return follower


def notice(player):
    return waiting_for([player.pk], now()).get(player.pk)


def states(sender, code, listed=()):
    return {row.person.name: row.state for row in invitees_for(sender, code, now(), listed)}


def answer(player, how, pk=None, **options):
    path = f"/invitations/{pk or notice(player).id}/{how}/"
    return browser_of(player).post(path, follow=True, **options)


def sanction(player, kind):
    return Sanction.objects.create(player=player, kind=kind, given_at=now())


def hide(player):
    User.objects.filter(player=player).update(shows_online=False)


def test_one_tap_opens_a_private_room_and_one_tap_sits_down_in_it(ana, besa):
    assert 'data-action="invite"' in html_of("/players/Besa/", ana)
    sent = browser_of(ana).post(f"/invite/{handle_of(besa.pk)}/", follow=True)
    room = buttons.room_of(ana)
    assert (room.policy, sent.redirect_chain[-1][0]) == (PRIVATE, room.get_absolute_url())
    assert states(ana, room.code) == {"Besa": "invited"}
    for page in ("/", "/rules/"):
        html = html_of(page, besa)
        assert html.count('id="invitation"') == 1
        assert "Ana invites you 2 vs 2 · Standard · to 21" in words(html)
        assert room.code not in html
    assert answer(besa, "accept").redirect_chain[-1][0] == room.get_absolute_url()
    assert (notice(besa), states(ana, room.code)) == (None, {"Besa": "seated"})


def test_guests_who_have_played_together_can_invite_each_other_for_a_week():
    one, other = person("One"), person("Other")
    ended(one, other)
    assert (acquaintances_of(one, now()), acquaintances_of(other, now())) == ([other], [one])
    api.invite(one, other, now())
    assert "One invites you" in words(html_of("/help/", other))
    assert acquaintances_of(one, now() + LATELY) == []


def test_someone_whose_seat_had_changed_hands_never_met_a_later_newcomer():
    early, all_along, heir, late = map(person, ("Early", "All", "Heir", "Late"))
    game = Game.objects.get(public_id=ended(early, all_along))
    Seat.objects.filter(number__in=(0, 2)).update(replaced=True)
    game.seats.create(number=0, player=heir, occupant="guest", after_seq=10)
    game.seats.create(number=2, player=late, occupant="guest", after_seq=20)
    assert acquaintances_of(early, now()) == [all_along]
    assert acquaintances_of(late, now()) == [heir, all_along]


def test_being_followed_gives_no_right_to_invite(ana, besa):
    assert 'data-action="invite"' not in html_of("/players/Ana/", besa)
    refused = browser_of(besa).post(f"/invite/{handle_of(ana.pk)}/", follow=True)
    assert "You can invite people whom you follow" in refused.text
    assert (buttons.room_of(besa), notice(ana)) == (None, None)


def test_only_someone_with_a_seat_there_lists_and_invites_to_a_table(code, besa):
    outsider = browser_of(follower_of(besa, "Outsider"))
    assert outsider.get(f"/r/{code}/invite/").status_code == 204
    refused = outsider.post(f"/r/{code}/invite/{handle_of(besa.pk)}/")
    assert (refused.status_code, refused.text) == (409, "You have no seat at this table.")


def test_an_invitation_is_of_use_to_its_recipient_alone(code, besa):
    pk, thief = notice(besa).id, member("Thief")
    for how in ("accept", "decline"):
        assert code not in answer(thief, how, pk).text
    assert (buttons.room_of(thief), notice(besa).id) == (None, pk)


@pytest.mark.parametrize(
    "path",
    ["/invite/%00/", "/r/%00/invite/x/", "/r/NOROOM/invite/x/", f"/invitations/{9**99}/accept/"],
)
def test_a_made_up_address_is_no_fault(ana, path):
    assert browser_of(ana).post(path).status_code in (302, 404, 409)
    assert buttons.room_of(ana) is None


def test_a_table_makes_one_notice_however_often_and_by_whomever_it_is_offered(code, ana, besa):
    mate = follower_of(besa, "Mate")
    rooms.join(code, mate, now())
    for sender in (ana, ana, mate):
        assert api.invite(sender, besa, now()) == code
    assert Invitation.objects.count() == 2
    answer(besa, "decline")
    assert notice(besa) is None


def test_several_senders_are_shown_one_at_a_time(code, besa):
    api.invite(follower_of(besa, "Later"), besa, now())
    assert notice(besa).sender == "Ana"
    answer(besa, "decline")
    assert notice(besa).sender == "Later"


def test_a_decline_is_told_and_is_not_followed_by_nagging(code, ana, besa):
    answer(besa, "decline")
    assert states(ana, code) == {"Besa": "declined"}
    with pytest.raises(api.InvitationError, match=r"Besa has declined\. Try again in 30 minutes"):
        api.invite(ana, besa, now())
    mate = follower_of(besa, "Mate")
    rooms.join(code, mate, now())
    api.invite(mate, besa, now())
    assert notice(besa) is None
    Invitation.objects.update(declined_at=F("declined_at") - api.DECLINE_LASTS)
    api.invite(ana, besa, now())
    assert notice(besa).sender == "Ana"


def test_someone_who_hides_is_invited_by_those_they_follow_and_declines_unseen(ana, besa):
    hide(besa)
    besa.follows.create(followed=ana)
    code = api.invite(ana, besa, now())
    answer(besa, "decline")
    assert states(ana, code) == {"Besa": "invited"}
    rooms.leave(code, ana.pk, now())
    assert states(ana, api.invite(ana, besa, now())) == {"Besa": "invited"}
    assert notice(besa) is None


UNWELCOME = {
    "block": lambda ana, besa: keep_distance(besa.pk, ana.pk, Distance.BLOCK),
    "mute": lambda ana, besa: keep_distance(besa.pk, ana.pk, Distance.MUTE),
    "hiding": lambda ana, besa: hide(besa),
    "ban": lambda ana, besa: sanction(besa, "ban"),
}


@pytest.mark.parametrize("cause", UNWELCOME)
@pytest.mark.parametrize("first", [True, False])
def test_an_unwelcome_invitation_is_never_shown_and_looks_unanswered(ana, besa, cause, first):
    if first:
        UNWELCOME[cause](ana, besa)
    sent = browser_of(ana).post(f"/invite/{handle_of(besa.pk)}/", follow=True)
    if not first:
        UNWELCOME[cause](ana, besa)
        assert notice(besa) is None
        validity.expire(now())
    besa.avoidances.all().delete()
    besa.sanctions.all().delete()
    User.objects.update(shows_online=True)
    validity.expire(now())
    assert notice(besa) is None
    assert "You have invited Besa." in sent.text
    assert states(ana, buttons.room_of(ana).code) == {"Besa": "invited"}
    assert list(Invitations().export(besa)["invitations_received"]) == []
    assert [set(row) for row in Invitations().export(ana)["invitations_sent"]] == [
        {"to", "sent_at"}
    ]


def test_a_block_of_someone_else_at_an_open_table_is_not_betrayed(ana, besa):
    code, foe = buttons.create_room(ana, now(), teams=True), person("Foe")
    rooms.set_open(code, ana.pk, now(), to_strangers=True)
    api.invite(ana, besa, now())
    keep_distance(besa.pk, foe.pk, Distance.BLOCK)
    rooms.join(code, foe, now())
    validity.expire(now())
    assert (notice(besa), states(ana, code)) == (None, {"Besa": "invited"})


@pytest.mark.parametrize(
    "bar",
    [lambda a, b: sanction(a, "mute"), lambda a, b: keep_distance(a.pk, b.pk, Distance.BLOCK)],
)
def test_a_muted_sender_or_one_who_blocks_invites_no_more(code, ana, besa, bar):
    ended(ana, besa)
    bar(ana, besa)
    assert (notice(besa), states(ana, code)) == (None, {})
    with pytest.raises(api.InvitationError):
        api.invite(ana, besa, now())


def _fill(code, _host):
    """Every seat, and the bench."""
    for number in range(15):
        rooms.join(code, person(f"Friend {number}"), now())


def _walk_away(code, ana):
    RoomSeat.objects.update(online=False, seen_at=now() - validity.SENDER_AWAY)


@pytest.mark.parametrize(
    ("ending", "reason"),
    [
        (_fill, "That table has no seat for you any more."),
        (lambda code, ana: rooms.leave(code, ana.pk, now()), "Ana has left that table."),
        (lambda code, ana: rooms.close(code, Ending.IDLE, now()), "This room has closed."),
        (_walk_away, "That invitation has expired."),
    ],
)
@pytest.mark.parametrize("swept", [True, False])
def test_it_expires_with_the_seat_and_a_late_tap_gets_the_reason(
    code, ana, besa, ending, reason, swept
):
    pk = notice(besa).id
    ending(code, ana)
    if swept:
        validity.expire(now())
        assert notice(besa) is None
    late = answer(besa, "accept", pk, headers={"Referer": "http://testserver/rules/"})
    assert reason in late.text
    assert late.redirect_chain == [("http://testserver/rules/", 302)]
    assert (buttons.room_of(besa), notice(besa)) == (None, None)


def test_it_leads_to_a_bots_seat_in_a_game_that_has_begun(code, ana, besa):
    rooms.start(code, ana.pk, now())
    validity.expire(now())
    assert notice(besa).under_way
    answer(besa, "accept", notice(besa).id)
    assert load_room(code).game.seat_of(besa.pk) is not None


def test_it_does_not_come_back_with_the_seat(code, ana, besa):
    _fill(code, ana)
    validity.expire(now())
    rooms.remove(code, ana.pk, load_room(code).bench[0].player_id, now())
    validity.expire(now())
    assert (notice(besa), states(ana, code)) == (None, {"Besa": ""})


def test_sitting_down_by_the_link_settles_it(code, besa):
    rooms.join(code, besa, now())
    validity.expire(now())
    rooms.leave(code, besa.pk, now())
    assert notice(besa) is None


def test_accepting_warns_of_a_live_seat_elsewhere(code, besa):
    old = buttons.create_room(besa, now(), teams=True)
    warning = answer(besa, "accept").text
    assert buttons.room_of(besa).code == old
    (action,) = re.findall(r'action="([^"]*)">\s*<h1>You already have a seat', warning)
    browser_of(besa).post(action, {"give_up": old})
    assert (buttons.room_of(besa).code, notice(besa)) == (code, None)


def test_an_invitation_to_a_running_public_game_gives_a_bots_seat(ana, besa):
    code = buttons.quick_play(ana, now(), teams=True)
    rooms.start_if_due(code, now() + timedelta(seconds=10))
    api.invite(ana, besa, now())
    assert notice(besa).under_way
    answer(besa, "accept")
    assert buttons.room_of(besa).game.seats.filter(player=besa).exists()


def test_the_limits_say_when_to_try_again_and_open_no_room(ana, besa):
    for _ in range(api.SENT_TO_ONE.most):
        rooms.leave(api.invite(ana, besa, now()), ana.pk, now())
    with pytest.raises(api.InvitationError, match=r"invited Besa often enough\. Try again in"):
        api.invite(ana, besa, now())
    for _ in range(api.SENT.most - api.SENT_TO_ONE.most):
        api.SENT.spend(str(ana.pk))
    other = ana.follows.create(followed=member("Other")).followed
    with pytest.raises(api.InvitationError, match=r"many invitations\. Try again in"):
        api.invite(ana, other, now())
    assert buttons.room_of(ana) is None


def test_the_list_is_short_and_its_rows_keep_their_places(ana, besa):
    for number in range(OFFERED):
        ana.follows.create(followed=member(f"Friend{number}"))
    code = buttons.create_room(ana, now(), teams=True)
    before = invitees_for(ana, code, now(), [])
    assert len(before) == OFFERED
    api.invite(ana, before[-1].person, now())
    after = states(ana, code, [row.handle for row in before])
    assert list(after) == [*(row.person.name for row in before), "Besa"]


def test_those_online_come_first_unless_they_hide_or_block(ana, besa):
    hider, blocker, _ = (
        ana.follows.create(followed=member(name)).followed for name in ("Hider", "Blocker", "Off")
    )
    hide(hider)
    keep_distance(blocker.pk, ana.pk, Distance.BLOCK)
    online.renew([besa.pk, hider.pk, blocker.pk], now())
    rows = invitees_for(ana, buttons.create_room(ana, now(), teams=True), now(), [])
    assert [row.person.name for row in rows] == ["Besa", "Off", "Blocker", "Hider"]
    assert [row.online for row in rows] == [True, False, False, False]


def test_a_guests_invitation_follows_them_into_their_account(ana):
    guest, account = person("Guest"), member("Account")
    ended(ana, guest)
    api.invite(ana, guest, now())
    adopt(guest, account.user, now())
    assert (notice(guest), notice(account).sender) == (None, "Ana")


def test_invitations_go_with_an_account_and_a_day_after_they_are_over(code, ana, besa):
    answer(besa, "decline")
    api.invite(follower_of(besa, "Other"), besa, now())
    Invitations().clean(now() + KEPT_FOR, 100)
    assert Invitation.objects.get().sender.name == "Other"
    delete_player(Player.objects.get(name="Other"), now())
    assert not Invitation.objects.exists()


def test_without_invitations_asking_and_expiring_take_one_query(django_assert_num_queries):
    with django_assert_num_queries(2):
        assert waiting_for(range(1, 100), now()) == {}
        validity.expire(now())
