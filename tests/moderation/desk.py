"""A moderator at work, in a few words."""

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from accounts.models import Sanction
from games.moderation import roles
from games.moderation.audit import Warrant
from games.moderation.models import Appeal, AuditEntry, Report
from tests.play.games import NOW
from tests.ratings.tables import member


class Desk:
    """A moderator's browser."""

    def __init__(self, name="Mira", *, admin=False):
        self.player = member(name)
        self.user = self.player.user
        roles.appoint(Warrant(None, "Trusted", NOW), self.user, admin=admin)
        self.client = Client()
        self.client.force_login(self.user)

    def get(self, route, *args, **query):
        return self.client.get(address(route, *args), query)

    def read(self, route, *args, **query):
        response = self.get(route, *args, **query)
        assert response.status_code == 200
        return response.text

    def post(self, route, *args, reason="Rude", **fields):
        return self.client.post(address(route, *args), {"reason": reason, **fields})

    def do(self, route, *args, **fields):
        response = self.post(route, *args, **fields)
        assert response.status_code == 302, response.text


def address(route, *args):
    return reverse(f"moderation_{route}" if route else "moderation", args=args)


def logged():
    """The acts of moderators, oldest first."""
    entries = AuditEntry.objects.exclude(moderator_id=None).order_by("pk")
    return list(entries.values_list("act", flat=True))


def report(player, reporter=None, complaint="insult", **columns):
    columns.setdefault("created_at", NOW)
    return Report.objects.create(player=player, reporter=reporter, complaint=complaint, **columns)


def sanction(player, kind="mute"):
    return Sanction.objects.create(player=player, kind=kind, reason="Rude", given_at=timezone.now())


def appeal(given, text="It was my brother"):
    return Appeal.objects.create(sanction=given, text=text, created_at=NOW)
