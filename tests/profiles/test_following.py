from accounts.models import Follow
from games.profiles import following
from tests.play.games import person
from tests.profiles.pages import browser_of, ended, html_of, member, words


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


def test_home_offers_to_follow_recent_registered_mates():
    ana, guest = member("Ana"), person("Ujku 12")
    ended(ana, member("Besa"), guest)
    html = html_of("/", ana)
    assert 'action="/players/Besa/follow/"' in html
    assert "Ujku" not in html
    after = browser_of(ana).post("/players/Besa/follow/", {"back": "home"}, follow=True)
    assert "Recent table-mates B Besa Following" in words(after.text)


def test_a_guest_is_offered_nobody_to_follow():
    guest = person("Ujku 12")
    ended(guest, member("Besa"))
    html = html_of("/", guest)
    assert "Besa" not in html
