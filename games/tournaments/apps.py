from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "games.tournaments"

    def ready(self) -> None:
        from accounts import dossiers  # noqa: PLC0415
        from games.rooms.api import register_part  # noqa: PLC0415
        from games.tournaments import dossier, models, tables  # noqa: PLC0415 (and the chore)

        dossiers.register(dossier.Tournaments())
        for policy in (models.TOURNAMENT, models.DUPLICATE):
            register_part(policy, tables.part_of)
