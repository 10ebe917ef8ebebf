from django.apps import AppConfig


class DailyConfig(AppConfig):
    name = "games.daily"

    def ready(self) -> None:
        from accounts import dossiers  # noqa: PLC0415
        from games.daily import dossier  # noqa: PLC0415 (and with it the chores)

        dossiers.register(dossier.DailyDeals())
