"""Routes under /games/."""

from django.urls import path

from games.transfer import views

urlpatterns = [
    path("import/", views.import_game, name="import_game"),
    path("mine.jsonl", views.export_games, name="export_games"),
    path("<slug:public_id>/try/", views.try_it, name="try_it"),
]
