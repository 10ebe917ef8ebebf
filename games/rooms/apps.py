from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "games.rooms"

    def ready(self) -> None:
        from accounts import dossiers  # noqa: PLC0415
        from games.rooms import log, sweep  # noqa: F401, PLC0415 (it registers a chore)

        dossiers.register(log.Events())
