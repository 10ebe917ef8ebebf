from django.apps import AppConfig


class ClubsConfig(AppConfig):
    name = "games.clubs"

    def ready(self) -> None:
        from accounts import dossiers  # noqa: PLC0415
        from games.clubs import api, dossier, models  # noqa: PLC0415 (and the notebook's chores)
        from games.rooms.api import register_keeper  # noqa: PLC0415

        dossiers.register(dossier.Clubs())
        register_keeper(models.CLUB, api.keep_of)
