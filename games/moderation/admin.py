from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from accounts.admin_site import ReadOnlyAdmin, site
from accounts.models import User
from games.moderation.conflicts import reports_for
from games.moderation.models import Appeal, AuditEntry, Report


@admin.register(Report, site=site)
class ReportAdmin(ReadOnlyAdmin):
    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        """As on the moderation pages, nobody reads reports about themselves or their own games."""
        assert isinstance(request.user, User)
        return reports_for(request.user).order_by(*self.ordering)


@admin.register(Appeal, site=site)
class AppealAdmin(ReadOnlyAdmin):
    list_filter = ("granted", "sanction__kind", "created_at")
    search_fields = ("sanction__player__name", "text", "answer")


site.register(AuditEntry, ReadOnlyAdmin)
