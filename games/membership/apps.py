from django.apps import AppConfig


class MembershipConfig(AppConfig):
    name = "games.membership"

    def ready(self) -> None:
        from games.membership import retention  # noqa: F401, PLC0415 (it registers a chore)
