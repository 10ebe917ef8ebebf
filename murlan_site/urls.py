"""Every route of the site."""

from django.urls import include, path

from murlan_site import guide, views

urlpatterns = [
    path("", include("games.rooms.urls")),
    path("games/", include("games.replays.urls")),
    path("accounts/", include("accounts.urls")),
    path("rules/", guide.rules, name="rules"),
    path("healthz", views.health, name="health"),
]
