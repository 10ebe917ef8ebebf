"""Routes to and around rooms."""

from django.urls import path

from games.rooms import home, opening, views

urlpatterns = [
    path("", home.home, name="home"),
    path("play/", home.open_table, {"opener": opening.quick_play}, name="quick_play"),
    path("practice/", home.practice, name="practice"),
    path("rooms/", home.open_table, {"opener": opening.create_room}, name="create_room"),
    path("join/", home.join_by_code, name="join_by_code"),
    path("call/", views.table_call, name="table_call"),
    path("name/", home.choose_name, name="choose_name"),
    path("r/<str:code>/", views.room_page, name="room"),
    path("r/<str:code>/join/", views.join, name="join"),
    path("r/<str:code>/leave/", views.leave, name="leave"),
]
