"""Routes to and from tables."""

from django.urls import path

from games.lobby import home, names, views
from games.lobby.tables import Press

urlpatterns = [
    path("", home.home, name="home"),
    path("play/", views.press, {"button": Press.quick_play}, name="quick_play"),
    path("practice/", views.press, {"button": Press.practise}, name="practice"),
    path("rooms/", views.press, {"button": Press.create_room}, name="create_room"),
    path("name/", names.choose_name, name="choose_name"),
    path("join/", views.join_by_code, name="join_by_code"),
    path("r/<str:code>/join/", views.join, name="join"),
    path("r/<str:code>/leave/", views.leave, name="leave"),
]
