"""Routes under /games/."""

from django.urls import path

from games.replays import views

urlpatterns = [
    path("", views.games_page, name="games"),
    path("<slug:public_id>/", views.replay_page, name="replay"),
    path("<slug:public_id>/record.json", views.record, name="record"),
    path("<slug:public_id>/result.png", views.result_picture, name="result_picture"),
]
