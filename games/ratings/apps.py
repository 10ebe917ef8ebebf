from django.apps import AppConfig


class RatingsConfig(AppConfig):
    name = "games.ratings"

    def ready(self) -> None:
        from games.ratings import settling  # noqa: F401, PLC0415 (it registers a chore)
