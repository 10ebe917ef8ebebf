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
    search_fields = ("player__name", "settlement__game__public_id__exact")


site.register([Tally, Pairing, Rating, Rivalry, MonthlyGain], ReadOnlyAdmin)
