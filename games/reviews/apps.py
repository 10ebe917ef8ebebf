from django.apps import AppConfig


class ReviewsConfig(AppConfig):
    name = "games.reviews"

    def ready(self) -> None:
        from games.replays.viewer import register_marker  # noqa: PLC0415
        from games.reviews.findings import marks_of  # noqa: PLC0415

        register_marker(marks_of)
