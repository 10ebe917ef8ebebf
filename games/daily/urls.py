"""Routes under /daily/."""

from datetime import date

from django.urls import path, register_converter

from games.daily import views


class _DateConverter:
    regex = "[0-9]{4}-[0-9]{2}-[0-9]{2}"

    def to_python(self, value: str) -> date:
        return date.fromisoformat(value)

    def to_url(self, value: date) -> str:
        return value.isoformat()


register_converter(_DateConverter, "date")

urlpatterns = [
    path("", views.day_page, name="daily"),
    path("play/", views.play, name="daily_play"),
    path("<date:day>/", views.day_page, name="daily_day"),
    path("<date:day>/play/", views.play, name="daily_play_day"),
    path("game/<slug:public_id>/", views.game_page, name="daily_game"),
    path("compare/<slug:public_id>/", views.compare_page, name="daily_compare"),
]
