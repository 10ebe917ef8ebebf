"""Socket routes."""

from typing import Any, cast

from django.urls import path

from games.live.sockets.consumer import RoomConsumer

# Channels reuses Django's `path`, whose stubs know only views.
socket_routes: list[Any] = [path("ws/r/<str:code>/", cast("Any", RoomConsumer.as_asgi()))]
