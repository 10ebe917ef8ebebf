from accounts.models import Follow
from games.profiles import following
from tests.play.games import NOW, person
from tests.profiles.pages import browser_of, ended, html_of, member, words
from tests.rooms import buttons


def followed(player):
    return [other.name for other in following.followed_by(player)]


def test_following_twice_is_following_once_and_can_be_undone():
    ana, _ = member("Ana"), member("Besa")
    client = browser_of(ana)
    for _ in range(2):
        assert "Unfollow" in client.post("/players/besa/follow/", follow=True).text
    assert followed(ana) == ["Besa"]
    client.post("/players/Besa/follow/", {"follow": "no"})
    assert followed(ana) == []


def test_only_a_post_by_another_account_follows():
    ana = member("Ana")
    path = "/players/Ana/follow/"
    assert browser_of(person()).post(path).url == "/accounts/login/?next=/players/Ana/"
    assert browser_of(ana).post(path).url == "/players/Ana/"
    assert browser_of(member("Besa")).get(path).status_code == 405
    assert not Follow.objects.exists()


def test_the_limit_is_stated_when_it_is_reached(monkeypatch):
    monkeypatch.setattr(following, "MOST_FOLLOWED", 1)
    ana, _ = member("Ana"), member("Dori")
    following.follow(ana, member("Besa"))
    assert "up to 1 players" in browser_of(ana).post("/players/Dori/follow/", follow=True).text
    assert followed(ana) == ["Besa"]


def test_home_links_only_to_the_public_tables_of_those_you_follow():
    ana, besa, dori, era = map(member, ("Ana", "Besa", "Dori", "Era"))
    for other in (besa, dori, era):
        following.follow(ana, other)
    public = buttons.quick_play(besa, NOW, teams=True)
    hidden = [
        buttons.create_room(dori, NOW, teams=True),
        buttons.practise(era, NOW, teams=True),
        buttons.quick_play(member("Stranger"), NOW, teams=False),
    ]
    html = html_of("/", ana)
    assert f'href="/r/{public}/"' in html
    assert not [code for code in hidden if code in html]


def test_home_offers_to_follow_recent_registered_mates():
    ana, guest = member("Ana"), person("Ujku 12")
    ended(ana, member("Besa"), guest)
    html = html_of("/", ana)
    assert 'action="/players/Besa/follow/"' in html
    assert "Ujku" not in html
    after = browser_of(ana).post("/players/Besa/follow/", {"back": "home"}, follow=True)
    assert "Recent table-mates B Besa Following" in words(after.text)


def test_a_guests_home_loads_nothing_for_this():
    guest = person("Ujku 12")
    ended(guest, member("Besa"))
    html = html_of("/", guest)
    assert "people.css" not in html
    assert "Besa" not in html


def test_home_does_not_lead_to_the_table_of_someone_who_hides_by_way_of_a_neighbour():
    ana, besa, dori = map(member, ("Ana", "Besa", "Dori"))
    following.follow(besa, dori)
    code = buttons.quick_play(dori, NOW, teams=True)
    buttons.quick_play(ana, NOW, teams=True)
    assert code in html_of("/", besa)
    ana.user.shows_online = False
    ana.user.save()
    assert code not in html_of("/", besa)
