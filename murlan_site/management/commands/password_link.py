"""`murlan password_link NAME`."""

from typing import Any, Final

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from games.moderation.audit import Warrant
from games.moderation.refusals import ActRefusedError
from games.moderation.resetting import issue_reset_path
from murlan_site.management.base import account_called, failing_as, require_site

_USUAL_ADDRESS: Final = "http://127.0.0.1:8000"


class Command(BaseCommand):
    help = "Print a link at which the owner of an account chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="an account that has signed up")
        parser.add_argument("--reason", default="By the site's host", help="for the audit log")

    def handle(self, *, name: str, reason: str, **_: Any) -> None:
        with failing_as("No link was made"):
            require_site()
            user = account_called(name)
            try:
                path = issue_reset_path(Warrant(None, reason, timezone.now()), user)
            except ActRefusedError as refused:
                raise CommandError(refused.why.value) from None
        self.stdout.write((settings.MURLAN_PUBLIC_URL or _USUAL_ADDRESS) + path)
        advice = f"It opens the account {user.username} once, within 24 hours: send it privately."
        if not settings.MURLAN_PUBLIC_URL:
            advice += f" If they reach the site elsewhere, put that in place of {_USUAL_ADDRESS}."
        self.stderr.write(advice, str)
