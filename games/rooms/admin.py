from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin_site import ReadOnlyAdmin, moderation_link, site
from games.play.models import Game
from games.rooms.models import ChatMessage, Removal, Room, RoomSeat, SpentOffer, Visit, Watcher


@admin.register(Room, site=site)
class RoomAdmin(ReadOnlyAdmin):
    withheld = ("secret", "seeds")  # The next game's deals follow from them.
    computed = ("acts",)
    list_display = ("code", "kind", "host", "game", "locked", "active_at", "closed_at")
    list_filter = (
        "kind",
        ("closed_at", admin.EmptyFieldListFilter),
        "locked",
        "damaged",
        "active_at",
    )
    search_fields = ("code__iexact", "host__name")

    def acts(self, room: Room) -> str:
        return moderation_link("moderation_room", room.code)


@admin.register(RoomSeat, site=site)
class RoomSeatAdmin(ReadOnlyAdmin):
    withheld = ("seed",)
    list_display = ("id", "room", "number", "player", "bot_level", "online", "seen_at")
    list_filter = ("online", ("player", admin.EmptyFieldListFilter))
    search_fields = ("room__code__iexact", "player__name")


@admin.register(SpentOffer, site=site)
class SpentOfferAdmin(ReadOnlyAdmin):
    search_fields = ("commitment__startswith",)


@admin.register(Removal, site=site)
class RemovalAdmin(ReadOnlyAdmin):
    list_display = ("id", "room", "player", "by_moderator", "at")
    list_filter = ("by_moderator", "at")
    search_fields = ("room__code__iexact", "player__name")


@admin.register(Visit, Watcher, site=site)
class VisitorAdmin(ReadOnlyAdmin):
    list_display = ("pk", "room", "player")
    list_filter = ("room__kind",)
    search_fields = ("room__code__iexact", "player__name")


@admin.register(ChatMessage, site=site)
class ChatMessageAdmin(ReadOnlyAdmin):
    list_display = ("id", "room", "player", "phrase", "text", "sent_at", "deleted_at")
    list_filter = (("deleted_at", admin.EmptyFieldListFilter), "sent_at")
    search_fields = ("room__code__iexact", "player__name", "text")

    def get_queryset(self, request: HttpRequest) -> QuerySet[ChatMessage]:
        """An admin who is playing reads no more of the spectators' chat than any player."""
        own = Game.objects.filter(ended_at=None, seats__player__user=request.user.pk)
        return super().get_queryset(request).exclude(aside_in__in=own)
