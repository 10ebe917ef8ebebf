import re

import pytest
from django.utils import timezone

from accounts import online
from accounts.models import Avoidance, Follow
from games.lobby import panels
from games.play.policies import QUICK
from games.rooms import api
from games.rules import STANDARD
from tests.profiles.pages import browser_of, ended, html_of, member, replays, words
from tests.rooms import buttons

pytestmark = pytest.mark.django_db


def rows(html, name):
    return re.search(rf'<ul id="{name}".*?</ul>', html)[0]


def opened(host):
    code = buttons.create_room(host, timezone.now(), teams=True)
    api.set_open(code, host.pk, timezone.now(), to_strangers=True)
    return code


def running(player):
    spec = api.TableSpec(policy=QUICK, rules=STANDARD, reserved={0: player}, at_once=True)
    return api.open_table(spec, timezone.now())


def hide(player):
    player.user.shows_online = False
    player.user.save()


def test_an_empty_site_draws_no_panel_and_no_count():
    html = html_of("/")
    drawn = [" hidden" not in panel for panel in re.findall('<section class="panel[^>]*>', html)]
    assert drawn == [False] * 3
    assert '<p id="online" hidden></p>' in html


def test_the_count_has_neither_bots_nor_those_who_hide():
    people = [member(name) for name in ("Ana", "Besa", "Shy")]
    hide(people[2])
    running(people[0])
    online.renew([one.pk for one in people], timezone.now())
    assert '<p id="online">2 online</p>' in html_of("/")


def test_an_open_table_tells_its_terms_and_one_tap_sits_down():
    code, besa = opened(member("Ana")), member("Besa")
    row = rows(html_of("/", besa), "open-tables")
    assert words(row) == "Ana Sit down 2 vs 2 · Standard · to 21 3 free seats · 15 s a move"
    browser_of(besa).post(re.search('formaction="(.*?)"', row)[1])
    assert buttons.room_of(besa).code == code


def test_nobody_is_offered_their_own_table():
    code = running(ana := member("Ana"))
    for name in ("open-tables", "live-game"):
        assert code in rows(html_of("/"), name)
        assert code not in rows(html_of("/", ana), name)


def test_quick_tables_never_crowd_out_a_hosts():
    for number in range(panels.MOST_HOSTED + panels.MOST_QUICK):
        running(member(f"Quick{number}"))
    code = opened(member("Ana"))
    tables = panels.read_board(timezone.now()).tables
    assert (tables[0].code, len(tables)) == (code, 1 + panels.MOST_QUICK)


def test_whoever_hides_is_never_named_and_only_a_table_that_they_opened_is_listed():
    host, quick = member("Ana"), member("Besa")
    hosted, public = opened(host), running(quick)
    hide(host)
    hide(quick)
    html = html_of("/")
    assert hosted in html
    assert not [told for told in (public, "Ana", "Besa") if told in html]


def test_a_friend_does_not_lead_to_the_public_table_of_someone_who_hides():
    me, ana, shy = map(member, ("Me", "Ana", "Shy"))
    Follow.objects.create(follower=me, followed=ana)
    online.renew([ana.pk], timezone.now())
    api.join(code := running(ana), shy, timezone.now())
    assert code in rows(html_of("/", me), "friends")
    hide(shy)
    assert code not in html_of("/", me)


def test_a_block_changes_no_list_but_the_blocked_ones_friends():
    ana, besa = member("Ana"), member("Besa")
    opened(ana)
    Follow.objects.create(follower=besa, followed=ana)
    online.renew([ana.pk], timezone.now())
    before = html_of("/", besa)
    Avoidance.objects.create(player=ana, avoided=besa, blocked=True)
    after = html_of("/", besa)
    assert rows(before, "open-tables") == rows(after, "open-tables")
    assert ("Ana" in rows(before, "friends"), "Ana" in rows(after, "friends")) == (True, False)


def test_a_friend_can_be_joined_watched_or_invited_and_no_private_code_is_told():
    me, *friends = map(member, ("Me", "Ana", "Besa", "Dori", "Era"))
    Follow.objects.bulk_create(Follow(follower=me, followed=one) for one in friends)
    now = timezone.now()
    online.renew([one.pk for one in friends[:3]], now)
    opened(friends[0])
    full = running(friends[1])
    for number in range(3):
        api.join(full, member(f"Late{number}"), now)
    private = buttons.create_room(friends[2], now, teams=True)
    html = html_of("/", me)
    assert words(rows(html, "friends")) == "A Ana Join : Ana B Besa Watch : Besa D Dori Invite"
    assert private not in html


def test_home_leads_to_ones_three_last_games():
    ana = member("Ana")
    games = [ended(ana) for _ in range(4)]
    assert [key for key in replays(html_of("/", ana)) if key in games] == games[:0:-1]


def test_the_board_takes_as_many_queries_for_many_tables_as_for_one(django_assert_num_queries):
    for number in range(5):
        running(member(f"Quick{number}"))
        with django_assert_num_queries(6):
            panels.read_board(timezone.now())


def test_a_row_that_is_still_shown_does_not_lead_into_a_room_that_is_private_again(client):
    ana = member("Ana")
    code = opened(ana)
    assert 'name="from_list"' in client.get("/").text
    api.set_open(code, ana.pk, timezone.now(), to_strangers=False)
    answer = client.post(f"/r/{code}/join/", {"from_list": 1}, follow=True)
    assert answer.redirect_chain == [("/", 302)]
    assert "no longer open to everyone" in answer.text
    assert len(api.rooms_of(ana)[0].people()) == 1


def test_a_tap_on_a_table_that_has_filled_gets_the_reason_on_the_home_page(client):
    code = opened(member("Ana"))
    for name in ("Besnik", "Zana", "Vera"):
        api.join(code, member(name), timezone.now())
    answer = client.post(f"/r/{code}/join/", {"from_list": 1}, follow=True)
    assert (answer.redirect_chain, "no seat for you" in answer.text) == ([("/", 302)], True)
