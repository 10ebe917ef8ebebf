from django.apps import AppConfig


class ConductConfig(AppConfig):
    name = "games.conduct"

    def ready(self) -> None:
        from games.conduct import cooldowns  # noqa: F401, PLC0415 (it registers a chore)
