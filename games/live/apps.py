"""Connects the sockets to what happens in pages."""

from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.http import HttpRequest


class LiveConfig(AppConfig):
    name = "games.live"

    def ready(self) -> None:
        from accounts import dossiers, online  # noqa: PLC0415
        from accounts.players import sessions_ended  # noqa: PLC0415
        from games.live import running  # noqa: PLC0415
        from games.live.cluster.news import session_digest  # noqa: PLC0415
        from games.table import broadcast  # noqa: PLC0415

        def end_session(request: HttpRequest, **_: Any) -> None:
            # Logging in replaces the session too; the cookie still names the one that ends.
            if key := request.COOKIES.get(settings.SESSION_COOKIE_NAME):
                end_sessions([key])

        def end_sessions(keys: list[str], **_: Any) -> None:
            for key in keys:
                running.announce(broadcast.Announcement("session", session_digest(key)))

        dossiers.register(online.PresenceDossier())
        sessions_ended.connect(end_sessions, weak=False)
        broadcast.listen(running.announce)
        user_logged_in.connect(end_session, weak=False)
        user_logged_out.connect(end_session, weak=False)
