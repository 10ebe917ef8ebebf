from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from accounts.players import player_of
from accounts.standing import standing_of
from games.moderation import roles
from games.moderation.audit import Warrant
from games.moderation.refusals import ActRefusedError, Obstacle
from murlan_site.management.base import account_called, failing_as, require_site


class Command(BaseCommand):
    help = "Make an account a moderator or an admin, or an ordinary account again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="an account that has signed up")
        role = parser.add_mutually_exclusive_group()
        role.add_argument("--admin", action="store_true", help="also a superuser and staff")
        role.add_argument("--revoke", action="store_true", help="take every role away")
        parser.add_argument("--reason", default="By the site's host", help="for the audit log")

    @failing_as("Nobody's role was changed")
    def handle(self, *, name: str, admin: bool, revoke: bool, reason: str, **_: Any) -> None:
        require_site()
        user, now = account_called(name), timezone.now()
        if not revoke and standing_of(player_of(user).pk, now).ban:
            raise CommandError(f"{user.username} is banned.")
        role = "an ordinary player" if revoke else "an admin" if admin else "a moderator"
        try:
            if revoke:
                roles.revoke(Warrant(None, reason, now), user)
            else:
                roles.appoint(Warrant(None, reason, now), user, admin=admin)
        except ActRefusedError as refused:
            if refused.why is not Obstacle.DONE:
                raise CommandError(refused.why.value) from None
            self.stdout.write(f"{user.username} is already {role}.")
        else:
            self.stdout.write(f"{user.username} is now {role}.")
