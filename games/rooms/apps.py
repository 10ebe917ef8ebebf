from django.apps import AppConfig


class RoomsConfig(AppConfig):
    name = "games.rooms"

    def ready(self) -> None:
        from games.rooms import sweep  # noqa: F401, PLC0415 (it registers a chore)
