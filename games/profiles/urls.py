"""Routes of the pages about people."""

from django.urls import path

from games.profiles import views

urlpatterns = [
    path("players/<str:name>/", views.profile, name="profile"),
    path("players/<str:name>/follow/", views.follow, name="follow"),
    path("your-games/", views.your_games, name="your_games"),
    path("leaderboard/", views.leaderboard, name="leaderboard"),
    path("accounts/settings/privacy/", views.privacy_choices, name="privacy_choices"),
]
