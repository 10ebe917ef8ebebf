from datetime import timedelta

import pytest
from django.utils import timezone

from accounts import online
from accounts.models import Avoidance, Player, Presence, User
from games.membership.deleting import delete_player
from games.membership.guests import adopt
from games.membership.retention import GUESTS_WAIT, clean

pytestmark = pytest.mark.django_db
NOW = timezone.now()


def member(name, **choices):
    return Player.objects.create(name=name, user=User.objects.create(username=name, **choices))


def test_someone_is_online_for_a_minute_from_each_renewal():
    ana, ben = member("Ana").pk, member("Ben").pk
    online.renew([ana, ben], NOW)
    online.renew([ana], NOW + timedelta(seconds=30))
    assert online.online_among([ana, ben], None, NOW + timedelta(seconds=59)) == {ana, ben}
    assert online.online_among([ana, ben], None, NOW + online.LASTS) == {ana}


def test_whoever_hides_or_has_blocked_the_viewer_is_not_shown():
    viewer, ana, shy = member("Viewer"), member("Ana"), member("Shy", shows_online=False)
    Avoidance.objects.create(player=ana, avoided=viewer, blocked=True)
    online.renew(both := [ana.pk, shy.pk], NOW)
    assert online.online_among(both, viewer, NOW) == set()
    assert online.online_among(both, None, NOW) == {ana.pk}


def test_nothing_is_kept_of_the_deleted_of_a_guest_who_logged_in_or_of_who_has_gone():
    ana, ben, guest = member("Ana"), member("Ben"), Player.objects.create(name="Guest")
    online.renew([ana.pk, ben.pk, guest.pk], NOW)
    delete_player(ana, NOW)
    online.renew([ana.pk], NOW)
    adopt(guest, ben.user, NOW)
    assert [row.player for row in Presence.objects.all()] == [ben]
    clean(NOW + online.LASTS)
    assert not Presence.objects.exists()


def test_a_guest_is_not_cleared_away_while_online():
    guest = Player.objects.create(name="Guest", created_at=NOW - GUESTS_WAIT)
    online.renew([guest.pk], NOW)
    clean(NOW)
    assert Player.objects.exists()
    clean(NOW + online.LASTS)
    assert not Player.objects.exists()
