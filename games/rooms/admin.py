from django.contrib import admin
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest

from accounts.admin_site import ReadOnlyAdmin, moderation_link, site
from games.play.models import Game
from games.rooms.models import (
    ChatMessage,
    Event,
    Removal,
    Room,
    RoomGame,
    RoomSeat,
    SpentOffer,
    Visit,
    Watcher,
)


@admin.register(Room, site=site)
class RoomAdmin(ReadOnlyAdmin):
    withheld = ("secret", "seeds")  # The next game's deals follow from them.
    computed = ("acts",)
    list_display = ("code", "kind", "host", "game", "locked", "active_at", "closed_at")

    def acts(self, room: Room) -> str:
        return moderation_link("moderation_room", room.code)


@admin.register(RoomSeat, site=site)
class RoomSeatAdmin(ReadOnlyAdmin):
    withheld = ("seed",)


@admin.register(RoomGame, Visit, Watcher, site=site)
class InRoomAdmin(ReadOnlyAdmin):
    list_filter = ("room__kind",)


@admin.register(ChatMessage, site=site)
class ChatMessageAdmin(ReadOnlyAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[ChatMessage]:
        """An admin who is playing reads no more of the spectators' chat than any player."""
        own = Game.objects.filter(ended_at=None, seats__player__user=request.user.pk)
        return super().get_queryset(request).exclude(Exists(own.filter(pk=OuterRef("aside_in"))))


site.register([Event, SpentOffer, Removal], ReadOnlyAdmin)
