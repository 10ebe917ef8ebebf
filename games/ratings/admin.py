"""All of this follows from the games; `rebuild_ratings` corrects it."""

from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, site
from games.ratings.models import MonthlyGain, Pairing, Rating, Result, Rivalry, Settlement, Tally


@admin.register(Settlement, site=site)
class SettlementAdmin(ReadOnlyAdmin):
    list_display = ("id", "game", "scores", "winners")
    list_filter = ("game__kind", "game__rated")
    search_fields = ("game__public_id__exact",)


@admin.register(Result, site=site)
class ResultAdmin(ReadOnlyAdmin):
    list_display = ("id", "player", "kind", "teams", "outcome", "points", "change", "ended_at")
    list_filter = ("outcome", "kind", "teams", "ended_at")
    search_fields = ("player__name", "settlement__game__public_id__exact")


@admin.register(Tally, site=site)
class TallyAdmin(ReadOnlyAdmin):
    list_display = ("id", "player", "rated", "games", "wins", "completed")
    list_filter = ("rated",)
    search_fields = ("player__name",)


@admin.register(Pairing, site=site)
class PairingAdmin(ReadOnlyAdmin):
    list_display = ("id", "player", "other", "games_together", "games_against", "met_at")
    list_filter = ("met_at",)
    search_fields = ("player__name", "other__name")


@admin.register(Rating, site=site)
class RatingAdmin(ReadOnlyAdmin):
    list_display = ("id", "player", "teams", "mu", "sigma", "games", "provisional")
    list_filter = ("teams", "provisional", "listed")
    search_fields = ("player__name",)


@admin.register(Rivalry, site=site)
class RivalryAdmin(ReadOnlyAdmin):
    list_display = ("id", "player", "other", "teams", "games", "gain")
    list_filter = ("teams",)
    search_fields = ("player__name", "other__name")


@admin.register(MonthlyGain, site=site)
class MonthlyGainAdmin(ReadOnlyAdmin):
    list_display = ("id", "player", "teams", "month", "gain", "games")
    list_filter = ("teams", "listed", "month")
    search_fields = ("player__name",)
