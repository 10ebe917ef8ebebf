"""An app of its own, for its template tags and for a moment at start-up."""

from django.apps import AppConfig


class PublicConfig(AppConfig):
    name = "games.moderation.public"
    label = "moderation_public"

    def ready(self) -> None:
        from accounts import dossiers  # noqa: PLC0415
        from games.moderation.public.dossier import ReportsAndAppeals  # noqa: PLC0415

        dossiers.register(ReportsAndAppeals())
