from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, moderation_link, site
from games.clubs.models import Club, Entry, Meeting, Member, Score, Total


@admin.register(Club, site=site)
class ClubAdmin(ReadOnlyAdmin):
    withheld = ("token",)
    computed = ("acts",)
    list_display = ("public_id", "name", "founded_at", "closed_at")

    def acts(self, club: Club) -> str:
        return moderation_link("moderation_club", club.public_id)


@admin.register(Member, site=site)
class MemberAdmin(ReadOnlyAdmin):
    withheld = ("claim",)


@admin.register(Score, Total, Meeting, site=site)
class FiguresAdmin(ReadOnlyAdmin):
    search_fields = ("member__player__name",)
    list_filter = ("member__role",)


site.register(Entry, ReadOnlyAdmin)
