from django.urls import path

from games.rooms import views

urlpatterns = [path("r/<str:code>/", views.room_page, name="room")]
