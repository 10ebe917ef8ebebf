from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, moderation_link, site
from games.tournaments.models import Entrant, Entry, Round, Seating, Table, TableGame, Tournament


@admin.register(Tournament, site=site)
class TournamentAdmin(ReadOnlyAdmin):
    computed = ("acts",)
    list_display = ("code", "name", "organiser", "created_at", "ended_at", "ending")

    def acts(self, tournament: Tournament) -> str:
        return moderation_link("moderation_tournament", tournament.code)


@admin.register(Entry, site=site)
class EntryAdmin(ReadOnlyAdmin):
    withheld = ("token",)
    search_fields = ("tournament__code__iexact",)


@admin.register(Round, site=site)
class RoundAdmin(ReadOnlyAdmin):
    withheld = ("secrets",)
    search_fields = ("tournament__code__iexact",)


@admin.register(Table, Seating, site=site)
class InRoundAdmin(ReadOnlyAdmin):
    search_fields = ("round__tournament__code__iexact",)


@admin.register(TableGame, site=site)
class TableGameAdmin(ReadOnlyAdmin):
    list_filter = ("game__ending",)


site.register(Entrant, ReadOnlyAdmin)
