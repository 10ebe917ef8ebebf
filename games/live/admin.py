from django.contrib import admin

from accounts.admin_site import ReadOnlyAdmin, site
from games.live.models import Server


@admin.register(Server, site=site)
class ServerAdmin(ReadOnlyAdmin):
    list_display = ("name", "beat_at", "troubled_at")
    list_filter = ("beat_at", "troubled_at")
    search_fields = ("name",)
